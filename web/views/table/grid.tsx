import {
  bytesInWords,
  type Host,
  Icon,
  moveByKey,
  type NodeInfo,
  plural,
  reasonOf,
  spell,
  type TypeInfo,
  type usePages,
  useSize,
  Virtual,
  type VirtualHandle,
} from "@oldbytes/studio";
import { ArrowDown, ArrowUp } from "lucide";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

export interface Column {
  name: string;
  type: TypeInfo;
  length: number;
}

export interface Row {
  index: number;
  path: string;
  /** The column of the first cell. */
  left: number;
  cells: NodeInfo[];
}

export interface Sort {
  column: number | null;
  descending: boolean;
}

type Cursor = { row: number; column: number };

interface GridProps {
  host: Host;
  columns: Column[];
  rows: ReturnType<typeof usePages<Row>>;
  cursor: Cursor;
  setCursor(cursor: Cursor): void;
  sort: Sort;
  setSort(sort: Sort): void;
  /** Says which columns are in view. */
  setSpan(left: number, right: number): void;
}

/** A cell that is being typed into. Without `typed`, it starts with the whole value. */
interface Editing {
  cell: NodeInfo;
  typed?: string;
}

const NUMBER_WIDTH = 52;
const ROW_HEIGHT = 25;

function show({ type, value, count, size, label, error }: NodeInfo): string {
  if (error) return "unreadable";
  if (type.kind === "record" || type.kind === "list")
    return label ?? plural(count, type.kind === "list" ? "item" : "field");
  if (type.kind === "bytes" && (size ?? 0) > 8) return bytesInWords(size ?? 0);
  if (type.kind === "enum" && label) return label;
  return label ? `${spell(value)} · ${label}` : spell(value);
}

function isEditable({ writable, type, size }: NodeInfo): boolean {
  return writable && type.kind !== "record" && type.kind !== "list" && (size ?? 0) <= 8;
}

/** A fixed place under an element, where the grid's edges cannot cut it off. */
function below(element: HTMLElement | null) {
  const box = element?.getBoundingClientRect();
  return box && { left: `${box.left}px`, top: `${box.bottom + 4}px` };
}

