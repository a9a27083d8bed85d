/** What the server sends that is not part of the views' contract. */
import type {
  Asset,
  AssetEntry,
  AssetInfo,
  AssetKind,
  Json,
  NodeInfo,
  OperationInfo,
  Problem,
  Severity,
} from "../kit";

export interface Leftover {
  name: string;
  count: number;
  files: string[];
  changedSince: string[];
  damaged: boolean;
}

export interface State {
  revision: number;
  name: string;
  path: string;
  onlyFile: string | null;
  fileCount: number;
  undo: string | null;
  redo: string | null;
  unsavedCount: number;
  unsaved: { label: string; files: string[] }[];
  editedFiles: string[];
  conflicts: string[];
  warnings: string[];
  leftovers: Leftover[];
}

export interface CheckStatus {
  version: number;
  running: boolean;
  counts: Partial<Record<Severity, number>>;
  skipped: number;
}

export interface PlacedProblem extends Problem {
  place: string;
}

export interface ViewInfo {
  id: string;
  name: string;
  title: string;
  module: string | null;
  style: string | null;
}

export interface OpenAsset extends Omit<AssetInfo, "views"> {
  formatTitle: string;
  size: number;
  /** Why the page cannot add fields to its declaration; null if it can. */
  whyUndeclarable: string | null;
  operations: OperationInfo[];
  kind: AssetKind;
  views: ViewInfo[];
  trail: { file: string; member: string; name: string; index: number }[];
}

export interface TreeEntry extends AssetEntry {
  place: string;
  expandable: boolean;
}

export interface PlacedNode extends NodeInfo {
  trail: { path: string; index: number }[];
  /** For a field in a decoded stream, the path of the node that holds all the fields of that stream. */
  streamOwner?: string;
}

export interface FormNode extends NodeInfo {
  children?: FormNode[];
}

export type News =
  | { event: "hello"; state: State; uploadBytes: number }
  | { event: "state"; state: State; files: string[] | null }
  | { event: "check"; status: CheckStatus }
  | { event: "scan" }
  | { event: "warning"; problem: PlacedProblem }
  | { event: "backend"; asset: Asset; view: string; news: Json }
  | { event: "reconnect" };
