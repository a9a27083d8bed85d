import "./style.css";
import {
  Empty,
  Failure,
  Icon,
  moveByKey,
  preactView,
  Split,
  useEvent,
  usePages,
  useQuery,
  useRevision,
  useSettled,
  Virtual,
  type VirtualHandle,
} from "@oldbytes/studio";
import { Check, Languages, Search, SearchX } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { Editor, type Row } from "./editor";

const STATUSES = { all: "All", todo: "To do", done: "Translated" };
const ROW_HEIGHT = 42;

const allDrafts = new Map<string, Map<string, string>>();

/** Texts that were refused, by id. They wait to be corrected, even while another asset is open. */
function draftsOf(asset: string): Map<string, string> {
  const drafts = allDrafts.get(asset) ?? new Map<string, string>();
  allDrafts.set(asset, drafts);
  return drafts;
}

// They are the only work that the server does not hold.
addEventListener("beforeunload", (event) => {
  if ([...allDrafts.values()].some((drafts) => drafts.size)) event.preventDefault();
});

const HEADER = (
  <div class="ob-row ob-columns translation-row">
    <span>Message</span>
    <span>Source</span>
    <span>Translation</span>
  </div>
);

export const mount = preactView(({ host }) => {
  const revision = useRevision(host);
  const [typed, setTyped] = useState("");
  const text = useSettled(typed.trim());
  const [status, setStatus] = useState("all");
  const [group, setGroup] = useState("");
  const [wanted, setCursor] = useState(0);
  const list = useRef<VirtualHandle>(null);
  const search = useRef<HTMLInputElement>(null);
  const drafts = draftsOf(host.asset.name);
  const rows = usePages<Row>(
    (start, count) => host.call("rows", { start, count, text, status, group }),
    [text, status, group],
    revision,
    32,
  );
  const groups = useQuery(() => host.call<string[]>("groups"), []).value ?? [];
  const progress = useQuery(
    () => host.call<{ done: number; total: number }>("progress"),
    [revision, rows.total, rows.growing],
  ).value;
  const total = rows.total ?? 0;
  const cursor = Math.max(Math.min(wanted, total - 1), 0);

  const go = (index: number) => {
    setCursor(Math.max(index, 0));
    list.current?.reveal(Math.max(index, 0));
  };
  const showMessage = async (id: unknown) => {
    const place =
      typeof id === "string" && (await host.call<{ group: string; row: number } | null>("place", { id }));
    if (!place) return;
    setTyped("");
    setStatus("all");
    setGroup(place.group);
    go(place.row);
  };
  useEvent(host, "params", ({ message }) => showMessage(message));
  useEffect(() => {
    void showMessage(host.params.message);
    return host.command({ title: "Search the messages", keys: "Mod+F", run: () => search.current?.select() });
  }, []);
  const focusEditor = () => document.getElementById("translation")?.focus();
  const onKeyDown = (event: KeyboardEvent) => {
    const next = moveByKey(event, cursor, total, list.current?.rowsInView);
    if (next !== undefined) go(next);
    else if (event.key === "Enter") {
      event.preventDefault();
      focusEditor();
    }
  };
  const drawRow = (index: number) => {
    const row = rows.at(index);
    if (!row) return <div class="ob-row st-pending" />;
    const draft = drafts.get(row.id);
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the list has the focus and handles the keys
      <div
        class={`ob-row translation-row ${index === cursor ? "ob-cursor" : ""}`}
        role="option"
        tabIndex={-1}
        aria-selected={index === cursor}
        onClick={() => [go(index), focusEditor()]}
      >
        <span>
          <span class="ob-clip ob-mono ob-muted" title={row.id}>
            {row.id}
          </span>
          <strong class="ob-clip">{row.speaker}</strong>
        </span>
        <p>{row.source}</p>
        <p class={draft === undefined ? "" : "ob-error"}>{draft ?? row.translation}</p>
        {row.translation && draft === undefined && <Icon of={Check} />}
      </div>
    );
  };

  const current = useLast(rows.at(cursor), total > 0);
  const editor = current && (
    <Editor host={host} row={current} drafts={drafts} step={(by) => go(Math.min(cursor + by, total - 1))} />
  );
  const isFiltered = text || group || status !== "all";
  return (
    <Split name="translation editor" side="bottom" size={240} pane={editor}>
      <div class="ob-toolbar">
        <label class="ob-search translation-search">
          <Icon of={Search} />
          <input
            class="ob-input"
            type="search"
            ref={search}
            placeholder="Search text, speakers and ids"
            aria-label="Search messages"
            value={typed}
            onInput={(event) => [setTyped(event.currentTarget.value), go(0)]}
          />
        </label>
        <select
          class="ob-input"
          aria-label="Scene"
          value={group}
          onChange={(event) => [setGroup(event.currentTarget.value), go(0)]}
        >
          <option value="">All scenes</option>
          {groups.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <div class="ob-segments">
          {Object.entries(STATUSES).map(([name, title]) => (
            <button
              type="button"
              key={name}
              aria-pressed={name === status}
              onClick={() => [setStatus(name), go(0)]}
            >
              {title}
            </button>
          ))}
        </div>
        <span class="ob-grow" />
        {progress && (
          <>
            <span class="ob-muted">
              {progress.done.toLocaleString("en")} of {progress.total.toLocaleString("en")}
              {rows.growing ? "…" : ""} translated
            </span>
            <progress class="translation-progress" value={progress.done} max={progress.total || 1} />
          </>
        )}
      </div>
      {rows.error ? (
        <Failure error={rows.error} />
      ) : rows.total === 0 ? (
        <Empty
          icon={isFiltered ? SearchX : Languages}
          title={rows.growing ? "Reading…" : isFiltered ? "No message fits" : "It has no messages"}
        />
      ) : (
        <Virtual
          role="listbox"
          aria-label="Messages"
          tabIndex={0}
          onKeyDown={onKeyDown}
          count={total}
          rowHeight={ROW_HEIGHT}
          row={drawRow}
          header={HEADER}
          headerHeight={24}
          handle={list}
        />
      )}
    </Split>
  );
});

/** `value`, or while that is on its way the one before, so that the editor keeps the focus. */
function useLast<T>(value: T | undefined, expected: boolean): T | undefined {
  const last = useRef(value);
  if (value !== undefined || !expected) last.current = value;
  return last.current;
}
