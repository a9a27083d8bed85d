import { effect, signal } from "@preact/signals";
import { CircleCheck, Hourglass, Search } from "lucide";
import { useRef, useState } from "preact/hooks";
import {
  Empty,
  Icon,
  moveByKey,
  plural,
  reasonOf,
  type Severity,
  SeverityIcon,
  usePages,
  useSettled,
  Virtual,
  type VirtualHandle,
} from "../kit";
import { listen, request, revision } from "../server/connection";
import type { CheckStatus, PlacedProblem } from "../server/types";
import { panel, showCause } from "../services/actions";

export const SEVERITIES: Severity[] = ["error", "warning", "note"];
export const checked = signal<CheckStatus>({ version: 0, running: true, counts: {}, skipped: 0 });

export async function check(everything = false): Promise<void> {
  const status = await request<CheckStatus>("check", { everything });
  if (status.version > checked.value.version) checked.value = status;
}

/** Check again whenever the editing pauses; sooner if the list is on show. */
export function keepChecking(): void {
  listen((news) => {
    if (news.event === "check") checked.value = news.status;
  });
  effect(() => {
    void revision.value;
    const timer = setTimeout(() => check().catch(() => {}), panel.value === "problems" ? 150 : 1500);
    return () => clearTimeout(timer);
  });
}

export function Problems() {
  const { version, running, counts, skipped } = checked.value;
  const [severities, setSeverities] = useState(SEVERITIES);
  const [typed, setTyped] = useState("");
  const text = useSettled(typed);
  const [cursor, setCursor] = useState(-1);
  const list = useRef<VirtualHandle>(null);
  const pages = usePages<PlacedProblem>(
    (start, count) => request("problems", { start, count, severities, text }),
    [severities, text],
    version,
  );
  const toggle = (severity: Severity) =>
    setSeverities(SEVERITIES.filter((other) => severities.includes(other) !== (other === severity)));
  const go = async (index: number) => {
    setCursor(index);
    list.current?.reveal(index);
    const problem = await pages.fetched(index);
    if (problem) await showCause(problem);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const index = event.key === "Enter" ? cursor : moveByKey(event, cursor, pages.total ?? 0);
    if (index !== undefined) void go(index);
  };
  const row = (index: number) => {
    const problem = pages.at(index);
    if (!problem) return <div class="ob-row st-pending" />;
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the list has the focus and handles the keys
      <div
        class="ob-row"
        role="option"
        tabIndex={-1}
        aria-selected={index === cursor}
        onClick={() => go(index)}
      >
        <SeverityIcon severity={problem.severity} />
        <span class="ob-clip st-name" title={problem.message}>
          {reasonOf(problem.message)}
        </span>
        <span class="ob-badge">{problem.code}</span>
        <span class="st-aside ob-clip ob-mono st-place" title={problem.place}>
          {problem.place}
        </span>
      </div>
    );
  };
  const chosen = cursor < 0 ? undefined : pages.at(cursor);
  const any = SEVERITIES.some((severity) => counts[severity]);
  return (
    <div class="ob-pane">
      <div class="ob-toolbar">
        {SEVERITIES.map((severity) => (
          <button
            type="button"
            class="ob-button ob-quiet"
            key={severity}
            aria-pressed={severities.includes(severity)}
            onClick={() => toggle(severity)}
          >
            <SeverityIcon severity={severity} /> {plural(counts[severity] ?? 0, severity)}
          </button>
        ))}
        <label class="ob-search">
          <Icon of={Search} />
          <input
            class="ob-input"
            type="search"
            placeholder="Filter"
            aria-label="Filter problems"
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <span class="ob-grow" />
        {skipped > 0 && <span class="ob-muted">{plural(skipped, "large file")} not checked</span>}
        <button type="button" class="ob-button" disabled={running} onClick={() => check(true)}>
          {running ? "Checking…" : "Check everything"}
        </button>
      </div>
      {pages.total === 0 ? (
        <Empty
          icon={running ? Hourglass : CircleCheck}
          title={running ? "Checking…" : any ? "No problem fits the filter" : "No problems"}
        />
      ) : (
        <Virtual
          role="listbox"
          aria-label="Problems"
          tabIndex={0}
          onKeyDown={onKeyDown}
          count={pages.total ?? 0}
          rowHeight={24}
          row={row}
          handle={list}
        />
      )}
      {chosen && <p class="st-problem">{reasonOf(chosen.message)}</p>}
    </div>
  );
}
