import {
  Empty,
  Failure,
  Icon,
  moveByKey,
  SeverityIcon,
  Split,
  useCommands,
  usePages,
  useSettled,
  Virtual,
  type VirtualHandle,
} from "@oldbytes/studio";
import { Check, Languages, Search, SearchX } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { Editor } from "./editor";
import type { Drafts, PageProps, Row, State } from "./model";
import { Starting } from "./starting";

const SHOWN = { all: "All", todo: "To do", done: "Translated", problems: "With problems" };
const ROW_HEIGHT = 42;

const HEADER = (
  <div class="ob-row ob-columns translation-row">
    <span>Message</span>
    <span>Source</span>
    <span>Translation</span>
  </div>
);

interface MessagesProps extends PageProps<State> {
  /** A new object each time that a message is asked for. */
  wanted: { id: unknown };
  revision: string;
}

export function Messages({ wanted, revision, ...props }: MessagesProps) {
  const { host, state } = props;
  const [typed, setTyped] = useState("");
  const text = useSettled(typed.trim());
  const [shown, setShown] = useState("all");
  const [status, setStatus] = useState("");
  const [group, setGroup] = useState(state.group);
  const [chosen, setCursor] = useState(0);
  const [isOffering, setOffering] = useState(false);
  const list = useRef<VirtualHandle>(null);
  const search = useRef<HTMLInputElement>(null);
  const [drafts] = useState<Drafts>(() => new Map());
  const rows = usePages<Row>(
    (start, count) => host.call("rows", { start, count, text, shown, status, group }),
    [text, shown, status, group],
    revision,
    32,
  );
  const total = rows.total ?? 0;
  const cursor = Math.max(Math.min(chosen, total - 1), 0);

  const go = (index: number) => {
    setCursor(Math.max(index, 0));
    list.current?.reveal(Math.max(index, 0));
  };
  const reveal = async (id: unknown) => {
    const place =
      typeof id === "string" &&
      (await host.call<{ group: string; row: number; index: number } | null>("place", { id }));
    if (!place) return;
    setTyped("");
    setShown("all");
    setStatus("");
    setGroup(group && place.group);
    go(group ? place.row : place.index);
  };
  useEffect(() => void reveal(wanted.id), [wanted]);
  useCommands(host, [{ title: "Search the messages", keys: "Mod+F", run: () => search.current?.select() }]);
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
          <span class="ob-clip">
            <strong>{row.speaker}</strong> {row.status && <span class="ob-badge">{row.status}</span>}{" "}
            {row.notes && (
              <span class="ob-badge" title={row.notes}>
                note
              </span>
            )}
          </span>
        </span>
        <p>{row.source}</p>
        <p class={draft === undefined ? "" : "ob-warning"}>{draft?.text ?? row.translation}</p>
        {row.severity ? <SeverityIcon severity={row.severity} /> : row.done && <Icon of={Check} />}
      </div>
    );
  };

  const current = useLast(rows.at(cursor), total > 0);
  const editor = current && (
    <Editor
      {...props}
      row={current}
      drafts={drafts}
      revision={revision}
      offerProject={() => setOffering(true)}
      step={(by) => go(Math.min(cursor + by, total - 1))}
    />
  );
  const isFiltered = text || group || status || shown !== "all";
  return (
    <Split name="translation editor" side="bottom" size={280} pane={editor}>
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
          {state.groups.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <div class="ob-segments">
          {Object.entries(SHOWN).map(([name, title]) => (
            <button
              type="button"
              key={name}
              aria-pressed={name === shown}
              disabled={name === "problems" && !state.project}
              onClick={async () => {
                if (name === "problems") await host.call("check");
                setShown(name);
                go(0);
              }}
            >
              {title}
            </button>
          ))}
        </div>
        {state.project !== null && state.statuses.length > 0 && (
          <select
            class="ob-input"
            aria-label="With the status"
            value={status}
            onChange={(event) => [setStatus(event.currentTarget.value), go(0)]}
          >
            <option value="">Any status</option>
            {state.statuses.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        <span class="ob-grow" />
        {rows.growing && <span class="ob-muted">Reading…</span>}
        {state.project === null && (
          <button type="button" class="ob-button" onClick={() => setOffering(true)}>
            <Icon of={Languages} /> Start translating
          </button>
        )}
      </div>
      {state.project === null && (isOffering || state.offers.length > 0) && (
        <Starting {...props} state={state} drafts={drafts} close={() => setOffering(false)} />
      )}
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
}

/** `value`, or while that is on its way the one before, so that the editor keeps the focus. */
function useLast<T>(value: T | undefined, expected: boolean): T | undefined {
  const last = useRef(value);
  if (value !== undefined || !expected) last.current = value;
  return last.current;
}
