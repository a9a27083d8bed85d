import {
  Icon,
  IconButton,
  plural,
  reasonOf,
  useCommands,
  useDraft,
  useQuery,
  useSettled,
} from "@oldbytes/studio";
import { CopyPlus, Equal, Play } from "lucide";
import { useRef, useState } from "preact/hooks";
import { Hints, type Preview, TextWindow } from "./aids";
import { Findings } from "./findings";
import {
  type Draft,
  type Drafts,
  type Finding,
  isError,
  type PageProps,
  type Row,
  type State,
  sendDrafts,
} from "./model";

const USUAL_STATUSES = ["draft", "question", "checked"];

interface Review {
  id: string;
  problems: Finding[];
  preview: Preview | null;
}

interface EditorProps extends PageProps<State> {
  row: Row;
  drafts: Drafts;
  revision: string;
  step(by: number): void;
  offerProject(): void;
}

export function Editor({ host, state, change, row, drafts, revision, step, offerProject }: EditorProps) {
  const [, setTyped] = useState({});
  const [refusal, setRefusal] = useState<{ id: string; text: string; problems: Finding[] }>();
  const sending = useRef<{ key: string; done: Promise<boolean> } | null>(null);
  const { id } = row;
  const text = drafts.get(id)?.text ?? row.translation;
  const asked = useSettled(JSON.stringify({ id, text }), 80);
  const { value: review, error: unreviewed } = useQuery(
    () => host.call<Review>("review", JSON.parse(asked)),
    [asked, revision],
  );
  const canPlay = host.asset.views.includes("play");

  const type = (typed: string) => {
    if (typed === row.translation) drafts.delete(id);
    else drafts.set(id, { text: typed, was: drafts.get(id)?.was ?? row.translation });
    setTyped({});
  };
  const send = async (sent: Draft) => {
    try {
      const { problems } = await change<{ problems: Finding[] }>("translate", { id, ...sent });
      // Until the row is fetched again it shows what was sent.
      Object.assign(row, { translation: sent.text, done: !!sent.text.trim() });
      const now = drafts.get(id);
      if (now?.text === sent.text) drafts.delete(id);
      else if (now) now.was = sent.text;
      const conflicts = problems.filter(({ code }) => code === "conflict");
      for (const { message } of conflicts) host.notify(reasonOf(message), "warning");
      setRefusal(undefined);
      return !problems.some(isError);
    } catch (error) {
      setRefusal({ id, text: sent.text, problems: [{ severity: "error", message: reasonOf(error) }] });
      return false;
    } finally {
      sending.current = null;
      setTyped({});
    }
  };
  /** Resolves to whether the project has the text now, and it has no error. `confirms` a stale one. */
  const commit = async (confirms = false) => {
    const unchanged = { text: row.translation, was: row.translation };
    const draft = drafts.get(id) ?? (confirms && row.status === "stale" ? unchanged : undefined);
    if (!draft) return true;
    if (!state.project) {
      offerProject();
      return false;
    }
    if (sending.current?.key !== id + draft.text) {
      const before = sending.current?.done ?? Promise.resolve();
      sending.current = {
        key: id + draft.text,
        done: before.then(() => send({ ...draft, ...drafts.get(id) })),
      };
    }
    return sending.current.done;
  };
  useDraft(
    host,
    drafts.size
      ? {
          label: `${plural(drafts.size, "translation")} not yet in a project`,
          apply: async () => {
            if (!state.project) throw new Error("start a project to keep what you have translated");
            await sending.current?.done;
            await sendDrafts(drafts, change).finally(() => setTyped({}));
          },
          discard: () => [drafts.clear(), setTyped({})],
        }
      : null,
  );
  const play = async () => (await commit()) && host.open({ view: "play", params: { message: id } });
  const keepSource = async () => {
    type(row.source);
    if (await commit()) step(1);
  };
  useCommands(host, [
    { title: "Same as the source", keys: "Mod+=", run: keepSource },
    ...(canPlay ? [{ title: "Play from this message", keys: "Mod+Enter", run: play }] : []),
  ]);

  const onKeyDown = (event: KeyboardEvent) => {
    const plainEnter = event.key === "Enter" && !event.shiftKey && !event.ctrlKey && !event.metaKey;
    const by = plainEnter ? 1 : event.altKey ? { ArrowDown: 1, ArrowUp: -1 }[event.key] : undefined;
    if (event.isComposing) return;
    if (by) void commit(plainEnter).then((kept) => (kept || !plainEnter) && step(by));
    else if (event.key === "Escape") type(row.translation);
    else return;
    event.preventDefault();
  };
  const use = (typed: string) => [type(typed), document.getElementById("translation")?.focus()];
  const problems: Finding[] = [
    ...(review?.id === id ? review.problems : []),
    ...(refusal?.id === id && refusal.text === text ? refusal.problems : []),
    ...(unreviewed ? [{ severity: "error" as const, message: reasonOf(unreviewed) }] : []),
  ];
  return (
    <div class="ob-pane ob-side translation-editor">
      <section aria-label="Editor">
        <div class="ob-toolbar">
          {row.speaker && <strong>{row.speaker}</strong>}
          <span class="ob-mono ob-muted">{id}</span>
          <span class="ob-grow ob-clip ob-muted" title={row.context}>
            {row.context}
          </span>
          <IconButton of={CopyPlus} label="Copy the source" onClick={() => use(row.source)} />
          <IconButton
            of={Equal}
            once
            label="Same as the source"
            detail="it needs no translation"
            onClick={keepSource}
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
            onBlur={() => commit()}
            onKeyDown={onKeyDown}
          />
          <Findings label="Checks" problems={problems} />
          {state.project !== null && <Remarks key={id} row={row} statuses={state.statuses} change={change} />}
        </div>
      </section>
      <div class="translation-aids">
        {review?.preview && <TextWindow preview={review.preview} />}
        {state.project && <Hints host={host} id={id} revision={revision} use={use} />}
      </div>
    </div>
  );
}

function Remarks({ row, statuses, change }: { row: Row; statuses: string[]; change: PageProps["change"] }) {
  const [typed, setTyped] = useState<string>();
  const keep = async () => {
    if (typed === undefined) return;
    await change("annotate", { id: row.id, notes: typed });
    row.notes = typed;
    setTyped((now) => (now === typed ? undefined : now));
  };
  return (
    <div class="translation-remarks">
      <select
        class="ob-input"
        aria-label="Status"
        value={row.status}
        onChange={({ currentTarget: { value } }) => {
          row.status = value;
          return change("annotate", { id: row.id, status: value });
        }}
      >
        <option value="">No status</option>
        {[...new Set([...USUAL_STATUSES, ...statuses, row.status])].filter(Boolean).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <textarea
        class="ob-input ob-grow"
        rows={1}
        aria-label="Notes"
        placeholder="Notes"
        value={typed ?? row.notes}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={keep}
      />
    </div>
  );
}
