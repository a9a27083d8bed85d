import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLateRefusal } from "./editing";
import { refreshed } from "./loading";

export interface TextBoxProps {
  id: string;
  text: string;
  /** Rejects if the value is refused; the text then stays, to be corrected. */
  commit(text: string): Promise<unknown>;
  /** Escape was pressed, or the old text typed again. */
  abandon?(): void;
  disabled?: boolean;
  /** What the arrow keys add. */
  step?: number;
  lines?: boolean;
  class?: string;
  label?: string;
  placeholder?: string;
}

function stepped(text: string, by: number): string | undefined {
  if (/^-?\d+$/.test(text) && Number.isInteger(by)) return String(BigInt(text) + BigInt(by));
  return text.trim() && Number.isFinite(Number(text))
    ? String(Number((Number(text) + by).toPrecision(12)))
    : undefined;
}

/** Sends its text on Enter and when it loses the focus. */
export function TextBox({ text, commit, abandon, step, lines, label, ...props }: TextBoxProps) {
  const [draft, setDraft] = useState<string | null>(null);
  const [refused, setRefused] = useState(false);
  const sent = useRef<string | null>(null);
  /** How many values were sent that `text` does not show yet. */
  const underway = useRef(0);
  const latest = useRef(draft);
  latest.current = draft;
  const reportIfGone = useLateRefusal();
  const drop = () => {
    sent.current = null;
    setDraft(null);
    setRefused(false);
  };
  // Another value came. Typing that was not sent yet outlives that, and so does a later value on its way.
  useLayoutEffect(() => void (!underway.current && draft === sent.current && drop()), [text]);

  const send = async (typed: string, again = false) => {
    if (typed === sent.current && !again) return;
    if (!underway.current && typed === text.replaceAll("\r\n", "\n")) {
      drop();
      abandon?.();
      return;
    }
    sent.current = typed;
    underway.current += 1;
    try {
      await commit(text.includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed);
      setRefused(false);
      await refreshed();
      if (underway.current === 1 && latest.current === typed) drop();
    } catch (error) {
      setRefused(true);
      reportIfGone(error);
    } finally {
      underway.current -= 1;
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const typed = (event.currentTarget as HTMLInputElement).value;
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const next = step && sign ? stepped(typed, sign * step * (event.shiftKey ? 10 : 1)) : undefined;
    if (next !== undefined) {
      event.preventDefault();
      setDraft(next);
      void send(next);
    } else if (event.key === "Enter" && !event.isComposing && !event.shiftKey) {
      if (lines) event.preventDefault();
      void send(typed, refused && !underway.current);
    } else if (event.key === "Escape" && draft !== null) {
      event.preventDefault();
      drop();
      abandon?.();
    }
  };
  const shared = {
    ...props,
    class: `ob-input ${props.class ?? ""}`,
    value: draft ?? text,
    spellcheck: false,
    autocomplete: "off",
    "aria-label": label,
    "aria-invalid": refused,
    "data-clean": draft === null || (draft === sent.current && !refused) ? "" : undefined,
    onInput: (event: Event) => setDraft((event.currentTarget as HTMLInputElement).value),
    onBlur: (event: Event) => draft !== null && send((event.currentTarget as HTMLInputElement).value),
    onKeyDown,
  };
  return lines ? (
    <textarea {...shared} rows={Math.min(text.split("\n").length + 1, 8)} />
  ) : (
    <input type="text" {...shared} />
  );
}
