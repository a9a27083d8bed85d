/** The project's two small tables: its glossary, and the strings that may or may not be text. */
import { Empty, IconButton, useQuery } from "@oldbytes/studio";
import { CircleCheck, Pencil, Trash2 } from "lucide";
import { useState } from "preact/hooks";
import type { PageProps, Term } from "./model";

const NO_TERM: Term = { source: "", translation: "", notes: "" };
const TERM_FIELDS = [
  ["source", "Term in the source"],
  ["translation", "Its translation"],
  ["notes", "Note on the term"],
] as const;

export function Glossary({ host, state, change }: PageProps) {
  const [term, setTerm] = useState(NO_TERM);
  const terms = useQuery(() => host.call<Term[]>("glossary"), [state.revision]).value ?? [];
  return (
    <>
      <p class="ob-muted">
        A line whose source has a term must have its translation, in any letter case. For a word that changes
        its ending, give its stem, or several forms with | between them.
      </p>
      <form
        class="translation-controls"
        onSubmit={async (event) => {
          event.preventDefault();
          await change("put_term", { ...term });
          setTerm((now) => (now === term ? NO_TERM : now));
        }}
      >
        {TERM_FIELDS.map(([name, label]) => (
          <input
            key={name}
            class="ob-input ob-grow"
            required={name !== "notes"}
            aria-label={label}
            placeholder={label}
            value={term[name]}
            onInput={({ currentTarget: { value } }) => setTerm((now) => ({ ...now, [name]: value }))}
          />
        ))}
        <button type="submit" class="ob-button ob-primary">
          Keep the term
        </button>
      </form>
      <table class="translation-table" aria-label="Glossary">
        <tbody>
          {terms.map((each) => (
            <tr key={each.source}>
              <td>{each.source}</td>
              <td>{each.translation}</td>
              <td class="ob-muted">{each.notes}</td>
              <td class="translation-actions">
                <IconButton of={Pencil} label={`Change ${each.source}`} onClick={() => setTerm(each)} />
                <IconButton
                  of={Trash2}
                  label={`Remove ${each.source}`}
                  onClick={() => change("put_term", { ...NO_TERM, source: each.source })}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

interface DoubtfulString {
  id: string;
  source: string;
  context: string;
  decision: boolean | null;
}

export function Doubtful({ host, state, change }: PageProps) {
  const strings = useQuery(() => host.call<DoubtfulString[]>("doubtful"), [state.revision]).value;
  if (!strings) return null;
  if (!strings.length) return <Empty icon={CircleCheck} title="No string of this game is in doubt" />;
  const choices = (chosen: DoubtfulString[], pressed?: boolean | null) => (
    <div class="ob-segments">
      {[true, false].map((decision) => (
        <button
          type="button"
          key={decision}
          aria-pressed={pressed === decision}
          onClick={() =>
            change("decide", { decisions: Object.fromEntries(chosen.map(({ id }) => [id, decision])) })
          }
        >
          {decision ? "Translate" : "Leave out"}
        </button>
      ))}
    </div>
  );
  return (
    <>
      <div class="translation-controls">
        <span class="ob-grow ob-muted">
          Players may or may not read these strings. One that names a file must be left out, or the game will
          not find the file.
        </span>
        {state.undecided > 0 && (
          <>All the undecided: {choices(strings.filter(({ decision }) => decision === null))}</>
        )}
      </div>
      <table class="translation-table" aria-label="Doubtful strings">
        <tbody>
          {strings.map((each) => (
            <tr key={each.id}>
              <td>
                <span class="ob-mono ob-muted">{each.id}</span>
                <p>{each.source}</p>
              </td>
              <td class="ob-muted">{each.context}</td>
              <td class="translation-actions">{choices([each], each.decision)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
