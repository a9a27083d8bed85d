/** What the studio's own page and views share beyond the contract in host.ts. None of it is public. */
import type { Asset, Field, FieldType } from "./host";

export interface OperationInfo {
  name: string;
  help: string;
  parameters: { name: string; required: boolean; type: TypeInfo }[];
}

/** Whole numbers that JavaScript would round come as text, here and in values. */
export interface TypeInfo extends FieldType {
  minimum: number | string | null;
  maximum: number | string | null;
  choices: { name: string; value: number | string }[];
  flags: boolean;
  refersTo: string | null;
  help: string;
  /** What it takes, in words: "a whole number from 0 to 255". */
  expectation: string;
}

export interface NodeInfo extends Field {
  type: TypeInfo;
  /** For bytes, how many there are. */
  size: number | null;
  label: string | null;
  /** How many children it has. */
  count: number;
  resizable: boolean;
  locations: { start: number; stop: number; bits: number; stream: string | null }[];
  error: string | null;
}

export interface Page<T> {
  total: number;
  items: T[];
  /** The total is not final: ask again. */
  growing?: boolean;
}

export type AssetKind =
  | "folder"
  | "archive"
  | "picture"
  | "palette"
  | "font"
  | "animation"
  | "sound"
  | "table"
  | "messages"
  | "data"
  | "unknown"
  | "broken";

export interface AssetEntry extends Asset {
  member: string;
  name: string;
  kind: AssetKind;
  size: number | null;
}
