import { FileButton, reasonOf } from "@oldbytes/studio";
import { useState } from "preact/hooks";
import { type Drafts, type NoProject, type PageProps, sendDrafts } from "./model";
import { FormatChoice } from "./sheets";

const LANGUAGES = "ar bg cs da de el en es fi fr hu id it ja ko nb nl pl pt-BR pt ro ru sk sv tr uk vi zh";
const NAMES = new Intl.DisplayNames("en", { type: "language" });

/** The offer to start a project, or to open one of several. What was typed so far goes into it. */
export function Starting({
  host,
  state,
  change,
  showMessage,
  drafts,
  close,
}: PageProps<NoProject> & { drafts: Drafts; close(): void }) {
  const [language, setLanguage] = useState("");
  const [format, setFormat] = useState("po");
  const [font, setFont] = useState<File>();
  const [progress, setProgress] = useState<{ isBusy?: boolean; error?: unknown }>({});
  const open = async (method: string, args: Record<string, unknown>) => {
    setProgress({ isBusy: true });
    try {
      await host.call(method, args);
      const [first] = drafts.keys();
      await sendDrafts(drafts, (...call) => host.call(...call));
      await change("state");
      if (first) showMessage(first);
    } catch (error) {
      setProgress({ error });
    }
  };
  return (
    <form
      class="ob-side translation-starting"
      aria-label="Start a project"
      onSubmit={(event) => {
        event.preventDefault();
        void open("start", { language, format, font: font ?? null });
      }}
    >
      <p>
        A translation lives in a project: a folder beside the game, which is itself never changed.
        {state.takesFont && " For letters that the game lacks, such as Polish or Cyrillic, choose a font."}
      </p>
      <div>
        {state.offers.map((name) => (
          <button type="button" class="ob-button" key={name} onClick={() => open("choose", { name })}>
            Open {name}
          </button>
        ))}
        <input
          class="ob-input"
          required
          list="translation-languages"
          aria-label="Language"
          placeholder="Language, such as pl"
          value={language}
          onInput={(event) => setLanguage(event.currentTarget.value)}
        />
        <datalist id="translation-languages">
          {LANGUAGES.split(" ").map((code) => (
            <option key={code} value={code} label={NAMES.of(code)} />
          ))}
        </datalist>
        <FormatChoice value={format} onChange={setFormat} />
        {state.takesFont && <FileButton label={font?.name ?? "Choose a font"} onFile={setFont} />}
        <button type="submit" class="ob-button ob-primary" disabled={progress.isBusy}>
          {progress.isBusy ? "Starting…" : "Start the project"}
        </button>
        {!state.offers.length && (
          <button type="button" class="ob-button ob-quiet" onClick={close}>
            Not now
          </button>
        )}
      </div>
      {!!progress.error && (
        <p role="alert" class="ob-error">
          {reasonOf(progress.error)}
        </p>
      )}
    </form>
  );
}
