import { File } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Empty, Failure, hex, usePages, useQuery, useSize, Virtual, type VirtualHandle } from "../kit";
import { edit, request, revision } from "../server/connection";
import { nameOf } from "../server/documents";
import type { OpenAsset, PlacedNode } from "../server/types";
import { notify } from "../services/notices";
import { open, route } from "../services/route";
import { type Cell, loadRows } from "./dump";
import { tintOf } from "./fields";
import { HexStatus, HexTools } from "./hex-bars";
import type { Selection } from "./selection";

const ROW_HEIGHT = 20;
const PAGE_BYTES = 512;
const MOST_COPIED = 64 << 10;

/** The cursor, and the other end of its range. */
interface Cursor {
  at: number;
  from: number;
  /** A first hex digit that waits for its second. */
  digit?: string;
  /** The text that was typed since the cursor was put down. Only the server knows its size in bytes. */
  run?: { offset: number; text: string };
}

/** A field of the decoded stream that the selection is in. It stays the same while the stream does. */
function useAnchor(node: PlacedNode | undefined): { anchor: string | null; stream: string | null } {
  const kept = useRef<{ anchor: string | null; stream: string | null; owner?: string }>({
    anchor: null,
    stream: null,
  });
  const stream = node?.locations[0]?.stream ?? null;
  if (node && (stream !== kept.current.stream || node.streamOwner !== kept.current.owner)) {
    kept.current = { anchor: stream === null ? null : node.path, stream, owner: node.streamOwner };
  }
  return kept.current;
}

interface HexProps {
  asset: OpenAsset;
  node: PlacedNode | undefined;
  onSelect(selection: Selection | undefined): void;
}

