import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

interface SplitProps {
  /** Names the divider, and the size that is remembered for it. */
  name: string;
  /** Where the pane of fixed size lies. The children take the rest. */
  side: "left" | "right" | "bottom";
  size: number;
  /** Left out if it is falsy. */
  pane: ComponentChildren;
  children: ComponentChildren;
}

const SMALLEST = 120;
const STEPS: Record<string, number> = { ArrowLeft: -16, ArrowUp: -16, ArrowRight: 16, ArrowDown: 16 };

/** Two panes, with a divider to drag or to move with the arrow keys. */
export function Split({ name, side, pane, children, ...props }: SplitProps) {
  const [size, setSize] = useState(() => Number(localStorage.getItem(`split ${name}`)) || props.size);
  const fixed = useRef<HTMLDivElement>(null);
  const stacked = side === "bottom";
  const move = (by: number) => {
    const now = (stacked ? fixed.current?.offsetHeight : fixed.current?.offsetWidth) ?? size;
    const wanted = Math.max(SMALLEST, now + (side === "left" ? by : -by));
    localStorage.setItem(`split ${name}`, String(wanted));
    setSize(wanted);
  };
  const drag = (event: PointerEvent) => {
    const divider = event.currentTarget as HTMLElement;
    const box = divider.getBoundingClientRect();
    if (divider.hasPointerCapture(event.pointerId))
      move(stacked ? event.clientY - box.y : event.clientX - box.x);
  };
  const fixedPane = pane && (
    <div class="ob-pane st-split-fixed" ref={fixed} style={{ flexBasis: `${size}px` }}>
      {pane}
    </div>
  );
  const divider = pane && (
    <div
      class="st-divider"
      role="separator"
      tabIndex={0}
      aria-label={`Size of the ${name}`}
      aria-orientation={stacked ? "horizontal" : "vertical"}
      aria-valuenow={size}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={(event) => STEPS[event.key] && move(STEPS[event.key] ?? 0)}
    />
  );
  return (
    <div class={`st-split st-split-${side}`}>
      {side === "left" && fixedPane}
      {side === "left" && divider}
      <div class="ob-pane st-split-rest">{children}</div>
      {side !== "left" && divider}
      {side !== "left" && fixedPane}
    </div>
  );
}
