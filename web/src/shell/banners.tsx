/** What needs the user's attention: a lost connection, edits to recover, files that changed on disk. */
import type { ComponentChildren } from "preact";
import { plural, reasonOf, type Severity, SeverityIcon, useOnce } from "../kit";
import { edit, isRefusal, online, state } from "../server/connection";
import type { Leftover } from "../server/types";
import { namesInWords, revert, save } from "../services/actions";
import { choose } from "../services/dialog";

function Banner(props: {
  severity: Severity;
  actions?: Record<string, () => unknown>;
  children: ComponentChildren;
}) {
  const [run, isBusy] = useOnce((_: MouseEvent, act: () => unknown) => act());
  return (
    <div class={`st-banner st-tone-${props.severity}`} role="alert">
      <SeverityIcon severity={props.severity} />
      <span class="ob-grow">{props.children}</span>
      {Object.entries(props.actions ?? {}).map(([label, act]) => (
        <button
          type="button"
          class="ob-button"
          key={label}
          aria-disabled={isBusy}
          onClick={(event) => run(event, act)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

function Recovery({ leftover }: { leftover: Leftover }) {
  const { name, count, files, changedSince, damaged } = leftover;
  const restore = () =>
    edit("restore", { name }).catch((refused) => {
      if (!isRefusal(refused) || refused.problem.code !== "newer-edits") throw refused;
      choose("Restore them in place of the newer edits?", reasonOf(refused), {
        "Take back and restore": () => edit("restore", { name, take_back: true }),
      });
    });
  const discard = () =>
    choose("Discard those edits?", "They cannot be brought back.", {
      Discard: () => edit("discard_leftover", { name }),
    });
  if (damaged) {
    return (
      <Banner severity="warning" actions={{ "Set it aside": restore, "Discard…": discard }}>
        The journal of an earlier session is damaged, so its edits cannot be restored.
      </Banner>
    );
  }
  return (
    <Banner severity="note" actions={{ Restore: restore, "Discard…": discard }}>
      An earlier session left <strong>{plural(count, "unsaved edit")}</strong> to {namesInWords(files)}.
      {changedSince.length > 0 &&
        ` Since then, ${namesInWords(changedSince)} changed on disk: look before you save.`}
    </Banner>
  );
}

function Conflict({ files }: { files: string[] }) {
  const overwrite = () =>
    choose(
      "Save over the other program's change?",
      `What is now on disk as ${namesInWords(files)} goes to .oldbytes/backups.`,
      { Overwrite: () => save(files) },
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
        The connection is lost, so nothing can be edited; trying again. If the studio has ended, start it
        again and open its new address: unsaved edits will be offered back.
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
