/** The data behind the hex view: rows of bytes, each byte with the fields that it belongs to. */
import type { Asset, Page } from "../kit";
import { request } from "../server/connection";

export interface Span {
  start: number;
  stop: number;
  path: string;
  gap: boolean;
  position: number;
}

export interface Cell {
  byte: number;
  /** The character that starts here; empty inside one. */
  text: string;
  /** More than one if it holds bit fields. */
  spans: Span[];
  /** No field explains it. */
  gap: boolean;
}

export interface Row {
  cells: Cell[];
  /** Of all the bytes. */
  size: number;
}

/** With an `anchor`, the bytes are those of the decoded stream that this field lies in. */
export async function loadRows(
  asset: Asset,
  anchor: string | null,
  encoding: string,
  width: number,
  start: number,
  count: number,
): Promise<Page<Row>> {
  type Reply = { size: number; bytes: string; text: string[]; spans: Span[]; complete: boolean };
  const offset = start * width;
  const reply = await request<Reply>("hex", { asset, anchor, offset, size: count * width, encoding });
  const cells = [...parseHex(reply.bytes)].map(
    (byte, at): Cell => ({ byte, text: reply.text[at] ?? "", spans: [], gap: reply.complete }),
  );
  for (const span of reply.spans) {
    for (const cell of cells.slice(Math.max(span.start - offset, 0), span.stop - offset)) {
      // What lies inside another field comes after it, and is the better answer.
      if (cell.spans.some((outer) => span.path.startsWith(`${outer.path}.`))) cell.spans = [];
      cell.spans.push(span);
      cell.gap = cell.spans.every((each) => each.gap);
    }
  }
  const items = Array.from({ length: Math.ceil(cells.length / width) }, (_, row) => ({
    cells: cells.slice(row * width, (row + 1) * width),
    size: reply.size,
  }));
  return { total: Math.ceil(reply.size / width), items };
}

export function parseHex(digits: string): Uint8Array {
  return Uint8Array.from(digits.match(/[0-9a-f]{2}/gi) ?? [], (pair) => Number.parseInt(pair, 16));
}

/** Hex, as the gutter prints it, in any usual spelling; or decimal after a `#`. NaN if it is neither. */
export function parseOffset(typed: string): number {
  const [, decimal, digits] = /^\s*(?:#(\d+)|(?:0x|\$)?([0-9a-f]+)h?)\s*$/i.exec(typed) ?? [];
  return Number(decimal ?? `0x${digits}`);
}

function inFiveDigits(value: number): string {
  const rounded = Number(value.toPrecision(5));
  return Math.abs(rounded) < 1e9 ? String(rounded) : rounded.toExponential();
}

/** The numbers that start at the cursor. */
export function readNumbers(bytes: number[], littleEndian: boolean): [string, string][] {
  const view = new DataView(Uint8Array.from(bytes).buffer);
  const signed = (plain: number, other: number) => (plain === other ? `${plain}` : `${plain} / ${other}`);
  const readers: [string, number, () => string][] = [
    ["8", 1, () => signed(view.getUint8(0), view.getInt8(0))],
    ["16", 2, () => signed(view.getUint16(0, littleEndian), view.getInt16(0, littleEndian))],
    ["32", 4, () => signed(view.getUint32(0, littleEndian), view.getInt32(0, littleEndian))],
    ["float", 4, () => inFiveDigits(view.getFloat32(0, littleEndian))],
  ];
  return readers.filter(([, size]) => size <= bytes.length).map(([name, , read]) => [name, read()]);
}
