import {
  type Host,
  Icon,
  moveByKey,
  type NodeInfo,
  plural,
  useDraft,
  type usePages,
  useSize,
  Virtual,
  type VirtualHandle,
} from "@oldbytes/studio";
import { ArrowDown, ArrowUp } from "lucide";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { CellEditor } from "./cell-editor";
import type { Entries } from "./entries";
import { type Column, type Cursor, type Row, type Shape, type Sort, show } from "./types";

interface GridProps {
  host: Host;
  shape: Shape;
  rows: ReturnType<typeof usePages<Row>>;
  entries: Entries;
  cursor: Cursor;
  setCursor(cursor: Cursor): void;
  sort: Sort;
  setSort(sort: Sort): void;
  /** Says which columns are in view. */
  setSpan(left: number, right: number): void;
}

/** The cell that is being typed into. It belongs to the grid, since a row that is scrolled away is gone. */
interface Editing extends Cursor {
  target: Row | Promise<Row | undefined>;
  typed?: string;
}

const NUMBER_WIDTH = 52;
const WIDEST = 320;
const WIDEST_NAME = 180;
const ROW_HEIGHT = 25;
/** A grid's cell has only the start of a text that is this long. */
const PREVIEW_CHARACTERS = 200;

function isEditable({ writable, type, size }: NodeInfo): boolean {
  return writable && type.kind !== "record" && type.kind !== "list" && (size ?? 0) <= 8;
}

function typedForm(cell: NodeInfo): string {
  return show({ ...cell, label: cell.type.kind === "enum" ? cell.label : null });
}

