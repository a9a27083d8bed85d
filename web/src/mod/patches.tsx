/** Making a patch of the differences, and putting other people's on and off. */
import { Download, Undo2 } from "lucide";
import { useState } from "preact/hooks";
import { blobOf, download, FileButton, Icon, IconButton, plural, reasonOf, useOnce } from "../kit";
import { isRefusal } from "../server/connection";
import { type About, ask, change } from "./types";

/** Runs an action, and keeps the sentence that it gives or the reason why it failed. */
function useOutcome() {
  const [outcome, setOutcome] = useState<{ text: string; place?: string; failed?: boolean }>();
  const run = async (act: () => Promise<string>) => {
    setOutcome({ text: "Working…" });
    try {
      setOutcome({ text: await act() });
    } catch (error) {
      setOutcome({ text: reasonOf(error), place: isRefusal(error) ? error.place : "", failed: true });
    }
  };
  const shown = outcome && (
    <p role={outcome.failed ? "alert" : "status"} class={outcome.failed ? "ob-error" : ""}>
      {outcome.text} {outcome.place && <span class="ob-mono">{outcome.place}</span>}
    </p>
  );
  return { run, shown };
}

export function MakePatch(props: { newFiles: string[]; leftOut: string[]; others: About[] }) {
  const { run, shown } = useOutcome();
  const [runOnce, isBusy] = useOnce(run);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const about = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement));
    void runOnce(async () => {
      const file = `${[about.name || "mod", about.version].filter(Boolean).join(" ")}.patch`;
      const patch = await ask<string>("make_patch", {
        ...about,
        new_files: props.newFiles,
        left_out: props.leftOut,
      });
      download(file, blobOf(patch));
      return `${file} is among your browser's downloads.`;
    });
  };
  return (
    <form aria-label="Make a patch" onSubmit={submit}>
      <h3 class="ob-heading">Share it</h3>
      <input class="ob-input" name="name" aria-label="Name" placeholder="Name" />
      <input class="ob-input" name="version" aria-label="Version" placeholder="Version" />
      <textarea
        class="ob-input"
        name="description"
        aria-label="Description"
        placeholder="Description"
        rows={3}
      />
      {props.others.length > 0 && (
        <p class="ob-warning">It will hold the changes of the applied patches too.</p>
      )}
      <button type="submit" class="ob-button ob-primary" aria-disabled={isBusy || undefined}>
        <Icon of={Download} /> Make a patch
      </button>
      {shown}
    </form>
  );
}

export function AppliedPatches({ patches, onChange }: { patches: About[]; onChange(): void }) {
  const { run, shown } = useOutcome();
  const apply = (data: File) =>
    run(async () => {
      const count = await change<number>("apply_patch", { name: data.name, data }).finally(onChange);
      return count ? `Patched ${plural(count, "file")}.` : "It is applied already.";
    });
  const takeBack = (number: number) =>
    run(
      async () =>
        `Restored ${plural(await change<number>("undo_patch", { number }).finally(onChange), "file")}.`,
    );
  return (
    <section aria-label="Applied patches">
      <h3 class="ob-heading">Applied patches</h3>
      {patches.map(({ name, version, description }, index) => (
        <div class="st-mod-patch" key={`${index}${name}`}>
          <div class="ob-grow">
            <strong>{name}</strong> {version}
            <p class="ob-muted">{description}</p>
          </div>
          <IconButton of={Undo2} label={`Take back ${name}`} once onClick={() => takeBack(index + 1)} />
        </div>
      ))}
      <FileButton label="Apply a patch…" onFile={apply} />
      {shown}
    </section>
  );
}
