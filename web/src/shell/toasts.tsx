import { signal } from "@preact/signals";
import { X } from "lucide";
import { IconButton, reasonOf, type Severity, SeverityIcon } from "../kit";
import { isRefusal, request, stalled } from "../server/connection";
import type { PlacedProblem } from "../server/types";

interface Toast {
  message: string;
  severity: Severity;
  place: string;
}

const MOST_SHOWN = 4;
const QUIET_MILLISECONDS = 10 * 60_000;
const toasts = signal<Toast[]>([]);

function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function notify(message: string, severity: Severity = "note", place = ""): void {
  const toast = { message, severity, place };
  const others = toasts.peek().filter((other) => other.message !== message);
  toasts.value = [...others, toast].slice(-MOST_SHOWN);
  setTimeout(() => dismiss(toast), severity === "note" ? 4000 : 15000);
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

export function Toasts() {
  return (
    <div class="st-toasts">
      {toasts.value.map((toast) => (
        <div class="st-toast" key={toast.message} role={toast.severity === "note" ? "status" : "alert"}>
          <SeverityIcon severity={toast.severity} />
          <div>
            {toast.message}
            {toast.place && <div class="ob-mono ob-muted">{toast.place}</div>}
          </div>
          <IconButton of={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
      {/* Not a banner, which would move the page under the mouse as it came and went. */}
      {stalled.value && (
        <div class="st-toast" role="status">
          <SeverityIcon severity="note" />
          <div>This is taking a while.</div>
          <button type="button" class="ob-button" onClick={() => request("stop")}>
            Stop it
          </button>
        </div>
      )}
    </div>
  );
}
