/** An actor as the backend describes it. */
import {
  Box,
  Circle,
  CircleHelp,
  CloudSun,
  Coffee,
  FileCode,
  Grid3x3,
  type IconNode,
  Sun,
  Volume2,
} from "lucide";
import { type Pose, type Triple, toScene, turnOf } from "./space";

export interface Look {
  kind: "grid" | "sphere" | "teapot" | "light" | "sky";
  colour: [number, number, number, number];
  /** A grid's squares along each side, or a sphere's radius. */
  size?: number;
  segments?: number;
  textures?: (string | null)[];
  /** Why its texture cannot be shown. */
  broken?: string;
}

export interface Row {
  id: number;
  name: string;
  type: string;
  resource: string;
  position: Triple | null;
  angles: Triple | null;
  turns: boolean;
  components: string[];
  looks: Look[];
  collider: { shape: "Box" | "Sphere"; size: Triple; moves: boolean } | null;
  /** Its archetype is. */
  missing: boolean;
  fault: string;
}

/** The actor that play mode puts down, which is in no file. */
export const PLAYER = 0;

const ICONS = { grid: Grid3x3, sphere: Circle, teapot: Coffee, light: Sun, sky: CloudSun };

export function titleOf(row: Row): string {
  return row.name || row.type || row.resource || "Actor";
}

export function iconOf(row: Row): IconNode {
  const has = (word: string) => row.components.some((name) => name.toLowerCase().includes(word));
  if (row.missing) return CircleHelp;
  if (row.looks[0]) return ICONS[row.looks[0].kind];
  if (has("audio")) return Volume2;
  if (has("light")) return Sun;
  return has("script") && !has("render") ? FileCode : Box;
}

export function poseOf(row: Row): Pose {
  return { position: toScene(row.position ?? [0, 0, 0]), quaternion: turnOf(row.angles ?? [0, 0, 0]) };
}

/** The engine draws these only for an actor that has a transform. */
export function meshLooks(row: Row): Look[] {
  return row.position ? row.looks.filter(({ kind }) => kind !== "light" && kind !== "sky") : [];
}

/** Half the size of a box around what the actor draws. */
export function extentOf(row: Row): Triple {
  const { kind, size = 1 } = meshLooks(row)[0] ?? {};
  if (kind === "grid") return [size / 2, 0, size / 2];
  if (kind === "sphere") return [size, size, size];
  return kind === "teapot" ? [1, 0.8, 1.7] : [0.5, 0.5, 0.5];
}
