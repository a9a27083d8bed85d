/** What can be done to the workspace as a whole. */
import { signal } from "@preact/signals";
import { type Asset, type Problem, plural } from "../kit";
import { request, state } from "../server/connection";
import { confirm } from "./dialog";
import { open } from "./route";
import { notify } from "./toasts";

export const panel = signal<"problems" | "changes" | null>(null);

export function togglePanel(name: "problems" | "changes"): void {
  panel.value = panel.value === name ? null : name;
}

export async function save(force = false): Promise<void> {
  // A field sends what was typed into it when it loses the focus.
  const field = document.activeElement;
  if (field instanceof HTMLElement && field.matches("input, textarea")) {
    field.blur();
    field.focus();
  }
  const files = await request<string[]>("save", { force });
  notify(files.length ? `Saved ${namesInWords(files)}.` : "Nothing had to be written.");
}

export function namesInWords(files: string[]): string {
  return files.length > 2 ? plural(files.length, "file") : files.join(" and ");
}

export function revert(files: string[]): void {
  confirm(
    "Discard unsaved changes?",
    `This reads ${namesInWords(files)} from disk again, with any file that was changed in step. ` +
      "It cannot be undone, and it clears the undo history.",
    "Discard",
    () => request("revert", { files }),
  );
}

export function revertAll(): void {
  if (state.value?.editedFiles.length) revert(state.value.editedFiles);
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
