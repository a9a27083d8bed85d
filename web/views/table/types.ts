/** A table as the backend describes it. */
import { bytesInWords, type NodeInfo, plural, spell, type TypeInfo } from "@oldbytes/studio";

export interface Column {
  name: string;
  type: TypeInfo;
  length: number;
}

export interface Shape {
  path: string;
  count: number;
  resizable: boolean;
  columns: Column[];
  /** The column that a row is known by, which stays in view. */
  nameColumn: number | null;
}

export interface Row {
  index: number;
  /** How many rows the table had. An edit that names another count was made on rows that have since moved. */
  count: number;
  path: string;
  /** By column; only those near the view. */
  cells: Record<number, NodeInfo>;
}

export type Sort = { column: number | null; descending: boolean };

/** `row` counts the rows as they are shown. */
export type Cursor = { row: number; column: number };

export function show({ type, value, count, size, label, error }: NodeInfo): string {
  if (error) return "unreadable";
  if (type.kind === "record" || type.kind === "list")
    return label ?? plural(count, type.kind === "list" ? "item" : "field");
  if (type.kind === "bytes" && (size ?? 0) > 8) return bytesInWords(size ?? 0);
  if (type.kind === "enum" && label) return label;
  return label ? `${spell(value)} · ${label}` : spell(value);
}
