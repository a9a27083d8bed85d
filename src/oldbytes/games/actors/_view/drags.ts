/** What the left button does in a pane: pick, move, turn, select with a box, or choose the start. */
import { Box2, MathUtils, Plane, Quaternion, type Vector2, Vector3 } from "three";
import type { Editor } from "./editor";
import type { Pane } from "./pane";
import { meshLooks, PLAYER } from "./rows";
import { AXES, type Pose, rounded, toEngine, UP } from "./space";
import type { Viewport } from "./viewport";

export const SNAP_DEGREES = 15;

export interface Drag {
  /** `snaps` is the tool bar's choice, turned round while Ctrl is down. */
  move(pixel: Vector2, snaps: boolean): void;
  end(): unknown;
  /** The button came up where it went down. */
  click?(): void;
  box?: Box2;
  note?: string;
}

/** The middle of the selection, where the gizmo is. */
export function pivotOf(editor: Editor): Vector3 | undefined {
  const rows = editor.selectedRows.filter((row) => row.position);
  const sum = rows.reduce((total, row) => total.add(editor.pose(row).position), new Vector3());
  return rows.length ? sum.divideScalar(rows.length) : undefined;
}

export function beginDrag(viewport: Viewport, pane: Pane, event: PointerEvent): Drag | undefined {
  const { editor, stage } = viewport;
  const from = pane.pixelOf(event);
  const marked = (event.target as Element).closest<SVGElement>("[data-handle], [data-actor]")?.dataset ?? {};
  const hit = stage.hit(pane.ray(from));
  if (editor.placingStart) {
    editor.start = hit?.point ?? pane.ray(from).ray.intersectPlane(new Plane(UP, 0), new Vector3());
    editor.placingStart = false;
    editor.changed();
    return undefined;
  }
  const pivot = pivotOf(editor);
  const direction = AXES[Number(marked.axis)]?.direction;
  if (marked.handle && pivot && direction) {
    if (marked.handle === "turn") return turning(editor, pane, from, pivot, direction);
    return moving(editor, pane, from, pivot, direction, marked.handle === "along");
  }
  const id = marked.actor ? Number(marked.actor) : hit?.id;
  const row = id === PLAYER ? undefined : editor.rows.get(id ?? -1);
  const adds = event.shiftKey || event.ctrlKey || event.metaKey;
  const click = () => (row && adds ? editor.toggle(row.id) : adds || editor.select(row ? [row.id] : []));
  if (editor.settings.mode === "camera") return { move() {}, end() {}, click };
  const isSelected = !!row && editor.selected.includes(row.id);
  // A floor is under the mouse nearly everywhere, so it moves only once it has been selected.
  const isGrabbed = row?.position && (isSelected || (!adds && meshLooks(row)[0]?.kind !== "grid"));
  if (!row || !isGrabbed) return { ...boxing(editor, pane, from, adds), click };
  if (!isSelected) editor.select([row.id]);
  const grip = marked.actor || !hit ? editor.pose(row).position : hit.point;
  const normal = pane.isFlat ? pane.sight(grip).round() : UP;
  return Object.assign(moving(editor, pane, from, grip, normal, false), { click });
}

function posesOf(editor: Editor): [number, Pose][] {
  return editor.selectedRows.filter((row) => row.position).map((row) => [row.id, editor.pose(row)]);
}

function hold(editor: Editor, poses: [number, Pose][], change: (pose: Pose) => Pose): void {
  for (const [id, pose] of poses) editor.held.set(id, change(pose));
  editor.changed(poses.map(([id]) => id));
}

/** Along `direction`, or else in the plane that is square to it. */
function moving(
  editor: Editor,
  pane: Pane,
  from: Vector2,
  grip: Vector3,
  direction: Vector3,
  along: boolean,
): Drag {
  const poses = posesOf(editor);
  const lead = poses.at(-1)?.[1].position ?? grip;
  const normal = along ? pane.sight(grip).projectOnPlane(direction).normalize() : direction;
  const plane = new Plane().setFromNormalAndCoplanarPoint(normal, grip);
  const under = (pixel: Vector2) => pane.ray(pixel).ray.intersectPlane(plane, new Vector3());
  const start = under(from);
  return {
    move(pixel, snaps) {
      const shift = start && under(pixel)?.sub(start);
      if (!shift) return;
      if (snaps) {
        const { step } = editor.settings;
        shift.add(lead).divideScalar(step).round().multiplyScalar(step).sub(lead);
      }
      if (along) shift.projectOnVector(direction);
      else shift.projectOnPlane(direction);
      this.note = rounded(toEngine(lead.clone().add(shift)), 2).join(", ");
      hold(editor, poses, ({ position, quaternion }) => ({
        position: position.clone().add(shift),
        quaternion,
      }));
    },
    end: () => editor.commitHeld(false),
  };
}

function turning(editor: Editor, pane: Pane, from: Vector2, pivot: Vector3, axis: Vector3): Drag {
  const poses = posesOf(editor);
  const plane = new Plane().setFromNormalAndCoplanarPoint(axis, pivot);
  const arm = (pixel: Vector2) => pane.ray(pixel).ray.intersectPlane(plane, new Vector3())?.sub(pivot);
  const start = arm(from);
  return {
    move(pixel, snaps) {
      const now = arm(pixel);
      if (!start || !now) return;
      const exact = MathUtils.radToDeg(Math.atan2(start.clone().cross(now).dot(axis), start.dot(now)));
      const degrees = snaps ? Math.round(exact / SNAP_DEGREES) * SNAP_DEGREES : Math.round(exact * 10) / 10;
      const turn = new Quaternion().setFromAxisAngle(axis, MathUtils.degToRad(degrees));
      this.note = `${-degrees || 0}°`; // The engine's angles run the other way.
      hold(editor, poses, ({ position, quaternion }) => ({
        position: position.clone().sub(pivot).applyQuaternion(turn).add(pivot),
        quaternion: turn.clone().multiply(quaternion),
      }));
    },
    end: () => editor.commitHeld(true),
  };
}

/** Selects the actors whose origins are in the box; a floor only if nothing else is. */
function boxing(editor: Editor, pane: Pane, from: Vector2, adds: boolean): Drag {
  const box = new Box2();
  return {
    box,
    move: (pixel) => void box.setFromPoints([from, pixel]),
    end() {
      const inside = [...editor.rows.values()].filter((row) => {
        const pixel = row.position && pane.project(editor.pose(row).position);
        return pixel && box.containsPoint(pixel);
      });
      const things = inside.filter((row) => meshLooks(row)[0]?.kind !== "grid");
      editor.select([
        ...(adds ? editor.selected : []),
        ...(things.length ? things : inside).map(({ id }) => id),
      ]);
    },
  };
}