export function Grid({ host, shape, rows, entries, cursor, setCursor, sort, setSort, setSpan }: GridProps) {
  const { columns, nameColumn } = shape;
  const list = useRef<VirtualHandle>(null);
  const pane = useRef<HTMLDivElement>(null);
  const [editing, setEditing] = useState<Editing | null>(null);
  // Measured once, so that columns do not move under an edit.
  const widths = useMemo(
    () =>
      columns.map(({ name, length }, column) =>
        Math.min(
          Math.max(name.length * 8 + 30, length * 8.5 + 22, 56),
          column === nameColumn ? WIDEST_NAME : WIDEST,
        ),
      ),
    [columns.map(({ name }) => name).join()],
  );
  const template = { gridTemplateColumns: `${[NUMBER_WIDTH, ...widths].join("px ")}px` };
  const total = rows.total ?? 0;
  const edgeOf = (column: number) => widths.slice(0, column).reduce((sum, width) => sum + width, 0);
  const scroller = () => pane.current?.firstElementChild as HTMLElement;
  const measure = () => {
    const { scrollLeft, clientWidth } = scroller();
    const before = (x: number) => widths.filter((_, column) => edgeOf(column) < x).length;
    setSpan(before(scrollLeft) - 1, before(scrollLeft + clientWidth));
  };
  const room = useSize(pane);
  useLayoutEffect(measure, [widths, room.width]);

  const reveal = () => {
    const { column, row } = cursor;
    const { scrollLeft, clientWidth } = scroller();
    const covered = nameColumn !== null && column > nameColumn ? (widths[nameColumn] ?? 0) : 0;
    const least = edgeOf(column + 1) + NUMBER_WIDTH - clientWidth;
    const most = column === nameColumn ? Number.POSITIVE_INFINITY : edgeOf(column) - covered;
    scroller().scrollLeft = Math.min(Math.max(scrollLeft, least), most);
    list.current?.reveal(row);
  };
  useLayoutEffect(reveal, [cursor.row, cursor.column, editing, !total, room.height]);
  const go = ({ row, column }: Cursor) =>
    setCursor({
      row: Math.max(0, Math.min(row, total - 1)),
      column: Math.max(0, Math.min(column, columns.length - 1)),
    });

  const edit = (typed?: string) => {
    const row = rows.at(cursor.row);
    const cell = row?.cells[cursor.column];
    if (!total || (cell && !isEditable(cell))) return;
    if (row && cell?.type.kind === "bool") {
      const isOn = (entries.at(row, cursor.column)?.text ?? show(cell)) === "true";
      if (typed === undefined) entries.send(row, cursor.column, String(!isOn));
    } else if (typed === undefined && cell && /[\r\n]/.test(show(cell))) {
      host.notify("This text has several lines: edit it beside the grid.");
    } else setEditing({ ...cursor, target: row ?? rows.fetched(cursor.row), typed });
  };
  const wholeText = async ({ target, column }: Editing) => {
    const row = await target;
    const known = entries.at(row, column)?.text ?? (row?.cells[column] && typedForm(row.cells[column]));
    if (!row || (known !== undefined && known.length < PREVIEW_CHARACTERS)) return known ?? "";
    return typedForm(await host.call<NodeInfo>("cell", { index: row.index, count: row.count, column }));
  };
  const done = ({ target, row, column }: Editing, text: string | null, by?: Cursor) => {
    if (text !== null) entries.send(target, column, text);
    setEditing(null);
    if (!by) return;
    list.current?.focus();
    if (by.row || by.column) go({ row: row + by.row, column: column + by.column });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget || (event.altKey && !event.getModifierState("AltGraph"))) return;
    const row = moveByKey(event, cursor.row, total, list.current?.rowsInView);
    const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const types = event.key.length === 1 && (event.altKey || !(event.ctrlKey || event.metaKey));
    const refused = entries.refused.filter(
      (entry) => entry === entries.at(rows.at(cursor.row), cursor.column),
    );
    if (row !== undefined || across) go({ row: row ?? cursor.row, column: cursor.column + (across ?? 0) });
    else if (["Enter", "F2", " "].includes(event.key)) edit();
    else if (event.key === "Escape" && refused.length) entries.forget(refused);
    else if (types) edit(event.key);
    else return;
    event.preventDefault();
  };
  const unstored = entries.all.length + (editing ? 1 : 0);
  const draft = {
    label: entries.refused.length
      ? `${plural(entries.refused.length, "cell")} could not be changed`
      : "What was typed into the table is not stored yet",
    apply() {
      scroller().querySelector("input")?.blur();
      return entries.settled();
    },
    discard: () => entries.forget(entries.refused),
  };
  useDraft(host, unstored ? draft : null);

  const classOf = (column: number) =>
    `table-${columns[column]?.type.kind} ${column === nameColumn ? "table-name" : ""}`;
  const drawCell = (row: Row, at: Cursor, cell: NodeInfo) => {
    const here = at.row === cursor.row && at.column === cursor.column;
    const entry = entries.at(row, at.column);
    return (
      // biome-ignore lint/a11y/useFocusableInteractive: the grid has the focus and handles the keys
      <div
        key={at.column}
        role="gridcell"
        aria-invalid={!!entry?.error}
        style={{ gridColumn: String(at.column + 2) }}
        class={`${classOf(at.column)} ${here ? "table-cursor ob-cursor" : ""} ${cell.writable ? "" : "ob-muted"}`}
        onPointerDown={() => go(at)}
        onDblClick={() => edit()}
      >
        <span class="ob-clip">{entry?.text ?? show(cell)}</span>
      </div>
    );
  };
  const drawRow = (index: number) => {
    const row = rows.at(index);
    return (
      // biome-ignore lint/a11y/useFocusableInteractive: as above
      <div class="table-row" role="row" aria-selected={index === cursor.row} style={template}>
        <span class="table-number">{row?.index}</span>
        {row &&
          Object.entries(row.cells)
            .filter(([column]) => Number(column) < columns.length)
            .map(([column, cell]) => drawCell(row, { row: index, column: Number(column) }, cell))}
      </div>
    );
  };
  const editor = editing && (
    <div class="table-row table-editor" style={template} key={`${editing.row} ${editing.column}`}>
      <div class={classOf(editing.column)} style={{ gridColumn: String(editing.column + 2) }}>
        <CellEditor
          column={columns[editing.column] as Column}
          typed={editing.typed}
          whole={() => wholeText(editing)}
          done={(text, by) => done(editing, text, by)}
        />
      </div>
    </div>
  );
  const sortBy = (column: number) =>
    setSort(
      sort.column === column && sort.descending
        ? { column: null, descending: false }
        : { column, descending: sort.column === column },
    );
  const header = (
    <div class="table-row ob-columns" style={template}>
      <span class="table-number" />
      {columns.map(({ name, type }, column) => (
        <button
          type="button"
          key={column}
          class={classOf(column)}
          title={[type.help, type.expectation].filter(Boolean).join(": ")}
          onClick={() => sortBy(column)}
        >
          <span class="ob-clip">{name}</span>
          {sort.column === column && <Icon of={sort.descending ? ArrowDown : ArrowUp} />}
        </button>
      ))}
    </div>
  );
  return (
    <div class="ob-pane" ref={pane} onScrollCapture={(event) => event.target === scroller() && measure()}>
      <Virtual
        class="table-grid"
        role="grid"
        aria-label="Rows"
        tabIndex={0}
        onKeyDown={onKeyDown}
        count={total}
        rowHeight={ROW_HEIGHT}
        row={drawRow}
        overlay={editing ? { index: editing.row, content: editor } : undefined}
        header={header}
        headerHeight={ROW_HEIGHT + 1}
        contentWidth={NUMBER_WIDTH + edgeOf(widths.length)}
        handle={list}
      />
    </div>
  );
}
