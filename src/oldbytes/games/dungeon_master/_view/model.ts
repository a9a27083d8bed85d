/** What _map_backend/ and _drawing/plan.py send, and the geometry of a map. */
import type { Severity } from "@oldbytes/studio";

export type Point = [x: number, y: number];
export type Address = [map: number, x: number, y: number];

export interface Square {
  element: string;
  fields: Record<string, number | boolean>;
  leads_to: Address | null;
}

export interface Thing {
  name: string;
  type: string;
  path: string;
  x: number;
  y: number;
  cell: number;
  inside: string | null;
  depth: number;
  label: string;
  text: string | null;
  count: number;
}

export interface Wire {
  thing: string;
  effect: string;
  source: Address;
  target: Address;
  target_cell: number | null;
}

export interface Fault {
  code: string;
  severity: Severity;
  message: string;
  x: number;
  y: number;
  chain: string[];
}

export interface Plan {
  number: number;
  width: number;
  height: number;
  party: [x: number, y: number, direction: number] | null;
  rows: Square[][];
  things: Thing[];
  wires: Wire[];
  faults: Fault[];
}

export interface Scene {
  plan: Plan;
  maps: { level: number; width: number; height: number; errors: number }[];
  damage: { code: string; path: string; square: Address | null }[];
  words: Record<string, Record<string, string>>;
  controls: Record<string, Controls | undefined>;
}

/** What the page offers for a thing, in place of the numbers in its record. */
export interface Controls {
  aimable: boolean;
  ornaments: string | null;
  ornament: number | null;
  gate: number | null;
  delay: number | null;
  most_creatures: number | null;
  hidden: string[];
}

export interface Reach {
  squares: number;
  squares_reached: number;
  unreached_areas: { squares: Address[]; missing: string[] }[];
  unreached_items: { name: string; square: Address; path: string; missing: string }[];
  verdict: string | null;
}

export interface Entry {
  name: string;
  type: string;
  on_wall: boolean | null;
  needs_target: boolean;
}

/** What is selected: a map, perhaps a square of it, and perhaps the path of a thing there. */
export interface Place {
  map: number;
  square?: Point | null;
  thing?: string | null;
}

/** Where something is put or aimed. */
export interface Spot {
  x: number;
  y: number;
  cell?: number;
  inside?: Thing;
}

/** The side of a square, in the units of the drawing. */
export const SIDE = 40;
export const SIDES: Point[] = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const CORNERS: Point[] = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const ITEMS = ["weapon", "armour", "scroll", "potion", "container", "junk"];

export const isItem = ({ type }: { type: string }) => ITEMS.includes(type);
export const isHolder = ({ type }: Thing) => type === "container" || type === "group";
export const isWall = (plan: Plan, x: number, y: number) => plan.rows[y]?.[x]?.element === "wall";
export const contains = (plan: Plan, x: number, y: number) => plan.rows[y]?.[x] !== undefined;
export const centre = (x: number, y: number): Point => [(x + 0.5) * SIDE, (y + 0.5) * SIDE];
export const thingsAt = (plan: Plan, x: number, y: number) =>
  plan.things.filter((thing) => thing.x === x && thing.y === y);

/** A door or a teleporter on its own square is drawn as that square, and moves only by painting. */
export function isBuiltIn(plan: Plan, thing: Thing): boolean {
  return !thing.depth && thing.type === plan.rows[thing.y]?.[thing.x]?.element;
}

export function pathOf({ map, square, thing }: Place): string {
  return thing ?? (square ? `maps[${map}].squares[${square[0]}][${square[1]}]` : `maps[${map}]`);
}

export function cellNames(onWall: boolean): string[] {
  return onWall
    ? ["north", "east", "south", "west"]
    : ["north-west", "north-east", "south-east", "south-west"];
}

/** The square at a point of the drawing, with the nearest side of a wall or corner of a floor. */
export function spotAt(plan: Plan, [left, top]: Point): Spot {
  const [x, y] = [Math.floor(left / SIDE), Math.floor(top / SIDE)];
  const [middleX, middleY] = centre(x, y);
  const nearness = (isWall(plan, x, y) ? SIDES : CORNERS).map(
    ([across, down]) => across * (left - middleX) + down * (top - middleY),
  );
  return { x, y, cell: nearness.indexOf(Math.max(...nearness)) };
}

/** Where a new thing is seen: on a side of a wall that faces a floor, or in the emptiest corner. */
export function freeCell(plan: Plan, x: number, y: number): number {
  const lying = thingsAt(plan, x, y).filter((thing) => !thing.depth && thing.type !== "group");
  const costs = SIDES.map(([across, down], cell) =>
    isWall(plan, x, y)
      ? Number(!contains(plan, x + across, y + down) || isWall(plan, x + across, y + down))
      : lying.filter((thing) => thing.cell === cell).length,
  );
  return costs.indexOf(Math.min(...costs));
}

/** The point of a cell, moved `along` its side or towards its neighbour. */
export function cellPoint(plan: Plan, x: number, y: number, cell: number, along = 0): Point {
  const [left, top] = centre(x, y);
  const onWall = isWall(plan, x, y);
  const [across, down] = (onWall ? SIDES : CORNERS)[cell] ?? [0, 0];
  return onWall
    ? [left + 12 * across + along * Math.abs(down), top + 12 * down + along * Math.abs(across)]
    : [left + (11 - along) * across, top + 11 * down];
}

/** Where each thing is drawn, by name. Those of one cell fan out, so that each can be taken. */
export function layOut(plan: Plan): Map<string, Point> {
  const points = new Map<string, Point>();
  const crowds = new Map<string, Thing[]>();
  for (const thing of plan.things.filter(({ depth }) => !depth)) {
    const key = `${thing.x} ${thing.y} ${thing.cell}`;
    if (thing.type === "group" || isBuiltIn(plan, thing)) points.set(thing.name, centre(thing.x, thing.y));
    else crowds.set(key, [...(crowds.get(key) ?? []), thing]);
  }
  for (const crowd of crowds.values()) {
    const gaps = crowd.length - 1;
    for (const [index, { name, x, y, cell }] of crowd.entries()) {
      const along = isWall(plan, x, y)
        ? (index - gaps / 2) * Math.min(15, 26 / gaps)
        : index * Math.min(7, 16 / gaps);
      points.set(name, cellPoint(plan, x, y, cell, along));
    }
  }
  return points;
}

/** The squares after `from` up to `to`, each sharing a side with the last, so that a corridor can be walked. */
export function line([x, y]: Point, to: Point): Point[] {
  const [wide, high] = [Math.abs(to[0] - x), Math.abs(to[1] - y)];
  const squares: Point[] = [];
  for (let across = 0, down = 0; across < wide || down < high; ) {
    if ((across + 0.5) * high < (down + 0.5) * wide) across++;
    else down++;
    squares.push([x + across * Math.sign(to[0] - x), y + down * Math.sign(to[1] - y)]);
  }
  return squares;
}

export function rectangle(from: Point, to: Point): Point[] {
  const span = (one: number, other: number) =>
    Array.from({ length: Math.abs(other - one) + 1 }, (_, step) => Math.min(one, other) + step);
  return span(from[0], to[0]).flatMap((x) => span(from[1], to[1]).map((y): Point => [x, y]));
}
