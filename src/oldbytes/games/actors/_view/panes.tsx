/** The canvas, and over it an element for each pane that takes the mouse. */
import { Empty, plural, useRedraw } from "@oldbytes/studio";
import { MonitorX } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Vector2 } from "three";
import { beginDrag, type Drag } from "./drags";
import { Compass, Gizmo, Icons } from "./marks";
import type { Pane } from "./pane";
import type { Viewport } from "./viewport";

const CLICK_PIXELS = 4;

export function Panes({ viewport }: { viewport: Viewport }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const redraw = useRedraw();
  useLayoutEffect(() => {
    viewport.drawn = redraw;
    return canvas.current ? viewport.mount(canvas.current) : undefined;
  }, []);
  const { editor, status, stats } = viewport;
  const { quad, mode } = editor.settings;
  return (
    <div class={`level-panes ${quad ? "level-quad" : ""}`} data-cursor={editor.placingStart ? "place" : mode}>
      <canvas ref={canvas} />
      {viewport.shown.map((pane) => (
        <PaneView key={pane.name} viewport={viewport} pane={pane} />
      ))}
      {status === "drawing" ? (
        <output class="level-chip level-stats" aria-label="Frame rate" aria-live="off">
          {stats.rate ? stats.rate.toFixed(stats.rate < 10 ? 1 : 0) : "–"} fps ·{" "}
          {plural(stats.calls, "draw call")}
        </output>
      ) : (
        <div class="level-notice">
          <Empty
            icon={MonitorX}
            title={status === "lost" ? "The graphics device was lost" : "WebGL is not available"}
          >
            <p>
              {status === "lost" && "The view returns when it does. "}The list and the inspector still work.
            </p>
          </Empty>
        </div>
      )}
    </div>
  );
}

function PaneView({ viewport, pane }: { viewport: Viewport; pane: Pane }) {
  const { editor } = viewport;
  const element = useRef<HTMLDivElement>(null);
  const held = useRef<{ drag: Drag; from: Vector2; at?: Vector2 } | undefined>(undefined);
  useLayoutEffect(() => {
    pane.attach(element.current);
    return () => pane.attach(null);
  }, []);
  useLayoutEffect(() => viewport.invalidate(), [editor.settings.quad]);

  const down = (event: PointerEvent) => {
    element.current?.focus();
    const drag = event.button === 0 && beginDrag(viewport, pane, event);
    if (drag) held.current = { drag, from: pane.pixelOf(event) };
  };
  const move = (event: PointerEvent) => {
    const [now, pixel] = [held.current, pane.pixelOf(event)];
    if (!now || (!now.at && pixel.distanceTo(now.from) < CLICK_PIXELS)) return;
    now.at = pixel;
    now.drag.move(pixel, editor.settings.snap !== (event.ctrlKey || event.metaKey));
    viewport.invalidate();
  };
  const up = () => {
    const now = held.current;
    held.current = undefined;
    if (now?.at) now.drag.end();
    else now?.drag.click?.();
    viewport.invalidate();
  };
  const cancel = () => {
    held.current = undefined;
    editor.dropHeld();
  };
  const key = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || !held.current) return;
    event.preventDefault();
    cancel();
  };
  const enlarge = () => {
    viewport.single = editor.settings.quad ? pane : (viewport.panes[0] as Pane);
    editor.configure({ quad: !editor.settings.quad });
  };
  const { drag, at } = held.current ?? {};
  const box = at && drag?.box;
  return (
    <div
      class="level-pane"
      role="application"
      aria-label={`${pane.name} view`}
      tabIndex={-1}
      ref={element}
      onPointerDown={down}
      onPointerMove={move}
      onPointerUp={up}
      onPointerCancel={cancel}
      onKeyDown={key}
    >
      <svg aria-hidden="true">
        <Icons viewport={viewport} pane={pane} />
        <Gizmo viewport={viewport} pane={pane} />
        {editor.settings.axes && <Compass pane={pane} />}
        {box && (
          <rect
            class="level-box"
            x={box.min.x}
            y={box.min.y}
            width={box.max.x - box.min.x}
            height={box.max.y - box.min.y}
          />
        )}
      </svg>
      <button
        type="button"
        class="level-chip level-name"
        title={editor.settings.quad ? "Show only this view" : "Show four views"}
        onPointerDown={(event) => event.stopPropagation()}
        onClick={enlarge}
      >
        {pane.name}
      </button>
      {at && drag?.note && (
        <span class="level-chip ob-mono" style={{ left: `${at.x + 16}px`, top: `${at.y + 16}px` }}>
          {drag.note}
        </span>
      )}
    </div>
  );
}
