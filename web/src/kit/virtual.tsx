import { type ComponentChildren, Fragment, type HTMLAttributes, type RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "./hooks";

export interface VirtualHandle {
  /** Scroll until the row is in view. One that is far away goes near the top. */
  reveal(index: number): void;
  focus(): void;
  readonly rowsInView: number;
}

interface VirtualProps extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  count: number;
  rowHeight: number;
  /** Must draw one element, which is given the height. */
  row(index: number): ComponentChildren;
  /** Lies over one row, and stays when that is scrolled away. */
  overlay?: { index: number; content: ComponentChildren };
  /** Stays at the top, and is `headerHeight` high. */
  header?: ComponentChildren;
  headerHeight?: number;
  /** Of the rows, if they are wider than the pane. */
  contentWidth?: number;
  handle?: RefObject<VirtualHandle | null>;
}

/** Browsers cannot lay out much more. Beyond it, a pixel of the scroll bar stands for several of the list. */
const TALLEST = 8_000_000;
const SPARE_ROWS = 4;

/** A list of any length, of which only the rows in view exist. */
export function Virtual(props: VirtualProps) {
  const {
    count,
    rowHeight,
    row,
    overlay,
    header,
    headerHeight = 0,
    contentWidth,
    handle,
    ...attributes
  } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const view = Math.max(useSize(scroller).height - headerHeight, 0);
  const [at, setAt] = useState({ top: 0, scrollTop: 0 });
  const wanted = useRef<number | null>(null);
  const full = count * rowHeight;
  const height = Math.min(full, TALLEST);
  const scale = full > TALLEST ? (full - view) / (height - view) : 1;
  const clamp = (top: number) => Math.max(0, Math.min(top, full - view));
  const top = clamp(at.top);

  const scrollTo = (to: number) => {
    if (!scroller.current) return;
    scroller.current.scrollTop = clamp(to) / scale;
    setAt({ top: clamp(to), scrollTop: scroller.current.scrollTop });
  };
  const revealWanted = () => {
    if (wanted.current === null || wanted.current >= count || !view) return;
    const y = wanted.current * rowHeight;
    wanted.current = null;
    // A list that was empty for a moment has been scrolled back, and the event that says so is still to come.
    const scrollTop = scroller.current?.scrollTop ?? 0;
    const top = scrollTop === at.scrollTop ? clamp(at.top) : scrollTop * scale;
    if (y < top - 2 * rowHeight || y > top + view + rowHeight) {
      scrollTo(y - Math.floor(view / rowHeight / 4) * rowHeight);
    } else if (y < top) scrollTo(y);
    else if (y + rowHeight > top + view) scrollTo(y + rowHeight - view);
  };
  useLayoutEffect(revealWanted);
  if (handle) {
    handle.current = {
      reveal(index) {
        wanted.current = index;
        revealWanted();
      },
      focus: () => scroller.current?.focus(),
      rowsInView: Math.max(Math.floor(view / rowHeight), 1),
    };
  }

  const onScroll = () => {
    const scrollTop = scroller.current?.scrollTop ?? 0;
    setAt((old) => (old.scrollTop === scrollTop ? old : { top: scrollTop * scale, scrollTop }));
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    scrollTo(top + event.deltaY * (event.deltaMode ? rowHeight : 1));
  };
  const first = Math.max(Math.floor(top / rowHeight) - SPARE_ROWS, 0);
  const stop = Math.min(Math.ceil((top + view) / rowHeight) + SPARE_ROWS, count);
  const rows = [];
  for (let index = first; index < stop; index++) rows.push(<Fragment key={index}>{row(index)}</Fragment>);
  const offset = first * rowHeight + (scale === 1 ? 0 : at.scrollTop - top);
  const minWidth = contentWidth ? `${contentWidth}px` : undefined;
  return (
    <div
      {...attributes}
      class={`st-virtual ${attributes.class ?? ""}`}
      ref={scroller}
      onScroll={onScroll}
      onWheel={scale === 1 ? undefined : onWheel}
    >
      {header && (
        <div class="st-virtual-header" style={{ height: `${headerHeight}px`, minWidth }}>
          {header}
        </div>
      )}
      <div class="st-virtual-space" style={{ height: `${height}px`, minWidth }}>
        <div class="st-virtual-rows" style={{ top: `${offset}px`, gridAutoRows: `${rowHeight}px` }}>
          {rows}
        </div>
        {overlay && (
          <div
            class="st-virtual-overlay"
            style={{ top: `${offset + (overlay.index - first) * rowHeight}px`, height: `${rowHeight}px` }}
          >
            {overlay.content}
          </div>
        )}
      </div>
    </div>
  );
}

/** Where an arrow, page, Home or End key leads in a list; undefined for any other key. */
export function moveByKey(event: KeyboardEvent, index: number, count: number, page = 10): number | undefined {
  const steps: Record<string, number> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -page,
    PageDown: page,
    Home: -count,
    End: count,
  };
  const step = steps[event.key];
  if (step === undefined || event.altKey || !count) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(index + step, count - 1));
}
