/** The contract between the studio and a view. docs/studio-views.md explains it. */

export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };

/** Arguments for Python: JSON, in which a `Blob` (a `File`, say) or a `Uint8Array` arrives as `bytes`. */
export type Arguments = Record<string, unknown>;

/** A file of the workspace or, with `member`, the document at that path inside it. */
export interface Asset {
  file: string;
  member?: string;
}

export interface AssetInfo extends Asset {
  member: string;
  name: string;
  format: string;
  formatTitle: string;
  size: number;
  views: { name: string; title: string }[];
  operations: OperationInfo[];
}

export interface OperationInfo {
  name: string;
  help: string;
  parameters: { name: string; required: boolean; type: TypeInfo }[];
}

export type Kind =
  "integer" | "float" | "bool" | "enum" | "text" | "bytes" | "colour" | "record" | "list" | "gap";

/** Whole numbers that JavaScript would round come as text, here and in values. */
export interface TypeInfo {
  kind: Kind;
  name: string;
  minimum: number | string | null;
  maximum: number | string | null;
  choices: { name: string; value: number | string }[];
  flags: boolean;
  refersTo: string | null;
  filePatterns: string[];
  help: string;
  /** What it takes, in words: "a whole number from 0 to 255". */
  expectation: string;
}

export interface NodeInfo {
  path: string;
  name: string;
  type: TypeInfo;
  /** Null for a record or a list. For bytes, the first 64 as hex digits; `size` counts them all. */
  value: Json;
  size: number | null;
  label: string | null;
  /** How many children it has. */
  count: number;
  writable: boolean;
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

export type Severity = "error" | "warning" | "note";

export interface Problem {
  code: string;
  severity: Severity;
  message: string;
  file: string | null;
  where: string | null;
  offset: number | null;
  line: number | null;
  column: number | null;
}

/** What a refused request rejects with. If nobody catches it, the studio shows it. */
export interface Refusal extends Error {
  name: "Refusal";
  problem: Problem;
  /** The problem's place, as the command line spells it. */
  place: string;
}

/** One document. An edit resolves to its transaction's label, or null if it changed nothing. */
export interface DocumentApi {
  node(path: string): Promise<NodeInfo>;
  /** At most 1,000 at a time. */
  children(path: string, start: number, count: number): Promise<Page<NodeInfo>>;
  /** The whole value, as `oldbytes get --json` prints it. */
  get<T = Json>(path: string): Promise<T>;
  set(path: string, value: unknown): Promise<string | null>;
  insert(path: string, index: number, value: unknown): Promise<string | null>;
  remove(path: string, index: number): Promise<string | null>;
  run(operation: string, args?: Arguments): Promise<string | null>;
  /** The address of its bytes, unsaved edits included. Addresses change with `revision`. */
  fileUrl(): string;
  /** The address of its picture, as a PNG. */
  pictureUrl(variant?: string): string;
}

export interface Events {
  /** Bytes changed, by any window, undo or another program. `files` is null if any may have. */
  change: { files: string[] | null };
  select: string;
  params: Record<string, Json>;
  theme: "light" | "dark";
  /** What a generator method of the backend yielded. */
  news: Json;
  /** The connection is back; news may have been missed. */
  reconnect: undefined;
}

export interface Command {
  title: string;
  /** Such as "F10", "g" or "Mod+Shift+D", where Mod is Ctrl, or ⌘ on a Mac. */
  keys?: string;
  run(): unknown;
}

export interface InspectorOptions {
  path: string;
  /** Default: the view's own. */
  asset?: Asset;
  /** Default: the node's name. An empty title hides the heading. */
  title?: string;
  /** Replaces `set`, to send the value elsewhere. Reject to show a reason at the field. */
  set?(node: NodeInfo, value: unknown): Promise<unknown>;
  /** Replaces the choices for a field that names a file. */
  files?(node: NodeInfo): Promise<string[]>;
  /** Return a function to mark the field as overridden, with a reset button that calls it. */
  reset?(node: NodeInfo): (() => Promise<unknown>) | undefined;
  /** Return true to leave a field out. */
  hide?(node: NodeInfo): boolean;
}

export interface InspectorHandle {
  update(options: InspectorOptions): void;
  dispose(): void;
}

export interface Destination {
  /** Default: the view's own. */
  asset?: Asset;
  /** A view's name, or "bytes". Default: the asset's first. */
  view?: string;
  path?: string;
  params?: Record<string, Json>;
}

export interface Host extends DocumentApi {
  readonly asset: AssetInfo;
  readonly revision: number;
  /** Kept in the page's address, so they survive a reload. */
  readonly params: Record<string, Json>;
  /** The path of the selected node, which the tabs of an asset share. Empty is the root. */
  readonly selection: string;
  readonly theme: "light" | "dark";
  /** Whether this is a window of its own, made by `openWindow`. */
  readonly detached: boolean;

  /** Call a public method of the view's backend, with keyword arguments. */
  call<T = Json>(method: string, args?: Arguments): Promise<T>;
  /** The address of what a backend method returns: bytes, or a `Picture` as a PNG. */
  url(method: string, args?: Record<string, Json>): string;
  document(asset: Asset): DocumentApi;
  /** The workspace's files that fit one of the patterns, such as "*.dds", in any letter case. */
  files(patterns: string[], under?: string): Promise<string[]>;
  members(start: number, count: number): Promise<Page<AssetEntry>>;

  /** Returns a function that stops listening. Unmounting the view does that too. */
  on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): () => void;
  select(path: string): void;
  open(destination: Destination): void;
  openWindow(params?: Record<string, Json>): void;

  inspector(element: HTMLElement, options: InspectorOptions): InspectorHandle;
  /** Show the form of an operation, with some arguments filled in. */
  ask(operation: string, args?: Arguments): void;
  /** Offer a command in the palette, and by its keys, while the view is showing. */
  command(command: Command): () => void;
  notify(message: string, severity?: Severity): void;
  /** A theme token such as "--accent", as "rgb(r, g, b)", for canvas and WebGL. */
  colour(token: string): string;
  save(): Promise<void>;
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

type Unmount = () => void;

/** What a view's module exports as `mount`. */
export type Mount = (element: HTMLElement, host: Host) => Unmount | undefined | Promise<Unmount | undefined>;
