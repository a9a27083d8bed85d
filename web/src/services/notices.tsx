import { signal } from "@preact/signals";
import { X } from "lucide";
import { IconButton, reasonOf, type Severity, SeverityIcon } from "../kit";
import { isRefusal, request, stalled } from "../server/connection";
import type { PlacedProblem } from "../server/types";

interface Notice {
  message: string;
  severity: Severity;
  place: string;
}

const MOST_SHOWN = 3;
const NOTE_MILLISECONDS = 8000;
const QUIET_MILLISECONDS = 10 * 60_000;
const notices = signal<Notice[]>([]);

function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

/** A note gives way to the next notice. Warnings and errors stay longer, and beside each other. */
export function notify(message: string, severity: Severity = "note", place = ""): void {
  const notice = { message, severity, place };
  const others = notices.peek().filter((other) => other.message !== message && other.severity !== "note");
  notices.value = [...others, notice].slice(-MOST_SHOWN);
  setTimeout(() => dismiss(notice), NOTE_MILLISECONDS * (severity === "note" ? 1 : 4));
}

const warnedAt = new Map<string, number>();

/** A format's warning about an edit. One that comes with every edit is not repeated for a while. */
export function warn({ message, severity, place }: PlacedProblem): void {
  if (Date.now() - (warnedAt.get(message + place) ?? 0) < QUIET_MILLISECONDS) return;
  warnedAt.set(message + place, Date.now());
  notify(reasonOf(message), severity, place);
}

export function report(error: unknown): void {
  notify(reasonOf(error), "error", isRefusal(error) ? error.place : "");
}

/** They are a part of the status bar, where they cover nothing. */
export function Notices() {
  return (
    <div class="st-notices">
      {notices.value.map((notice) => (
        <div
          class={`st-notice st-tone-${notice.severity}`}
          key={notice.message}
          role={notice.severity === "note" ? "status" : "alert"}
        >
          <SeverityIcon severity={notice.severity} />
          <div class="ob-grow">
            {notice.message} {notice.place && <span class="ob-mono">{notice.place}</span>}
          </div>
          <IconButton of={X} label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
      {stalled.value && (
        <div class="st-notice st-tone-note" role="status">
          <SeverityIcon severity="note" />
          <div class="ob-grow">This is taking a while.</div>
          <button type="button" class="ob-button" onClick={() => request("stop")}>
            Stop it
          </button>
        </div>
      )}
    </div>
  );
}