/** `done` is told how far the cursor should go on, in rows and columns. */
function CellEditor({
  host,
  cell,
  typed,
  column,
  done,
}: Editing & { host: Host; column: Column; done(by?: Cursor): void }) {
  const input = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<unknown>();
  const original = useRef(show({ ...cell, label: cell.type.kind === "enum" ? cell.label : null }));
  const ended = useRef(false);
  useLayoutEffect(() => {
    const box = input.current as HTMLInputElement;
    box.value = typed ?? original.current;
    box.focus();
    if (typed !== undefined) return;
    box.select();
    // A grid's cell has only the start of a long text.
    if (cell.type.kind === "text" && box.value.length >= 200) {
      void host.get<string>(cell.path).then((whole) => {
        box.value = whole;
        original.current = box.value;
      });
    }
  }, []);
  const end = (by?: Cursor) => {
    ended.current = true;
    done(by);
  };
  const send = async (by?: Cursor) => {
    const text = input.current?.value ?? "";
    try {
      if (text !== original.current) await host.set(cell.path, text);
      end(by);
    } catch (refused) {
      setError(refused);
      if (by) return;
      host.notify(`${column.name} was not changed. ${reasonOf(refused)}`, "error");
      end();
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const sign = event.shiftKey ? -1 : 1;
    if (event.isComposing) return;
    if (event.key === "Enter") void send({ row: sign, column: 0 });
    else if (event.key === "Tab") void send({ row: 0, column: sign });
    else if (event.key === "Escape") end({ row: 0, column: 0 });
    else return;
    event.preventDefault();
  };
  return (
    <>
      <input
        type="text"
        ref={input}
        class="ob-input"
        aria-label={column.name}
        aria-invalid={!!error}
        list="table-choices"
        spellcheck={false}
        onKeyDown={onKeyDown}
        onBlur={() => ended.current || send()}
      />
      <datalist id="table-choices">
        {column.type.choices.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {!!error && (
        <p role="alert" style={below(input.current)}>
          {reasonOf(error)}
        </p>
      )}
    </>
  );
}

export function Grid({ host, columns, rows, cursor, setCursor, sort, setSort, setSpan }: GridProps) {
  const list = useRef<VirtualHandle>(null);
  const pane = useRef<HTMLDivElement>(null);
  const [editing, setEditing] = useState<Editing | null>(null);
  // Measured once, so that columns do not move under an edit.
  const widths = useMemo(
    () =>
      columns.map(({ name, length }) => Math.min(Math.max(name.length * 8 + 30, length * 8.5 + 22, 56), 320)),
    [columns.map(({ name }) => name).join()],
  );
  const template = { gridTemplateColumns: `${[NUMBER_WIDTH, ...widths].join("px ")}px` };
  const total = rows.total ?? 0;
  const cellAt = ({ row, column }: Cursor) => rows.at(row)?.cells[column - (rows.at(row)?.left ?? 0)];
  const cell = cellAt(cursor);
  const edgeOf = (column: number) => widths.slice(0, column).reduce((sum, width) => sum + width, 0);
  const scroller = () => pane.current?.firstElementChild as HTMLElement;
  const measure = () => {
    const { scrollLeft, clientWidth } = scroller();
    const before = (x: number) => widths.filter((_, column) => edgeOf(column) < x).length;
    setSpan(before(scrollLeft) - 1, before(scrollLeft + clientWidth));
  };
  useLayoutEffect(measure, [widths, useSize(pane).width]);

  const go = ({ row, column }: Cursor) => {
    const next = {
      row: Math.max(0, Math.min(row, total - 1)),
      column: Math.max(0, Math.min(column, columns.length - 1)),
    };
    setCursor(next);
    list.current?.reveal(next.row);
    const path = cellAt(next)?.path;
    if (path !== undefined) host.select(path);
  };
  useLayoutEffect(() => {
    const { scrollLeft, clientWidth } = scroller();
    const least = edgeOf(cursor.column + 1) + NUMBER_WIDTH - clientWidth;
    scroller().scrollLeft = Math.min(Math.max(scrollLeft, least), edgeOf(cursor.column));
  }, [cursor.column]);
  const edit = (typed?: string) => {
    if (cell?.type.kind === "bool" && cell.writable) void host.set(cell.path, !cell.value);
    else if (cell && isEditable(cell)) setEditing({ cell, typed });
  };
  const done = (by?: Cursor) => {
    setEditing(null);
    if (!by) return;
    list.current?.focus();
    go({ row: cursor.row + by.row, column: cursor.column + by.column });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget || event.altKey) return;
    const row = moveByKey(event, cursor.row, total, list.current?.rowsInView);
    const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const types = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
    if (row !== undefined || across) go({ row: row ?? cursor.row, column: cursor.column + (across ?? 0) });
    else if (["Enter", "F2", " "].includes(event.key)) edit();
    else if (types && cell?.type.kind !== "bool") edit(event.key);
    else return;
    event.preventDefault();
  };

  const drawRow = (index: number) => {
    const row = rows.at(index);
    return (
      // biome-ignore lint/a11y/useFocusableInteractive: the grid has the focus and handles the keys
      <div class="table-row" role="row" aria-selected={index === cursor.row} style={template}>
        <span class="table-number">{row?.index}</span>
        {row?.cells.slice(0, columns.length - row.left).map((each, offset) => {
          const column = row.left + offset;
          const here = index === cursor.row && column === cursor.column;
          const isEdited = editing?.cell.path === each.path;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive: as above
            <div
              key={column}
              role="gridcell"
              style={{ gridColumn: String(column + 2) }}
              class={`table-${each.type.kind} ${here ? "table-cursor ob-cursor" : ""} ${each.writable ? "" : "ob-muted"}`}
              onPointerDown={() => isEdited || go({ row: index, column })}
              onDblClick={() => isEdited || edit()}
            >
              {isEdited ? (
                <CellEditor host={host} {...editing} column={columns[column] as Column} done={done} />
              ) : (
                <span class="ob-clip">{show(each)}</span>
              )}
            </div>
          );
        })}
      </div>
    );
  };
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
          class={`table-${type.kind}`}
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
    <div class="ob-pane" ref={pane} onScrollCapture={measure}>
      <Virtual
        class="table-grid"
        role="grid"
        aria-label="Rows"
        tabIndex={0}
        onKeyDown={onKeyDown}
        count={total}
        rowHeight={ROW_HEIGHT}
        row={drawRow}
        header={header}
        headerHeight={ROW_HEIGHT + 1}
        contentWidth={NUMBER_WIDTH + edgeOf(widths.length)}
        handle={list}
      />
    </div>
  );
}
