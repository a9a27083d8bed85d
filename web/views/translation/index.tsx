import "./style.css";
import { Failure, IconButton, preactView, useEvent, useQuery, useRevision } from "@oldbytes/studio";
import { Undo2 } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { Building } from "./building";
import { Messages } from "./messages";
import type { PageProps, Project, State } from "./model";
import { Settings } from "./settings";
import { Sheets } from "./sheets";
import { Doubtful, Glossary } from "./tables";

const POLL_MILLISECONDS = 1500;

const PAGES = {
  Glossary: { Page: Glossary, waiting: () => 0 },
  Doubtful: { Page: Doubtful, waiting: (state: Project) => state.undecided },
  Sheet: { Page: Sheets, waiting: (state: Project) => state.conflicts },
  Build: { Page: Building, waiting: () => 0 },
  Settings: { Page: Settings, waiting: () => 0 },
};
type Title = keyof typeof PAGES | "Messages";

export const mount = preactView(({ host }) => {
  const revision = useRevision(host);
  const [asked, setAsked] = useState({});
  const [title, setTitle] = useState<Title>("Messages");
  const [wanted, setWanted] = useState({ id: host.params.message });
  const { value: state, error } = useQuery(() => host.call<State>("state"), [revision, asked]);
  // A project's files are also changed by git, by spreadsheets and by other windows.
  useEffect(() => {
    const timer = setTimeout(() => setAsked({}), POLL_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [state, error]);
  useEffect(() => {
    const play = new BroadcastChannel("translation");
    play.postMessage(null);
    play.close();
  }, [state?.revision]);
  const showMessage = (id: unknown) => {
    if (typeof id !== "string") return;
    setTitle("Messages");
    setWanted({ id });
  };
  useEvent(host, "params", ({ message }) => showMessage(message));
  if (!state) return error ? <Failure error={error} /> : null;

  const change: PageProps["change"] = (method, args) =>
    host.call<never>(method, args).finally(() => setAsked({}));
  const props = { host, change, showMessage };
  const Page = state.project && title !== "Messages" && PAGES[title].Page;
  return (
    <div class="ob-pane">
      {state.project !== null && (
        <div class="ob-toolbar">
          <div class="ob-segments">
            {(["Messages", ...Object.keys(PAGES)] as Title[]).map((name) => {
              const waiting = name === "Messages" ? 0 : PAGES[name].waiting(state);
              return (
                <button type="button" key={name} aria-pressed={name === title} onClick={() => setTitle(name)}>
                  {name} {waiting > 0 && <span class="ob-badge">{waiting}</span>}
                </button>
              );
            })}
          </div>
          <IconButton
            of={Undo2}
            label="Undo in the project"
            once
            disabled={!state.canUndo}
            onClick={() => change("undo").then(showMessage)}
          />
          <span class="ob-grow ob-clip ob-muted" title={state.project}>
            Saved as you go, in the folder {state.project.replace(/^.*[\\/]/, "")}
          </span>
          <span class="ob-muted">
            {state.done.toLocaleString("en")} of {state.total.toLocaleString("en")} translated
          </span>
          <progress class="translation-progress" value={state.done} max={state.total || 1} />
        </div>
      )}
      <div class="ob-pane" hidden={!!Page}>
        <Messages {...props} state={state} wanted={wanted} revision={`${revision} ${state.revision}`} />
      </div>
      {Page && state.project !== null && (
        <section class="ob-pane ob-scroll translation-page" aria-label={title}>
          <Page {...props} state={state} />
        </section>
      )}
    </div>
  );
});
