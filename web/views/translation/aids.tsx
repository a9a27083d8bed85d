/** What stands beside the editor: the game's window, the glossary's terms and like lines. */
import { type Host, plural, useQuery, useSettled } from "@oldbytes/studio";
import type { Term } from "./model";

export interface Preview {
  columns: number;
  rows: number;
  pages: string[][];
  speaker: string;
}

interface Found {
  id: string;
  terms: Term[];
  like: { id: string; source: string; translation: string; likeness: number }[];
}

/** Runs of characters that take two cells. */
const WIDE =
  /([\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\uffe0-\uffe6])/u;

export function TextWindow({ preview }: { preview: Preview }) {
  const size = { "--columns": String(preview.columns), "--rows": String(preview.rows) };
  return (
    <section aria-label="Preview">
      <div class="ob-toolbar">
        <h2 class="ob-heading ob-grow">Preview</h2>
        <span class="ob-muted">
          {preview.columns} × {preview.rows} · {plural(preview.pages.length, "page")}
        </span>
      </div>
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
    </section>
  );
}

export function Hints(props: { host: Host; id: string; revision: string; use(text: string): void }) {
  const asked = useSettled(`${props.revision}\n${props.id}`);
  const found = useQuery(() => props.host.call<Found>("hints", { id: props.id }), [asked]).value;
  if (found?.id !== props.id) return null;
  return (
    <div class="translation-hints">
      <ul aria-label="Terms">
        {found.terms.map((term) => (
          <li key={term.source}>
            {term.source} → <strong>{term.translation.replaceAll("|", ", ")}</strong>{" "}
            <span class="ob-muted">{term.notes}</span>
          </li>
        ))}
      </ul>
      <ul aria-label="Like lines">
        {found.like.map((line) => (
          <li key={line.id}>
            <button
              type="button"
              title={`Use that of ${line.id}`}
              onClick={() => props.use(line.translation)}
            >
              <span class="ob-badge">{line.likeness}%</span>
              <span>
                <span class="ob-muted">{line.source}</span>
                <br />
                {line.translation}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
