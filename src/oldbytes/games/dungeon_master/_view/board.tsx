/** The map itself, with its rulers and its keys. */
import type { ComponentChildren, RefObject } from "preact";
import { useMemo } from "preact/hooks";
import { type Camera, RULER } from "./camera";
import type { Editing } from "./editing";
import { Arrow, at, Frame, Ground, Party, radiusOf, Shade, Things, Wires } from "./layers";
import {
  cellPoint,
  centre,
  contains,
  isBuiltIn,
  isHolder,
  layOut,
  type Plan,
  type Point,
  type Reach,
  SIDE,
  SIDES,
  type Thing,
  thingsAt,
} from "./model";
import type { Pointer } from "./pointer";
import { signOf, Tile, Token } from "./signs";

const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

function onKeyDown(editing: Editing, event: KeyboardEvent): unknown {
  const { plan, square, thing, errand } = editing;
  const step = SIDES[ARROWS.indexOf(event.key)];
  const applies = event.key === "Enter" || event.key === " ";
  if (!(step || applies) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!square) return editing.selectSquare(0, 0);
  const [x, y] = [square[0] + (step?.[0] ?? 0), square[1] + (step?.[1] ?? 0)];
  if (applies)
    return editing.apply({ x, y, inside: event.shiftKey ? thingsAt(plan, x, y).find(isHolder) : undefined });
  if (!contains(plan, x, y)) return;
  const { tool } = editing;
  if (event.shiftKey && thing && !errand && tool === "select") return editing.move(thing, { x, y });
  editing.selectSquare(x, y);
  return event.shiftKey && typeof tool === "object" && editing.paint(tool, [square, [x, y]]);
}

export function Rulers({ plan, camera, square }: { plan: Plan; camera: Camera; square: Point | null }) {
  const side = SIDE * camera.zoom;
  const numbers = (count: number, offset: number, axis: 0 | 1) =>
    Array.from({ length: count }, (_, number) => {
      const along = offset + (number + 0.5) * side;
      const [x, y] = axis ? [RULER / 2, along] : [along, RULER / 2];
      return (
        along > RULER + 4 &&
        (side > 15 || number % 2 === 0) && (
          <text key={number} x={x} y={y + 3.5} class={square?.[axis] === number ? "dungeon-current" : ""}>
            {number}
          </text>
        )
      );
    });
  return (
    <svg class="dungeon-rulers" aria-hidden="true">
      <rect width="100%" height={RULER} />
      <rect width={RULER} height="100%" />
      {numbers(plan.width, camera.x, 0)}
      {numbers(plan.height, camera.y, 1)}
    </svg>
  );
}

/** A drawing that the browser keeps as a picture, so that panning and hovering do not draw the map again. */
export function Sheet(props: { plan: Plan; camera: Camera; class?: string; children: ComponentChildren }) {
  const [width, height] = [props.plan.width * SIDE, props.plan.height * SIDE];
  const { x, y, zoom } = props.camera;
  return (
    <div
      class={`dungeon-sheet ${props.class ?? ""}`}
      style={{ transform: `translate(${Math.round(x)}px, ${Math.round(y)}px)` }}
    >
      <svg aria-hidden="true" viewBox={`0 0 ${width} ${height}`} width={width * zoom} height={height * zoom}>
        {props.children}
      </svg>
    </div>
  );
}

function Ring({ plan, points, thing }: { plan: Plan; points: Map<string, Point>; thing?: Thing }) {
  const point = thing && !isBuiltIn(plan, thing) && points.get(thing.name);
  return point ? <circle class="dungeon-ring" transform={at(point)} r={radiusOf(thing) + 2.5} /> : null;
}

/** What is about to happen: the stroke, the carried thing where it would land, or the new wire. */
function Preview({
  editing,
  pointer,
  points,
}: {
  editing: Editing;
  pointer: Pointer;
  points: Map<string, Point>;
}) {
  const { plan, errand, square } = editing;
  const { hover, stroke } = pointer;
  const held = pointer.carried ?? (errand?.verb === "move" ? errand.thing : null);
  const source = errand?.verb === "aim" && points.get(errand.thing.name);
  const target: Point | null = hover ? [hover.x, hover.y] : square;
  return (
    <>
      {stroke?.squares.map((point) => (
        <g key={String(point)} transform={at(centre(...point))}>
          <Tile element={stroke.brush.element} fields={stroke.brush.fields} />
        </g>
      ))}
      {hover && <Frame class="dungeon-hover" square={[hover.x, hover.y]} />}
      <Ring plan={plan} points={points} thing={hover?.inside} />
      {held && hover && !hover.inside && (
        <g
          opacity="0.75"
          transform={at(
            held.type === "group"
              ? centre(hover.x, hover.y)
              : cellPoint(plan, hover.x, hover.y, hover.cell ?? 0),
          )}
        >
          <Token sign={signOf(held)} radius={radiusOf(held)} />
        </g>
      )}
      {source && target && (
        <g class="dungeon-wire dungeon-aiming">
          <Arrow from={source} to={centre(...target)} />
        </g>
      )}
    </>
  );
}

interface BoardProps {
  editing: Editing;
  camera: Camera;
  pointer: Pointer;
  wired: boolean;
  reach?: Reach;
  element: RefObject<HTMLDivElement | null>;
}

export function Board({ editing, camera, pointer, wired, reach, element }: BoardProps) {
  const { plan, square, thing, tool, errand } = editing;
  const points = useMemo(() => layOut(plan), [plan]);
  const ground = useMemo(() => <Ground plan={plan} />, [plan]);
  const things = useMemo(() => <Things plan={plan} points={points} />, [plan]);
  const wires = useMemo(
    () => <Wires class="dungeon-wires" {...{ plan, points }} wires={plan.wires} />,
    [plan],
  );
  const shade = useMemo(() => reach && <Shade {...{ plan, points, reach }} />, [plan, reach]);
  const here = square && String([plan.number, ...square]);
  const near = plan.wires.filter(({ source, target }) =>
    [String(source), String(target)].includes(here ?? ""),
  );
  return (
    <div
      class="dungeon-board"
      role="application"
      aria-label="Dungeon map"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keys itself
      tabIndex={0}
      ref={element}
      data-tool={errand || tool !== "select" ? "place" : pointer.carried ? "carry" : "select"}
      onKeyDown={(event) => onKeyDown(editing, event)}
      {...pointer.handlers}
    >
      <Sheet plan={plan} camera={camera}>
        {ground}
        <Party plan={plan} />
        {wired && <g opacity={near.length ? 0.6 : 1}>{wires}</g>}
        {things}
      </Sheet>
      <Sheet plan={plan} camera={camera} class="dungeon-overlay">
        {shade}
        {square && <Frame class="dungeon-cursor" square={square} />}
        <Wires class="dungeon-near" {...{ plan, points }} wires={near} />
        <Ring plan={plan} points={points} thing={thing} />
        <Preview editing={editing} pointer={pointer} points={points} />
      </Sheet>
      <Rulers plan={plan} camera={camera} square={square} />
    </div>
  );
}