export function Hex({ asset, node, onSelect }: HexProps) {
  const named = nameOf(asset);
  const pane = useRef<HTMLDivElement>(null);
  const room = useSize(pane).width;
  const width = room >= 1080 ? 32 : room >= 580 || !room ? 16 : 8;
  /** The field that was last selected from here, which the cursor need not go to. */
  const picked = useRef<string | null>(null);
  /** The parameters that were last put into the address from here, likewise. */
  const told = useRef<unknown>(null);
  const decoded = useAnchor(node);
  const [asStored, setAsStored] = useState(false);
  useLayoutEffect(() => void (node?.path !== picked.current && setAsStored(false)), [node?.path]);
  const { anchor, stream } = asStored ? { anchor: null, stream: null } : decoded;
  const { value: encodings = [] } = useQuery(() => request<string[]>("encodings", { asset: named }), []);
  const [chosenEncoding, setEncoding] = useState<string>();
  const encoding = chosenEncoding ?? encodings[0] ?? "ascii";
  const latestEncoding = useRef(encoding);
  latestEncoding.current = encoding;
  const load = (start: number, count: number) =>
    loadRows(named, anchor, latestEncoding.current, width, start, count);
  const rows = usePages(load, [anchor, width], `${revision.value} ${encoding}`, PAGE_BYTES / width);
  const [isInText, setInText] = useState(false);
  const moves = useRef(0);
  const list = useRef<VirtualHandle>(null);
  const [cursor, setCursor] = useState<Cursor | null>(null);
  const size = anchor === null ? asset.size : (rows.at(0)?.size ?? 0);
  const places = node?.path ? node.locations.filter((place) => place.stream === stream) : [];
  const cellAt = (offset: number) => rows.at(Math.floor(offset / width))?.cells[offset % width];

  /** Move the cursor and select the field under it. With `cycle`, the next of those that share the byte. */
  const moveTo = async (offset: number, from = offset, cycle = false) => {
    setCursor({ at: offset, from });
    list.current?.reveal(Math.floor(offset / width));
    const move = ++moves.current;
    if (from !== offset) return;
    const spans = (await rows.fetched(Math.floor(offset / width)))?.cells[offset % width]?.spans ?? [];
    if (move !== moves.current || !pane.current) return;
    const now = spans.findIndex((span) => span.path === route.value.path);
    const path =
      spans[cycle || now < 0 ? (now + 1) % spans.length : now]?.path ??
      (decoded.anchor === null ? "" : route.value.path);
    picked.current = path;
    open({ path, params: anchor === null ? { offset } : {} });
    told.current = route.value.params;
  };
  useLayoutEffect(() => {
    const start = places[0]?.start;
    // With an offset in the address, it is the field that follows the cursor.
    if (node?.path === picked.current || node?.path !== route.value.path || "offset" in route.value.params)
      return;
    picked.current = null;
    if (start === undefined) return;
    setCursor({ at: start, from: start });
    list.current?.reveal(Math.min(Math.floor(start / width), (rows.total ?? Number.POSITIVE_INFINITY) - 1));
  }, [node?.path, rows, rows.total === undefined]);
  const { params } = route.value;
  useLayoutEffect(
    () =>
      void (
        params !== told.current &&
        typeof params.offset === "number" &&
        !("size" in params) &&
        moveTo(Math.min(params.offset, size - 1))
      ),
    [params],
  );
  // A range in the address is of the stored bytes, which may not be showing yet.
  useLayoutEffect(() => {
    const { offset, size: length } = params;
    if (typeof offset !== "number" || typeof length !== "number" || anchor !== null || offset >= size) return;
    setCursor({ at: offset, from: Math.min(offset + length, size) - 1 });
    list.current?.reveal(Math.floor(offset / width));
  }, [params, anchor, rows.total === undefined]);

  const put = (at: number, run?: Cursor["run"]) => {
    const last = Math.min(at, size - 1);
    setCursor({ at: last, from: last, run });
    list.current?.reveal(Math.floor(last / width));
  };
  const typeDigit = (digit: string, { at, digit: first }: Cursor) => {
    if (first === undefined) return setCursor({ at, from: at, digit });
    void edit("overwrite", {
      asset: named,
      offset: at,
      data: Uint8Array.of(Number.parseInt(first + digit, 16)),
    });
    put(at + 1);
  };
  const typeText = async (text: string, { at, run: before = { offset: at, text: "" } }: Cursor) => {
    const run = { offset: before.offset, text: before.text + text };
    const args = { asset: named, offset: run.offset, before: before.text, text, encoding };
    const settle = (next: Cursor) => setCursor((now) => (now?.run === run ? next : now));
    put(at + 1, run);
    try {
      const end = Math.min(await edit<number>("type_text", args), size - 1);
      settle({ at: end, from: end, run });
    } catch (refused) {
      settle({ at, from: at, run: before.text ? before : undefined });
      throw refused;
    }
  };
  const type = (key: string, now: Cursor) => {
    if (anchor !== null) notify("Decoded bytes are changed through their fields, in the inspector.");
    else if (isInText) void typeText(key, now);
    else typeDigit(key, now);
  };
  const copy = async ({ at, from }: Cursor) => {
    const [offset, length] = [Math.min(at, from), Math.min(Math.abs(at - from) + 1, MOST_COPIED)];
    const { bytes } = await request<{ bytes: string }>("hex", { asset: named, anchor, offset, size: length });
    await navigator.clipboard.writeText(bytes.toUpperCase().replace(/..(?=.)/g, "$& "));
    notify(`Copied ${length.toLocaleString("en")} bytes as hex digits.`);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const now = cursor ?? { at: 0, from: 0 };
    const modified = event.ctrlKey || event.metaKey;
    const to = offsetByKey(event.key, modified, now.at, width, (list.current?.rowsInView ?? 1) * width);
    const isPlain = !(modified || event.altKey) || event.getModifierState("AltGraph");
    if (isPlain && (isInText ? /^.$/u : /^[0-9a-f]$/i).test(event.key)) type(event.key, now);
    else if (event.altKey) return;
    else if (event.key === "Tab" && cursor && event.shiftKey === isInText) setInText(!isInText);
    else if (to !== undefined)
      void moveTo(Math.max(0, Math.min(to, size - 1)), event.shiftKey ? now.from : undefined);
    else if (modified && event.key === "c") void copy(now);
    else if (event.key === "Escape") setCursor({ at: now.at, from: now.at });
    else return;
    event.preventDefault();
  };
  const onPointer = (event: PointerEvent) => {
    const offset = Number((event.target as HTMLElement).dataset.offset);
    if (Number.isNaN(offset) || event.buttons !== 1) return;
    if (event.type === "pointerdown") setInText(!!(event.target as Element).closest(".st-hex-text"));
    if (event.type === "pointerdown" && !event.shiftKey) void moveTo(offset, offset, offset === cursor?.at);
    else if (cursor && offset !== cursor.at) void moveTo(offset, cursor.from);
  };
  const find = async (typed: string) => {
    type Found = { offset: number; size: number; how: string };
    const start = cursor ? Math.min(cursor.at, cursor.from) + 1 : 0;
    const found = await request<Found | null>("find", { asset: named, anchor, typed, encoding, start });
    if (!found) return notify(`${typed} was not found.`);
    notify(`Found at 0x${hex(found.offset)}${found.how && `, as ${found.how}`}.`);
    void moveTo(found.offset);
    setCursor({ at: found.offset, from: found.offset + found.size - 1 });
  };

  const [low, high] = cursor ? [Math.min(cursor.at, cursor.from), Math.max(cursor.at, cursor.from)] : [0, -1];
  useLayoutEffect(
    () => onSelect(cursor ? { offset: low, size: high - low + 1, anchor, encoding } : undefined),
    [low, high, anchor, encoding],
  );
  // A gap may be the whole file, and would hide where the cursor is.
  const marked = node?.type.kind === "gap" && node.path === picked.current ? [] : places;
  const classOf = (cell: Cell, offset: number) => {
    const [span] = cell.spans;
    const chosen =
      high > low ? offset >= low && offset <= high : marked.some((p) => offset >= p.start && offset < p.stop);
    return [
      (span || cell.gap) && tintOf(span?.position ?? 0, cell.gap),
      span?.start === offset && "st-first",
      span?.stop === offset + 1 && "st-last",
      !cell.byte && "st-zero",
      chosen && "st-chosen",
      offset === cursor?.at && "st-caret",
    ]
      .filter(Boolean)
      .join(" ");
  };
  const drawRow = (index: number) => {
    const row = rows.at(index);
    const cells = (spell: (cell: Cell, offset: number) => string) =>
      row?.cells.map((cell, column) => {
        const offset = index * width + column;
        const title = cell.spans.map((span) => span.path).join(", ");
        return (
          <span key={column} class={classOf(cell, offset)} data-offset={offset} title={title}>
            {spell(cell, offset)}
          </span>
        );
      });
    return (
      <div class="st-hex-row">
        <span class="st-hex-offset">{hex(index * width, 8)}</span>
        <span class="st-hex-digits">
          {cells((cell, offset) =>
            offset === cursor?.at && cursor.digit ? `${cursor.digit.toUpperCase()}_` : hex(cell.byte, 2),
          )}
        </span>
        <span class="st-hex-text">{cells(({ text }) => text)}</span>
      </div>
    );
  };

  const underCursor = cursor
    ? [0, 1, 2, 3].flatMap((more) => (low + more < size && cellAt(low + more)) || [])
    : [];
  return (
    <div class={`ob-pane st-hex st-hex-${width} ${isInText ? "st-in-text" : "st-in-digits"}`} ref={pane}>
      <HexTools
        stream={decoded.stream}
        asStored={asStored}
        setAsStored={(stored) => [setAsStored(stored), setCursor(null)]}
        size={size}
        {...{ find, encodings, encoding, setEncoding }}
        go={(offset) => [moveTo(offset), list.current?.focus()]}
      />
      {rows.error ? (
        <Failure error={rows.error} />
      ) : rows.total === 0 ? (
        <Empty icon={File} title="It is empty" />
      ) : (
        <Virtual
          role="application"
          aria-label="Hex view"
          tabIndex={0}
          onKeyDown={onKeyDown}
          onPointerDown={onPointer}
          onPointerMove={onPointer}
          count={rows.total ?? 0}
          rowHeight={ROW_HEIGHT}
          row={drawRow}
          header={<Ruler width={width} />}
          headerHeight={ROW_HEIGHT + 4}
          handle={list}
        />
      )}
      <HexStatus
        offset={cursor && low}
        length={high - low + 1}
        bytes={underCursor.map((cell) => cell.byte)}
      />
    </div>
  );
}

function offsetByKey(
  key: string,
  modified: boolean,
  at: number,
  width: number,
  page: number,
): number | undefined {
  const rowStart = at - (at % width);
  const targets: Record<string, number> = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: at < width ? at : at - width,
    ArrowDown: at + width,
    PageUp: at - page,
    PageDown: at + page,
    Home: modified ? 0 : rowStart,
    End: modified ? Number.POSITIVE_INFINITY : rowStart + width - 1,
  };
  return targets[key];
}

function Ruler({ width }: { width: number }) {
  return (
    <div class="st-hex-row st-hex-ruler" aria-hidden="true">
      <span class="st-hex-offset" />
      <span class="st-hex-digits">
        {Array.from({ length: width }, (_, column) => (
          <span key={column}>{hex(column, 2)}</span>
        ))}
      </span>
    </div>
  );
}
