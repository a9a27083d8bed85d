import {
  type Host,
  Icon,
  IconButton,
  type Problem,
  plural,
  reasonOf,
  SeverityIcon,
  useQuery,
  useSettled,
} from "@oldbytes/studio";
import { CopyPlus, Play } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";

export interface Row {
  id: string;
  group: string;
  speaker: string;
  note: string;
  source: string;
  translation: string;
}

interface Preview {
  columns: number;
  rows: number;
  pages: string[][];
  speaker: string;
}

interface Review {
  id: string;
  problems: Problem[];
  preview: Preview | null;
}

type Finding = Pick<Problem, "severity" | "message">;

const isError = ({ severity }: Finding) => severity === "error";

interface EditorProps {
  host: Host;
  row: Row;
  drafts: Map<string, string>;
  step(by: number): void;
}

/** Runs of characters that take two cells. */
const WIDE =
  /([\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\uffe0-\uffe6])/u;

function TextWindow({ preview }: { preview: Preview }) {
  const size = { "--columns": String(preview.columns), "--rows": String(preview.rows) };
  return (
    <div class="translation-pages" style={size}>
      {preview.pages.map((lines, page) => (
        <figure key={page} aria-label={`Page ${page + 1}`}>
          {preview.speaker && <figcaption>{preview.speaker}</figcaption>}
          <div>
            {lines.map((line, number) => (
              <p key={number}>
                {line.split(WIDE).map((part, at) => (at % 2 ? <span key={at}>{part}</span> : part))}
              </p>
            ))}
          </div>
        </figure>
      ))}
    </div>
  );
}

export function Editor({ host, row, drafts, step }: EditorProps) {
  const [, setTyped] = useState({});
  const [refusal, setRefusal] = useState<{ id: string; text: string; revision: number; error: unknown }>();
  const sending = useRef<{ key: string; done: Promise<boolean> } | null>(null);
  const { id } = row;
  const text = drafts.get(id) ?? row.translation;
  const asked = useSettled(JSON.stringify({ id, text }), 80);
  const { value: review, error: unreviewed } = useQuery(
    () => host.call<Review>("review", JSON.parse(asked)),
    [asked, host.revision],
  );
  const canPlay = host.asset.views.includes("play");

  const type = (typed: string) => {
    if (typed === row.translation) drafts.delete(id);
    else drafts.set(id, typed);
    setTyped({});
  };
  const send = async () => {
    try {
      await host.call("translate", { id, text });
      // Until the row is fetched again it shows what was sent.
      row.translation = text.trim() && text !== row.source ? text : "";
      if (drafts.get(id) === text) drafts.delete(id);
      setTyped({});
      return true;
    } catch (error) {
      setRefusal({ id, text, revision: host.revision, error });
      return false;
    } finally {
      sending.current = null;
    }
  };
  /** Resolves to whether the game has the text now. */
  const commit = async () => {
    if (text === row.translation) return drafts.delete(id) || true;
    if (sending.current?.key !== id + text) sending.current = { key: id + text, done: send() };
    return sending.current.done;
  };
  const play = async () => (await commit()) && host.open({ view: "play", params: { message: id } });
  const latestPlay = useRef(play);
  latestPlay.current = play;
  useEffect(
    () =>
      canPlay
        ? host.command({
            title: "Play from this message",
            keys: "Mod+Enter",
            run: () => latestPlay.current(),
          })
        : undefined,
    [canPlay],
  );

  const onKeyDown = (event: KeyboardEvent) => {
    const plainEnter = event.key === "Enter" && !event.shiftKey && !event.ctrlKey && !event.metaKey;
    const by = plainEnter ? 1 : event.altKey ? { ArrowDown: 1, ArrowUp: -1 }[event.key] : undefined;
    if (event.isComposing) return;
    if (by) void commit().then((kept) => (kept || !plainEnter) && step(by));
    else if (event.key === "Escape") type(row.translation);
    else return;
    event.preventDefault();
  };
  const found = review?.id === id ? review.problems : [];
  const isRefused = refusal?.id === id && refusal.text === text && refusal.revision === host.revision;
  const failure = found.some(isError) ? undefined : isRefused ? refusal.error : unreviewed;
  const problems: Finding[] = failure ? [...found, { severity: "error", message: reasonOf(failure) }] : found;
  return (
    <div class="ob-pane ob-side translation-editor">
      <section aria-label="Editor">
        <div class="ob-toolbar">
          {row.speaker && <strong>{row.speaker}</strong>}
          <span class="ob-mono ob-muted">{id}</span>
          <span class="ob-grow ob-clip ob-muted" title={row.note}>
            {row.note}
          </span>
          <IconButton
            of={CopyPlus}
            label="Copy the source"
            onClick={() => [type(row.source), document.getElementById("translation")?.focus()]}
          />
          {canPlay && (
            <button type="button" class="ob-button" onClick={play}>
              <Icon of={Play} /> Play from here
            </button>
          )}
        </div>
        <div class="translation-texts">
          <p class="translation-source">{row.source}</p>
          <textarea
            id="translation"
            class="ob-input"
            aria-label="Translation"
            aria-invalid={problems.some(isError)}
            placeholder="Translation. Enter keeps it and goes on; Shift+Enter starts a line."
            data-clean={drafts.has(id) ? undefined : ""}
            value={text}
            onInput={(event) => type(event.currentTarget.value)}
            onBlur={commit}
            onKeyDown={onKeyDown}
          />
          <ul aria-label="Checks" aria-live="polite">
            {problems.map(({ severity, message }) => (
              <li key={message}>
                <SeverityIcon severity={severity} /> {reasonOf(message)}
              </li>
            ))}
          </ul>
        </div>
      </section>
      {review?.preview && (
        <section aria-label="Preview">
          <div class="ob-toolbar">
            <h2 class="ob-heading ob-grow">Preview</h2>
            <span class="ob-muted">
              {review.preview.columns} × {review.preview.rows} · {plural(review.preview.pages.length, "page")}
            </span>
          </div>
          <TextWindow preview={review.preview} />
        </section>
      )}
    </div>
  );
}
