/** What the backend, `studio/_views/play/backend.py`, sends. */
import type { Arguments, Host } from "@oldbytes/studio";

export type Address = [unit: number, offset: number];
export type Value = number | string;

export interface Point {
  x: number;
  y: number;
}

export interface Area extends Point {
  width: number;
  height: number;
}

export interface Choice {
  number: number;
  text: string;
  enabled: boolean;
  area: Area | null;
}

/** The instruction that drew something. */
export interface Origin {
  address: Address;
  place: string;
  instruction: string;
}

export interface ScreenObject {
  name: string;
  kind: string;
  area: Area;
  isShown: boolean;
  details: string;
  origin: Origin | null;
}

export interface Playing {
  channel: string;
  key: string;
  serial: number;
  position_ms: number;
  loop_from_ms: number | null;
  volume: number;
}

/** What changed in the picture, what can be heard, and in how many milliseconds to ask again. */
export interface Look {
  frame: number;
  patches: (Point & { png: string })[];
  sounds: Playing[];
  changesIn: number | null;
  endsIn: number | null;
}

/** One call that drew text. */
export interface Drawing extends Origin {
  text: string;
  edges: number[];
  y: number;
  size: number;
  colour: string;
  style: "plain" | "italic" | "ruby";
  step: number;
}

export interface Screen {
  width: number;
  height: number;
  title: string;
  windows: { area: Area; speaker: string }[];
  drawings: Drawing[];
  hotAreas: Choice[];
  /** Null if the machine has no pictures or sounds. */
  modes: string[] | null;
  wait: "pause" | "click" | "choice" | "time" | null;
  choices: Choice[];
}

export interface Breakpoint {
  id: number;
  kind: "place" | "write" | "text" | "opcode";
  target: string;
  address: Address | null;
  enabled: boolean;
  condition: string | null;
  hits: string | null;
  log: string | null;
  count: number;
}

export interface State {
  version: number;
  codeVersion: number;
  running: boolean;
  reason: string;
  text: string;
  address: Address;
  place: string;
  step: number;
  history: [first: number, last: number];
  skipsPauses: boolean;
  /** Whether time passes: the script waits, and the debugger does not hold it. */
  playing: boolean;
  saves: { slot: number; title: string; time: string }[];
  stale: boolean;
  screen: Screen;
  meter: { rate: number; numbers: number; strings: number; characters: number; depth: number };
  stack: { name: string; address: Address; arguments: string[] }[];
  breakpoints: Breakpoint[];
  watches: { expression: string; value?: string; error?: string }[];
}

/** What every pane is given. */
export interface Session {
  host: Host;
  state: State;
  /** What a step is. Debug markers are listed only when it is an instruction. */
  by: "line" | "instruction";
  /** Changes whenever the run does, and `codeKey` whenever its code does. */
  runKey: string;
  codeKey: string;
  /** Counts the connections to the server, which may be another by now. */
  connection: number;
  /** Call the backend from a field: a refusal is shown, and rejects, so that the text stays. */
  send(method: string, args: Arguments): Promise<unknown>;
  /** Select an instruction in the disassembly. */
  show(address: Address): void;
}
