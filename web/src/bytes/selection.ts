import { signal } from "@preact/signals";
import { open } from "../services/route";

/** What is chosen in the hex view. With an `anchor`, it is in the decoded stream around that field. */
export interface Selection {
  offset: number;
  size: number;
  anchor: string | null;
  encoding: string;
}

/** The one that the bar under the hex view reads numbers in, and that a new field starts with. */
export const byteOrder = signal("little");

/** Choose some of the stored bytes in the hex view. */
export function selectBytes(offset: number, size: number): void {
  open({ path: "", params: { offset, size } });
}
