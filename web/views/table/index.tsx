import "./style.css";
import {
  Empty,
  Failure,
  Icon,
  IconButton,
  InspectorPane,
  plural,
  preactView,
  reasonOf,
  SeverityIcon,
  Split,
  useEvent,
  usePages,
  useParam,
  useQuery,
  useRedraw,
  useRevision,
  useSettled,
} from "@oldbytes/studio";
import { Copy, Search, SearchX, Table, Trash2 } from "lucide";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Entries, type Entry } from "./entries";
import { Grid } from "./grid";
import type { Cursor, Row, Shape, Sort } from "./types";

/** Columns are fetched in steps of this many, with a step to spare on each side. */
const COLUMN_STEP = 4;

export const mount = preactView(({ host }) => {
  const revision = useRevision(host);
  const { value: shape, error } = useQuery(() => host.call<Shape>("shape"), [revision]);
  const [typed, setTyped] = useParam(host, "filter", "" as string);
  const text = useSettled(typed.trim());
  const [sort, keepSort] = useParam<Sort>(host, "sort", { column: null, descending: false });
  const [wanted, setWanted] = useState<Cursor | null>(null);
  const span = useRef({ left: 0, right: 4 * COLUMN_STEP }).current;
  const redraw = useRedraw();
  const entries = useMemo(() => new Entries(host, redraw), []);
  const setSpan = (first: number, last: number) => {
    const left = Math.max(Math.floor(first / COLUMN_STEP) - 1, 0) * COLUMN_STEP;
    const right = (Math.ceil(last / COLUMN_STEP) + 1) * COLUMN_STEP;
    if (left >= span.left && right <= span.right) return;
    Object.assign(span, { left, right });
    redraw();
  };
  const rows = usePages<Row>(
    (start, count) => host.call("rows", { start, count, text, ...sort, ...span }),
    [text, sort.column, sort.descending],
    [revision, span.left, span.right].join(),
    32,
  );
  const last = Math.max((rows.total ?? Number.POSITIVE_INFINITY) - 1, 0);
  const cursor = { row: Math.min(wanted?.row ?? 0, last), column: wanted?.column ?? 0 };
  const current = rows.at(cursor.row);

  // The cursor is the studio's selection, which the Bytes tab shares and a reload keeps.
  const selected = current?.cells[cursor.column]?.path;
  const moves = useRef(0);
  const setCursor = (next: Cursor) => {
    moves.current += 1;
    setWanted(next);
  };
  const setSort = (next: Sort) => [keepSort(next), setCursor({ ...cursor, row: 0 })];
  const goTo = async (path: string, column?: number) => {
    const before = ++moves.current;
    const found = await host.call<Cursor | null>("place", { path, text, ...sort });
    if (found && moves.current === before) setWanted({ ...found, column: column ?? found.column });
  };
  useLayoutEffect(() => void (host.selection && goTo(host.selection).catch(() => {})), []);
  useLayoutEffect(() => void (wanted && selected && host.select(selected)), [selected, !wanted]);
  useEvent(host, "select", (path) => void (path !== selected && goTo(path).catch(() => {})));
  if (error) return <Failure error={error} />;
  if (!shape) return null;

  const named = current && { index: current.index, count: current.count };
  const refusal = (entry: Entry) => (
    <div class="table-refusal" role="alert" key={`${entry.row?.index} ${entry.column}`}>
      <SeverityIcon severity="error" />
      <span class="ob-grow">
        {shape.columns[entry.column]?.name} of row {entry.row?.index} was not changed. {reasonOf(entry.error)}
      </span>
      <button type="button" class="ob-button" onClick={() => goTo(entry.row?.path ?? "", entry.column)}>
        Show
      </button>
      <button type="button" class="ob-button" onClick={() => entries.forget([entry])}>
        Discard
      </button>
    </div>
  );
  const inspector = current && (
    <InspectorPane host={host} path={current.path} title={`Row ${current.index}`} />
  );
  return (
    <Split name="row" side="right" size={300} pane={<div class="ob-pane ob-side">{inspector}</div>}>
      <div class="ob-toolbar">
        <label class="ob-search">
          <Icon of={Search} />
          <input
            class="ob-input"
            type="search"
            placeholder="Filter rows"
            aria-label="Filter rows"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <span class="ob-muted ob-grow ob-clip">
          {text && rows.total !== undefined && `${rows.total.toLocaleString("en")} of `}
          {plural(shape.count, "row")} · {plural(shape.columns.length, "column")}
        </span>
        {shape.resizable && named && (
          <>
            <IconButton
              of={Copy}
              label="Duplicate the row"
              once
              onClick={() => host.call("duplicate", named)}
            />
            <IconButton of={Trash2} label="Remove the row" once onClick={() => host.call("remove", named)} />
          </>
        )}
      </div>
      {rows.error ? (
        <Failure error={rows.error} />
      ) : rows.total === 0 ? (
        <Empty icon={text ? SearchX : Table} title={text ? "No row holds that" : "The table has no rows"} />
      ) : (
        <Grid {...{ host, shape, rows, entries, cursor, setCursor, sort, setSort, setSpan }} />
      )}
      {entries.refused.length > 0 && <div class="table-refusals">{entries.refused.map(refusal)}</div>}
    </Split>
  );
});
