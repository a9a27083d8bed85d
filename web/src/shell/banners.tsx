/** What needs the user's attention: a lost connection, edits to recover, files that changed on disk. */
import type { ComponentChildren } from "preact";
import { plural, type Severity, SeverityIcon } from "../kit";
import { online, request, state } from "../server/connection";
import type { Leftover } from "../server/types";
import { namesInWords, revert, save } from "./actions";
import { confirm } from "./dialog";

function Banner(props: {
  severity: Severity;
  actions?: Record<string, () => unknown>;
  children: ComponentChildren;
}) {
  return (
    <div class={`st-banner st-banner-${props.severity}`} role="alert">
      <SeverityIcon severity={props.severity} />
      <span class="ob-grow">{props.children}</span>
      {Object.entries(props.actions ?? {}).map(([label, act]) => (
        <button type="button" class="ob-button" key={label} onClick={() => act()}>
          {label}
        </button>
      ))}
    </div>
  );
}

function Recovery({ leftover }: { leftover: Leftover }) {
  const { name, count, files, changedSince, damaged } = leftover;
  const settle = (restore: boolean) => request("settle", { name, restore });
  const discard = () =>
    confirm("Discard those edits?", "They cannot be brought back.", "Discard", () => settle(false));
  if (damaged) {
    return (
      <Banner severity="warning" actions={{ "Set it aside": () => settle(true), "Discard…": discard }}>
        The journal of an earlier session is damaged, so its edits cannot be restored.
      </Banner>
    );
  }
  return (
    <Banner severity="note" actions={{ Restore: () => settle(true), "Discard…": discard }}>
      An earlier session left <strong>{plural(count, "unsaved edit")}</strong> to {namesInWords(files)}.
      {changedSince.length > 0 &&
        ` Since then, ${namesInWords(changedSince)} changed on disk: look before you save.`}
    </Banner>
  );
}

function Conflict({ files }: { files: string[] }) {
  const overwrite = () =>
    confirm(
      "Save over the other program's change?",
      `What is now on disk as ${namesInWords(files)} goes to .oldbytes/backups.`,
      "Overwrite",
      () => save(true),
    );
  return (
    <Banner
      severity="warning"
      actions={{ "Use the disk's…": () => revert(files), "Save mine over it…": overwrite }}
    >
      <strong>{namesInWords(files)}</strong> changed on disk, and you have unsaved changes to it.
    </Banner>
  );
}

export function Banners() {
  const { leftovers = [], conflicts = [], warnings = [] } = state.value ?? {};
  if (!online.value) {
    return (
      <Banner severity="error">
        The connection is lost; trying again. If the studio has ended, start it again and open its new
        address: unsaved edits will be offered back.
      </Banner>
    );
  }
  return (
    <>
      {conflicts.length > 0 && <Conflict files={conflicts} />}
      {leftovers.map((leftover) => (
        <Recovery key={leftover.name} leftover={leftover} />
      ))}
      {warnings.map((warning) => (
        <Banner key={warning} severity="warning">
          {warning}
        </Banner>
      ))}
    </>
  );
}
