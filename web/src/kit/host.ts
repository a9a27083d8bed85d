/** The contract between the studio and a view. docs/reference/studio-views.md explains it. */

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
  /** The names of its views. */
  views: string[];
}

export type Kind =
  "integer" | "float" | "bool" | "enum" | "text" | "bytes" | "colour" | "record" | "list" | "gap";

export interface FieldType {
  kind: Kind;
  name: string;
  filePatterns: string[];
}

/** A node, as the inspector's options are given it. */
export interface Field {
  path: string;
  name: string;
  type: FieldType;
  /** Null for a record or a list. For bytes, the first 64 as hex digits. */
  value: Json;
  writable: boolean;
  /** Empty if the value is inherited or computed. */
  locations: { start: number; stop: number }[];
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

/** Work that a view holds and the server does not have yet, such as text that is still being typed. */
export interface Draft {
  /** For the status bar: "2 cells could not be changed". */
  label: string;
  /** Called before saving and before leaving the asset. If it rejects, the user is told or asked. */
  apply(): Promise<unknown>;
  discard(): unknown;
  /** The user may well not want it, so leaving asks first. */
  isTrial?: boolean;
}

export interface InspectorOptions {
  path: string;
  /** Default: the node's name. An empty title hides the heading. */
  title?: string;
  /** Replaces the choices for a field that names a file. */
  files?(field: Field): Promise<string[]>;
  /** Return a function to mark the field as overridden, with a reset button that calls it. */
  reset?(field: Field): (() => Promise<unknown>) | undefined;
  /** Return true to leave a field out. */
  hide?(field: Field): boolean;
  /** Makes a field's edit in place of `host.set`, as when the form stands for several things. */
  set?(field: Field, value: unknown): Promise<unknown>;
  /** Return true if those things differ in this field, which is then shown empty. */
  isMixed?(field: Field): boolean;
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

export interface Host {
  readonly asset: AssetInfo;
  readonly revision: number;
  /** Kept in the page's address, so they survive a reload. */
  readonly params: Record<string, Json>;
  /** The path of the selected node, which the tabs of an asset share. Empty is the root. */
  readonly selection: string;
  readonly theme: "light" | "dark";
  /** Whether this is a window of its own, made by `openWindow`. */
  readonly detached: boolean;

  /** The whole value, as `oldbytes get --json` prints it. Numbers that JavaScript would round are text. */
  get<T = Json>(path: string): Promise<T>;
  /** An edit resolves to its transaction's label, or null if it changed nothing. */
  set(path: string, value: unknown): Promise<string | null>;
  insert(path: string, index: number, value: unknown): Promise<string | null>;
  remove(path: string, index: number): Promise<string | null>;
  run(operation: string, args?: Arguments): Promise<string | null>;
  /** The address of the asset's bytes, unsaved edits included. Addresses change with `revision`. */
  fileUrl(): string;

  /** Call a public method of the view's backend, with keyword arguments. */
  call<T = Json>(method: string, args?: Arguments): Promise<T>;
  /** The address of what a backend method returns: bytes, or a `Picture` as a PNG. */
  url(method: string, args?: Record<string, Json>): string;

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
  /** Returns a function to call when the draft is applied or gone. */
  draft(draft: Draft): () => void;
  notify(message: string, severity?: Severity): void;
  /** A theme token such as "--accent", as "rgb(r, g, b)", for canvas and WebGL. */
  colour(token: string): string;
  save(): Promise<void>;
}

type Unmount = () => void;

/** What a view's module exports as `mount`. */
export type Mount = (element: HTMLElement, host: Host) => Unmount | undefined | Promise<Unmount | undefined>;
