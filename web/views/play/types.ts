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

/** One call that drew text. */
export interface Drawing {
  address: Address;
  text: string;
  edges: number[];
  y: number;
  size: number;
  colour: string;
  style: "plain" | "italic" | "ruby";
  step: number;
  place: string;
  instruction: string;
}

export interface Screen {
  width: number;
  height: number;
  title: string;
  windows: { area: Area; speaker: string }[];
  drawings: Drawing[];
  hotAreas: Choice[];
  wait: "pause" | "click" | "choice" | null;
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
  hasTweaks: boolean;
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
  /** Call the backend from a field: a refusal is shown, and rejects, so that the text stays. */
  send(method: string, args: Arguments): Promise<unknown>;
  /** Select an instruction in the disassembly. */
  show(address: Address): void;
}
