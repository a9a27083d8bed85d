/** What can be done to the workspace as a whole. */
import { signal } from "@preact/signals";
import { type Asset, type Problem, plural } from "../kit";
import { edit, request, state } from "../server/connection";
import { choose } from "./dialog";
import { applyDrafts, labelsOf } from "./drafts";
import { notify } from "./notices";
import { open } from "./route";

const MOST_NAMED = 5;

export const panel = signal<"problems" | "changes" | null>(null);

export function togglePanel(name: "problems" | "changes"): void {
  panel.value = panel.value === name ? null : name;
}

/** `over` names the files whose change by another program the user has agreed to lose. */
export async function save(over: string[] = []): Promise<void> {
  // A field sends what was typed into it when it loses the focus.
  const field = document.activeElement;
  if (field instanceof HTMLElement && field.matches("input, textarea")) {
    field.blur();
    if (document.activeElement === document.body) field.focus();
  }
  const refused = await applyDrafts();
  const files = await edit<string[]>("save", { over });
  const done = files.length ? `Saved ${namesInWords(files)}.` : "Nothing had to be written.";
  const isFieldRefused = document.querySelector(":is(input, textarea)[aria-invalid=true]");
  const leftOut = labelsOf(refused) || (isFieldRefused ? "A value that was refused is not in it." : "");
  notify(`${done} ${leftOut}`.trim(), leftOut ? "warning" : "note");
}

export function namesInWords(files: string[]): string {
  return files.length > 2 ? plural(files.length, "file") : files.join(" and ");
}

export async function revert(files: string[]): Promise<void> {
  type Lost = { label: string; files: string[] };
  const lost = await request<Lost[]>("lost_by_revert", { files });
  const others = new Set(lost.flatMap((step) => step.files).filter((file) => !files.includes(file)));
  const labels = lost.filter((step) => step.files.some((file) => others.has(file))).map(({ label }) => label);
  const more = labels.length > MOST_NAMED ? `, and ${labels.length - MOST_NAMED} more` : "";
  const also = others.size
    ? ` These cannot stand without it, and go from ${namesInWords([...others])} too: ` +
      `${labels.slice(0, MOST_NAMED).join(", ")}${more}.`
    : "";
  choose(
    `Discard ${plural(lost.length, "unsaved change")}?`,
    `This reads ${namesInWords(files)} from disk again.${also} It cannot be undone.`,
    { Discard: () => edit("revert", { files }) },
  );
}

export function revertAll(): void {
  if (state.value?.editedFiles.length) void revert(state.value.editedFiles);
}

export async function showCause({ file, where, offset, line, column }: Problem): Promise<void> {
  if (file === null) return;
  type Found = {
    asset: Asset;
    path: string;
    offset: number | null;
    view: string;
    params: { message?: string };
  };
  const found = await request<Found>("locate", { file, where, offset, line, column });
  open({ ...found, params: found.offset === null ? found.params : { offset: found.offset } });
}

/** A new option or declaration opens the files afresh. This asks first if a view would lose something. */
export async function mayReopen(): Promise<boolean> {
  const lost = await request<string[]>("at_stake");
  return !lost.length || confirm(`${lost.join(". ")}. Go on?`);
}
