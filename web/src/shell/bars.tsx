/** The bars above and below everything else. */
import { Keyboard, Moon, PackagePlus, Redo2, Save, Search, SlidersHorizontal, Sun, Undo2 } from "lucide";
import { Icon, IconButton, plural, SeverityIcon } from "../kit";
import { Mod } from "../mod/mod";
import { BASE, edit, editsUnderway, online } from "../server/connection";
import type { State } from "../server/types";
import { panel, save, togglePanel } from "../services/actions";
import { showDialog } from "../services/dialog";
import { drafts } from "../services/drafts";
import { Notices } from "../services/notices";
import { switchTheme, theme } from "../services/theme";
import { Options } from "./options";
import { Keys, Palette, Shortcuts } from "./palette";
import { checked, SEVERITIES } from "./problems";

export const LOGO = new URL("page/icon.svg", BASE).href;

export function TopBar({ state }: { state: State }) {
  const dark = theme.value === "dark";
  return (
    <header class="st-top">
      <div class="st-brand" title={state.path}>
        <img src={LOGO} alt="" />
        <strong>oldbytes</strong>
        <span class="ob-clip">{state.name}</span>
      </div>
      <button type="button" class="st-launcher" onClick={() => showDialog(<Palette />)}>
        <Icon of={Search} />
        <span class="ob-grow ob-clip">Commands and assets</span>
        <Keys keys="Mod+K" />
      </button>
      <div class="st-top-actions">
        <IconButton
          of={Undo2}
          label="Undo"
          detail={state.undo ?? ""}
          disabled={!state.undo}
          onClick={() => edit("undo")}
        />
        <IconButton
          of={Redo2}
          label="Redo"
          detail={state.redo ?? ""}
          disabled={!state.redo}
          onClick={() => edit("redo")}
        />
        <button
          type="button"
          class={`ob-button ${state.unsavedCount ? "ob-primary" : ""}`}
          onClick={() => save()}
        >
          <Icon of={Save} /> Save
        </button>
        <button type="button" class="ob-button" onClick={() => showDialog(<Mod />)}>
          <Icon of={PackagePlus} /> Your mod
        </button>
        <span class="ob-rule" />
        <IconButton of={SlidersHorizontal} label="Game options" onClick={() => showDialog(<Options />)} />
        <IconButton
          of={dark ? Sun : Moon}
          label={dark ? "Light theme" : "Dark theme"}
          onClick={switchTheme}
        />
        <IconButton of={Keyboard} label="Keyboard shortcuts" onClick={() => showDialog(<Shortcuts />)} />
      </div>
    </header>
  );
}

function savedInWords({ unsavedCount }: State): string {
  const counted = unsavedCount ? plural(unsavedCount, "unsaved change") : "";
  if (!online.value) return counted ? `Not connected, with ${counted}` : "Not connected";
  return counted || (drafts.value.length || editsUnderway.value ? "Not saved yet" : "Everything is saved");
}

export function StatusBar({ state }: { state: State }) {
  const { counts, running, skipped } = checked.value;
  const found = SEVERITIES.filter((severity) => counts[severity]);
  return (
    <footer class="st-status">
      <button
        type="button"
        aria-label="Problems"
        aria-pressed={panel.value === "problems"}
        onClick={() => togglePanel("problems")}
      >
        {found.length
          ? "Problems"
          : running
            ? "Checking…"
            : skipped
              ? `${plural(skipped, "file")} not checked`
              : "No problems"}
        {found.map((severity) => (
          <span key={severity} class="st-count">
            <SeverityIcon severity={severity} /> {counts[severity]?.toLocaleString("en")}
          </span>
        ))}
      </button>
      <button type="button" aria-pressed={panel.value === "changes"} onClick={() => togglePanel("changes")}>
        {state.unsavedCount > 0 && <span class="st-dot" />}
        {savedInWords(state)}
      </button>
      {drafts.value.length > 0 && (
        <span class="ob-clip">{drafts.value.map(({ label }) => label).join(" · ")}</span>
      )}
      <Notices />
      <span class="st-files ob-clip" title={state.path}>
        {state.onlyFile ? state.name : `${plural(state.fileCount, "file")} in ${state.name}`}
      </span>
    </footer>
  );
}
