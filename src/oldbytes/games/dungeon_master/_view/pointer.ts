/** What the pointer does: hovering, panning, painting, and carrying a thing from the map or the list. */
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Camera } from "./camera";
import type { Editing } from "./editing";
import {
  contains,
  isBuiltIn,
  isHolder,
  isItem,
  line,
  type Point,
  rectangle,
  type Spot,
  spotAt,
  type Thing,
  thingsAt,
} from "./model";
import type { Brush } from "./signs";

const SLACK_PIXELS = 4;

export interface Stroke {
  brush: Brush;
  squares: Point[];
  sent?: boolean;
}

interface Drag {
  move(event: PointerEvent): void;
  /** Without an event if it was given up. */
  end(event: PointerEvent | undefined, moved: boolean): unknown;
}

/** Follow the pointer until it is released, or Escape is pressed. */
function track(start: PointerEvent, drag: Drag): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let moved = false;
  const end = (event?: PointerEvent) => {
    listening.abort();
    drag.end(event, moved);
  };
  const move = (event: PointerEvent) => {
    moved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > SLACK_PIXELS;
    if (moved) drag.move(event);
  };
  const key = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    end();
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", end, options);
  addEventListener("pointercancel", () => end(), options);
  addEventListener("keydown", key, options);
}

export function usePointer(editing: Editing, camera: Camera, board: RefObject<HTMLElement | null>) {
  const [hover, setHover] = useState<(Spot & { thing?: Thing }) | null>(null);
  const [stroke, setStroke] = useState<Stroke | null>(null);
  const [carried, setCarried] = useState<Thing | null>(null);
  // A drag outlasts the drawing in which it began.
  const now = useRef({ editing, camera });
  now.current = { editing, camera };
  useLayoutEffect(() => setStroke((old) => (old?.sent ? null : old)), [editing.plan]);
  // On another map, or one of another size, the pointer is over something else.
  useLayoutEffect(() => setHover(null), [editing.plan.number, editing.plan.width, editing.plan.height]);

  const inBoard = ({ clientX, clientY }: MouseEvent): Point => {
    const box = board.current?.getBoundingClientRect();
    return [clientX - (box?.x ?? 0), clientY - (box?.y ?? 0)];
  };
  const squareUnder = (event: PointerEvent): Spot => {
    const { x, y, zoom } = now.current.camera;
    const [left, top] = inBoard(event);
    return spotAt(now.current.editing.plan, [(left - x) / zoom, (top - y) / zoom]);
  };
  /** A square of the map or a row of the list, and the chest or creature there if it can take `held`. */
  const under = (event: PointerEvent, held?: Thing) => {
    const { plan } = now.current.editing;
    const element = document.elementFromPoint(event.clientX, event.clientY);
    const name = element?.closest("[data-thing]")?.getAttribute("data-thing");
    const thing = plan.things.find((it) => it.name === name);
    const inside = held && thing && isItem(held) && isHolder(thing) && name !== held.name ? thing : undefined;
    if (!board.current?.contains(element)) return inside ? { x: inside.x, y: inside.y, inside, thing } : null;
    const spot = squareUnder(event);
    return contains(plan, spot.x, spot.y) ? { ...spot, inside, thing } : null;
  };

  const carry = (start: PointerEvent, thing: Thing) => {
    if (start.button || isBuiltIn(editing.plan, thing)) return;
    track(start, {
      move(event) {
        setCarried(thing);
        setHover(under(event, thing));
      },
      end(event, moved) {
        setCarried(null);
        const spot = event && moved && under(event, thing);
        if (!spot) return;
        const { x, y, cell, inside } = spot;
        return now.current.editing.move(thing, { x, y, cell: thing.type === "group" ? 0 : cell, inside });
      },
    });
  };
  const pan = (start: PointerEvent, click?: () => unknown) => {
    let last = start;
    track(start, {
      move(event) {
        now.current.camera.pan(event.clientX - last.clientX, event.clientY - last.clientY);
        last = event;
      },
      end: (event, moved) => event && !moved && click?.(),
    });
  };
  const paint = (start: PointerEvent, brush: Brush) => {
    const pointOf = (event: PointerEvent): Point => [squareUnder(event).x, squareUnder(event).y];
    const first = pointOf(start);
    let last = first;
    let squares: Point[] = [];
    const cover = (points: Point[]) => {
      const distinct = new Map(points.map((point) => [String(point), point]));
      squares = [...distinct.values()].filter((point) => contains(editing.plan, ...point));
      setStroke({ brush, squares });
    };
    cover([first]);
    track(start, {
      move(event) {
        const point = pointOf(event);
        cover(start.shiftKey ? rectangle(first, point) : [...squares, ...line(last, point)]);
        last = point;
      },
      async end(event) {
        // The stroke stays on show until the plan that has it arrives.
        const sent = { brush, squares, sent: true };
        let changed = false;
        setStroke(sent);
        try {
          changed = !!event && squares.length > 0 && !!(await editing.paint(brush, squares));
        } finally {
          if (!changed) setStroke((old) => (old === sent ? null : old));
        }
      },
    });
  };
  const pick = (spot: Spot) => {
    const own = thingsAt(editing.plan, spot.x, spot.y).find((it) => isBuiltIn(editing.plan, it));
    return own ? editing.selectThing(own) : editing.selectSquare(spot.x, spot.y);
  };
  const held = editing.errand?.verb === "move" ? editing.errand.thing : undefined;

  const handlers = {
    onPointerDown(event: PointerEvent) {
      const { tool, errand, plan } = editing;
      if (event.button) return pan(event);
      if (typeof tool === "object") return paint(event, tool);
      const found = under(event, held);
      if (!found) return pan(event, () => errand || editing.showMap(plan.number));
      const { thing, ...spot } = found;
      if (errand || tool === "party") return pan(event, () => editing.apply(spot));
      if (!thing) return pan(event, () => pick(spot));
      editing.selectThing(thing);
      carry(event, thing);
    },
    onPointerMove: (event: PointerEvent) => carried || setHover(under(event, held)),
    onPointerLeave: () => setHover(null),
    onContextMenu: (event: Event) => event.preventDefault(),
    onWheel: (event: WheelEvent) => camera.turnWheel(event, inBoard(event)),
  };
  return { hover, stroke, carried, carry, handlers };
}

export type Pointer = ReturnType<typeof usePointer>;
