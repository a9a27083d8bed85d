/** Panning and zooming. A point of the drawing is on the screen at `offset + zoom * point`. */
import { useLayoutEffect, useState } from "preact/hooks";
import { type Plan, type Point, SIDE } from "./model";

export const RULER = 20;
const MARGIN = 16;
const [LEAST_ZOOM, MOST_FITTED_ZOOM, MOST_ZOOM] = [0.2, 1.6, 4];

interface Lens {
  x: number;
  y: number;
  zoom: number;
}

/** It fits the map to the pane until it is moved, and remembers each map's. */
export function useCamera(plan: Plan, size: { width: number; height: number }, followed: Point | null) {
  const [moved, setMoved] = useState<Record<number, Lens | undefined>>({});
  const [width, height] = [plan.width * SIDE, plan.height * SIDE];
  const room = (length: number) => length - RULER - 2 * MARGIN;
  const fitting = Math.min(room(size.width) / width, room(size.height) / height, MOST_FITTED_ZOOM);
  const zoom = Math.max(fitting, LEAST_ZOOM);
  const fitted = {
    x: (size.width + RULER - width * zoom) / 2,
    y: (size.height + RULER - height * zoom) / 2,
    zoom,
  };
  const lens = moved[plan.number] ?? fitted;

  const change = (next: (old: Lens) => Lens) =>
    setMoved((all) => {
      const { x, y, zoom } = next(all[plan.number] ?? fitted);
      // Some of the map stays in sight.
      const kept = (offset: number, length: number, pane: number) =>
        Math.max(RULER + SIDE - length * zoom, Math.min(offset, pane - SIDE));
      return {
        ...all,
        [plan.number]: { x: kept(x, width, size.width), y: kept(y, height, size.height), zoom },
      };
    });
  const pan = (across: number, down: number) =>
    change((old) => ({ ...old, x: old.x + across, y: old.y + down }));

  useLayoutEffect(() => {
    if (!followed || !size.width) return;
    const side = SIDE * lens.zoom;
    const shortfall = (start: number, pane: number) =>
      start < RULER ? RULER + side - start : start + side > pane ? pane - start - 2 * side : 0;
    const across = shortfall(lens.x + followed[0] * side, size.width);
    const down = shortfall(lens.y + followed[1] * side, size.height);
    if (across || down) pan(across, down);
  }, [plan.number, followed?.[0], followed?.[1]]);

  const zoomBy = (factor: number, [x, y]: Point = [size.width / 2, size.height / 2]) =>
    change((old) => {
      const zoom = Math.max(LEAST_ZOOM, Math.min(old.zoom * factor, MOST_ZOOM));
      return { x: x - ((x - old.x) * zoom) / old.zoom, y: y - ((y - old.y) * zoom) / old.zoom, zoom };
    });
  return {
    ...lens,
    pan,
    zoomBy,
    fit: () => setMoved((all) => ({ ...all, [plan.number]: undefined })),
    turnWheel(event: WheelEvent, around?: Point) {
      event.preventDefault();
      const [across, down] = [event.deltaX, event.deltaY].map(
        (delta) => delta * (event.deltaMode ? 16 : 1),
      ) as Point;
      if (event.ctrlKey || event.metaKey) zoomBy(2 ** (-Math.max(-30, Math.min(down, 30)) / 100), around);
      else if (event.shiftKey) pan(-across - down, 0);
      else pan(-across, -down);
    },
  };
}

export type Camera = ReturnType<typeof useCamera>;
