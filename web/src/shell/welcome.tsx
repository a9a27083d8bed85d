import { KindIcon, plural, useQuery } from "../kit";
import { request } from "../server/connection";
import { keyOf } from "../server/documents";
import type { State, TreeEntry } from "../server/types";
import { open } from "../services/route";
import { LOGO } from "./bars";
import { Keys } from "./palette";

const HINTS = [
  ["Commands and assets", "Mod+K"],
  ["Search the assets", "/"],
  ["All shortcuts", "?"],
] as const;

/** What shows until an asset is opened: one file of each kind, as places to start. */
export function Welcome({ state }: { state: State }) {
  const starts = useQuery(() => request<(TreeEntry & { title: string })[]>("highlights"), [state.fileCount]);
  return (
    <div class="st-welcome">
      <img src={LOGO} alt="" />
      <h1>{state.name}</h1>
      <p class="ob-muted">{plural(state.fileCount, "file")}. Nothing is written to them until you save.</p>
      <div class="st-starts">
        {starts.value?.map((entry) => (
          <button type="button" key={keyOf(entry)} onClick={() => open({ asset: entry })}>
            <KindIcon kind={entry.kind} />
            <strong class="ob-clip">{entry.name}</strong>
            <span class="ob-clip ob-muted">{entry.title}</span>
          </button>
        ))}
      </div>
      <p class="st-hints">
        {HINTS.map(([title, keys]) => (
          <span key={title}>
            {title} <Keys keys={keys} />
          </span>
        ))}
      </p>
    </div>
  );
}
