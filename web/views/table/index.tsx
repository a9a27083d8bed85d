import "./style.css";
import {
  Empty,
  Failure,
  Icon,
  IconButton,
  InspectorPane,
  plural,
  preactView,
  Split,
  usePages,
  useQuery,
  useRevision,
  useSettled,
} from "@oldbytes/studio";
import { Copy, Search, SearchX, Table, Trash2 } from "lucide";
import { useRef, useState } from "preact/hooks";
import { type Column, Grid, type Row, type Sort } from "./grid";

interface Shape {
  path: string;
  count: number;
  resizable: boolean;
  columns: Column[];
}

/** Columns are fetched in steps of this many, with a step to spare on each side. */
const COLUMN_STEP = 4;

export const mount = preactView(({ host }) => {
  const revision = useRevision(host);
  const { value: shape, error } = useQuery(() => host.call<Shape>("shape"), [revision]);
  const [typed, setTyped] = useState("");
  const text = useSettled(typed.trim());
  const [sort, setSort] = useState<Sort>({ column: null, descending: false });
  const [wanted, setCursor] = useState({ row: 0, column: 0 });
  const span = useRef({ left: 0, right: 4 * COLUMN_STEP }).current;
  const [, redraw] = useState({});
  const setSpan = (first: number, last: number) => {
    const left = Math.max(Math.floor(first / COLUMN_STEP) - 1, 0) * COLUMN_STEP;
    const right = (Math.ceil(last / COLUMN_STEP) + 1) * COLUMN_STEP;
    if (left >= span.left && right <= span.right) return;
    redraw({ ...Object.assign(span, { left, right }) });
  };
  const rows = usePages<Row>(
    (start, count) => host.call("rows", { start, count, text, ...sort, ...span }),
    [text, sort],
    [revision, span.left, span.right].join(),
    32,
  );
  if (error) return <Failure error={error} />;
  if (!shape) return null;

  const cursor = { ...wanted, row: Math.max(Math.min(wanted.row, (rows.total ?? 1) - 1), 0) };
  const current = rows.at(cursor.row);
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
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <span class="ob-muted ob-grow ob-clip">
          {text && rows.total !== undefined && `${rows.total.toLocaleString("en")} of `}
          {plural(shape.count, "row")} · {plural(shape.columns.length, "column")}
        </span>
        {shape.resizable && current && (
          <>
            <IconButton
              of={Copy}
              label="Duplicate the row"
              onClick={() => host.call("duplicate", { index: current.index })}
            />
            <IconButton
              of={Trash2}
              label="Remove the row"
              onClick={() => host.remove(shape.path, current.index)}
            />
          </>
        )}
      </div>
      {rows.error ? (
        <Failure error={rows.error} />
      ) : rows.total === 0 ? (
        <Empty icon={text ? SearchX : Table} title={text ? "No row holds that" : "The table has no rows"} />
      ) : (
        <Grid {...{ host, rows, cursor, setCursor, sort, setSort, setSpan }} columns={shape.columns} />
      )}
    </Split>
  );
});
