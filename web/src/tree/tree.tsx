import { ChevronRight } from "lucide";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Icon, moveByKey, useRedraw, Virtual, type VirtualHandle } from "../kit";
import { Branch, type Row, type Step, type TreeSource } from "./branch";

interface TreeProps<T> {
  label: string;
  /** A new source is a new tree. */
  source: TreeSource<T>;
  revision: number;
  selected: string | null;
  /** The way to the selected item, which is unfolded and scrolled to whenever it changes. */
  trail?: Step[];
  header?: ComponentChildren;
  class?: string;
  draw(item: T, twisty: ComponentChildren): ComponentChildren;
  empty(root: Branch<T>): ComponentChildren;
  onSelect(item: T, how: "pointer" | "keys"): void;
  /** Enter, or a double click. */
  onActivate?(item: T): void;
  /** Whether a click anywhere on the row folds it. */
  foldsOnClick?(item: T): boolean;
}

const ROW_HEIGHT = 24;

/** A tree of any size: only the rows in view exist, and only their pages are fetched. */
export function Tree<T>(props: TreeProps<T>) {
  const { source, trail } = props;
  const redraw = useRedraw();
  const root = useMemo(() => new Branch(source.root, source, redraw), [source]);
  useMemo(() => root.invalidate(), [root, props.revision]);
  const list = useRef<VirtualHandle>(null);
  const cursor = useRef(-1);
  const id = useId();
  useLayoutEffect(() => root.touch());

  const place = (index: number) => {
    cursor.current = index;
    list.current?.reveal(index);
    redraw();
  };
  useLayoutEffect(() => {
    let current = true;
    if (trail?.length) root.unfold(trail).then((index) => current && index !== undefined && place(index));
    return () => {
      current = false;
    };
  }, [root, JSON.stringify(trail)]);

  const moveTo = async (index: number) => {
    place(index);
    const row = root.row(index);
    const item = await row?.branch.pages.fetched(row.index);
    if (item && cursor.current === index) props.onSelect(item, "keys");
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const moved = moveByKey(event, cursor.current, root.size, list.current?.rowsInView);
    const row = root.row(cursor.current);
    if (moved !== undefined) void moveTo(moved);
    else if (!row?.item || event.altKey) return;
    else if (event.key === "ArrowRight" && row.open) void moveTo(cursor.current + 1);
    else if (event.key === "ArrowLeft" && !row.open && row.depth) void moveTo(row.parentRow);
    else if (event.key === "Enter" && props.onActivate) props.onActivate(row.item);
    else if (["Enter", " ", row.open ? "ArrowLeft" : "ArrowRight"].includes(event.key))
      row.branch.toggle(row.index);
    else return;
    event.preventDefault();
  };

  const drawRow = (index: number) => {
    const row = root.row(index);
    if (!row?.item) return <div class="ob-row st-pending" />;
    const { item } = row;
    const click = (event: MouseEvent) => {
      const onTwisty = (event.target as Element).closest(".st-twisty") !== null;
      cursor.current = index;
      if (onTwisty || props.foldsOnClick?.(item)) row.branch.toggle(row.index);
      if (!onTwisty) props.onSelect(item, "pointer");
    };
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the tree has the focus and handles the keys
      // biome-ignore lint/a11y/useFocusableInteractive: the same
      <div
        class={`ob-row ${index === cursor.current ? "ob-cursor" : ""}`}
        id={`${id}-${index}`}
        role="treeitem"
        aria-level={row.depth + 1}
        aria-expanded={source.expandable(item) ? row.open : undefined}
        aria-selected={source.idOf(item) === props.selected}
        onClick={click}
        onDblClick={() => props.foldsOnClick?.(item) || row.branch.toggle(row.index)}
      >
        {props.draw(item, <Twisty row={row} shown={source.expandable(item)} />)}
      </div>
    );
  };

  if (root.pages.total === 0 || root.pages.error) return <>{props.empty(root)}</>;
  return (
    <Virtual
      class={`st-tree ${props.class ?? ""}`}
      role="tree"
      aria-label={props.label}
      aria-activedescendant={cursor.current < 0 ? undefined : `${id}-${cursor.current}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      count={root.size}
      rowHeight={ROW_HEIGHT}
      row={drawRow}
      header={props.header}
      headerHeight={props.header ? ROW_HEIGHT : 0}
      handle={list}
    />
  );
}

function Twisty<T>({ row, shown }: { row: Row<T>; shown: boolean }) {
  return (
    <span class={shown ? "st-twisty" : "st-no-twisty"} style={{ marginLeft: `${row.depth * 12}px` }}>
      {shown && <Icon of={ChevronRight} />}
    </span>
  );
}
