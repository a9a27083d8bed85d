/** What is drawn in SVG over a pane, where it stays sharp and is easy to hit: gizmos, icons, a compass. */
import { Flag, type IconNode } from "lucide";
import { h } from "preact";
import { Vector2, type Vector3 } from "three";
import { pivotOf } from "./drags";
import type { Pane } from "./pane";
import { iconOf, titleOf } from "./rows";
import { AXES } from "./space";
import type { Viewport } from "./viewport";

interface Props {
  viewport: Viewport;
  pane: Pane;
}

const GIZMO_PIXELS = 78;
const MOST_ICONS = 200;
const MOST_DOCKED = 8;

function listed(pixels: (Vector2 | undefined)[]): string {
  return pixels.flatMap((pixel) => (pixel ? `${pixel.x.toFixed(1)},${pixel.y.toFixed(1)}` : [])).join(" ");
}

function Badge({ icon, at }: { icon: IconNode; at: Vector2 }) {
  return (
    <g transform={`translate(${at.x} ${at.y})`}>
      <circle r="13" />
      <g class="level-glyph" transform="translate(-8 -8) scale(0.667)">
        {icon.map(([tag, attributes]) => h(tag, attributes))}
      </g>
    </g>
  );
}

/** Actors without a transform are nowhere, so theirs wait in a corner. */
export function Icons({ viewport: { editor, stage, shown }, pane }: Props) {
  const icons = [];
  let docked = 0;
  for (const id of stage.unseen) {
    const row = editor.rows.get(id);
    if (!row || (!row.position && (pane !== shown[0] || docked === MOST_DOCKED))) continue;
    const at = row.position
      ? pane.project(editor.pose(row).position)
      : new Vector2(pane.width - 22 - 31 * docked++, 22);
    if (!at || at.x < 0 || at.y < 0 || at.x > pane.width || at.y > pane.height) continue;
    const state = editor.selected.includes(id) ? "level-selected" : row.missing ? "level-missing" : "";
    icons.push(
      <g key={id} class={`level-icon ${state}`} data-actor={id}>
        <title>{titleOf(row)}</title>
        <Badge icon={iconOf(row)} at={at} />
      </g>,
    );
    if (icons.length === MOST_ICONS) break;
  }
  const start = editor.start && !editor.play && pane.project(editor.start);
  return (
    <g>
      {icons}
      {start && (
        <g class="level-icon level-start">
          <Badge icon={Flag} at={start} />
        </g>
      )}
    </g>
  );
}

export function Gizmo({ viewport: { editor }, pane }: Props) {
  const pivot = pivotOf(editor);
  const centre = pivot && pane.project(pivot);
  if (!pivot || !centre || editor.settings.mode === "camera") return null;
  const size = pane.unitsPerPixel(pivot) * Math.min(GIZMO_PIXELS, Math.min(pane.width, pane.height) / 6);
  const pixel = (...steps: [Vector3, number][]) =>
    pane.project(steps.reduce((sum, [way, far]) => sum.addScaledVector(way, far * size), pivot.clone()));
  const parts = AXES.map(({ name, direction }, axis) => {
    const [first, second] = AXES.filter((other) => other.name !== name).map((other) => other.direction);
    const facing = Math.abs(pane.sight(pivot).dot(direction));
    return { name, axis, direction, first: first as Vector3, second: second as Vector3, facing };
  });
  if (editor.settings.tool === "rotate") {
    const turns = Array.from({ length: 64 }, (_, step) => (step * Math.PI) / 32);
    return parts.flatMap(({ name, axis, first, second, facing }) => {
      const points = listed(turns.map((turn) => pixel([first, Math.cos(turn)], [second, Math.sin(turn)])));
      return facing < 0.06 ? (
        []
      ) : (
        <g key={name} class={`level-handle level-${name}`} data-handle="turn" data-axis={axis}>
          <title>{`Turn about ${name}`}</title>
          <polygon class="level-grip" points={points} />
          <polygon class="level-stroke" points={points} />
        </g>
      );
    });
  }
  const squares = parts.flatMap(({ name, axis, first, second, facing }) => {
    const corners = [
      [0.24, 0.24],
      [0.48, 0.24],
      [0.48, 0.48],
      [0.24, 0.48],
    ] as const;
    return facing < 0.2 ? (
      []
    ) : (
      <g key={`across ${name}`} class={`level-handle level-${name}`} data-handle="across" data-axis={axis}>
        <title>{`Move, keeping ${name}`}</title>
        <polygon
          class="level-square"
          points={listed(corners.map(([a, b]) => pixel([first, a], [second, b])))}
        />
      </g>
    );
  });
  const arrows = parts.flatMap(({ name, axis, direction, facing }) => {
    const tip = pixel([direction, 1]);
    if (!tip || facing > 0.985) return [];
    const shaft = listed([pixel([direction, 0.16]), tip]);
    const degrees = (tip.clone().sub(centre).angle() * 180) / Math.PI;
    return (
      <g key={name} class={`level-handle level-${name}`} data-handle="along" data-axis={axis}>
        <title>{`Move along ${name}`}</title>
        <polyline class="level-grip" points={shaft} />
        <polyline class="level-stroke" points={shaft} />
        <path
          class="level-tip"
          d="M-2-6 13 0-2 6z"
          transform={`translate(${tip.x} ${tip.y}) rotate(${degrees})`}
        />
      </g>
    );
  });
  return [...squares, ...arrows];
}

/** Which way the engine's axes point. */
export function Compass({ pane }: { pane: Pane }) {
  const inverse = pane.camera.quaternion.clone().invert();
  const ends = AXES.map(({ name, direction }) => ({ name, way: direction.clone().applyQuaternion(inverse) }));
  return (
    <g class="level-compass" transform={`translate(38 ${pane.height - 38})`}>
      {ends
        .filter(({ way }) => Math.abs(way.z) < 0.99)
        .sort((a, b) => a.way.z - b.way.z)
        .map(({ name, way }) => (
          <g key={name} class={`level-${name}`}>
            <line x2={way.x * 23} y2={-way.y * 23} />
            <circle cx={way.x * 23} cy={-way.y * 23} r="7.5" />
            <text x={way.x * 23} y={-way.y * 23}>
              {name}
            </text>
          </g>
        ))}
    </g>
  );
}
