import { X } from "lucide";
import { useLayoutEffect } from "preact/hooks";
import { Editor } from "../editor/editor";
import { Failure, IconButton, Split, useQuery } from "../kit";
import { online, request, revision, state } from "../server/connection";
import { keyOf } from "../server/documents";
import type { OpenAsset } from "../server/types";
import { panel } from "../services/actions";
import { Dialogs } from "../services/dialog";
import { route } from "../services/route";
import { Assets } from "./assets";
import { Banners } from "./banners";
import { StatusBar, TopBar } from "./bars";
import { Changes } from "./changes";
import { Hazards } from "./hazards";
import { Problems } from "./problems";
import { Welcome } from "./welcome";

function BottomPanel() {
  return (
    <div class="ob-pane ob-side st-panel">
      <div class="st-panel-tabs">
        {(["problems", "changes"] as const).map((name) => (
          <button
            type="button"
            key={name}
            aria-pressed={panel.value === name}
            onClick={() => (panel.value = name)}
          >
            {name === "problems" ? "Problems" : "Changes"}
          </button>
        ))}
        <span class="ob-grow" />
        <IconButton of={X} label="Close the panel" onClick={() => (panel.value = null)} />
      </div>
      {panel.value === "problems" ? <Problems /> : <Changes />}
    </div>
  );
}

/** The asset in the route. */
function useOpenAsset() {
  const wanted = route.value.asset;
  const key = wanted && keyOf(wanted);
  const query = useQuery(
    async () => (wanted ? request<OpenAsset>("asset", { asset: wanted }) : undefined),
    [key, revision.value],
  );
  const asset = query.value;
  useLayoutEffect(() => {
    // A link may spell a file in another letter case, or a member by its name.
    if (asset && route.value.asset === wanted && keyOf(asset) !== key) {
      route.value = { ...route.value, asset: { file: asset.file, member: asset.member } };
    }
  }, [asset]);
  return query;
}

export function App() {
  const { value: asset, error } = useOpenAsset();
  const now = state.value;
  useLayoutEffect(() => {
    const names = [asset?.trail.at(-1)?.name, now?.name, "oldbytes"];
    document.title = (now?.unsavedCount ? "● " : "") + [...new Set(names.filter(Boolean))].join(" · ");
  });
  if (!now) return <Banners />;
  const editor = (
    <main class="ob-pane st-editor" aria-disabled={!online.value}>
      {!!error && <Failure error={error} title="This cannot be opened" />}
      {asset && <Editor key={keyOf(asset)} asset={asset} />}
      {!route.value.asset && <Welcome state={now} />}
    </main>
  );
  const { detached } = route.value;
  return (
    <>
      {!detached && <TopBar state={now} />}
      <Banners />
      <Split name="asset tree" side="left" size={264} pane={!detached && <Assets current={asset} />}>
        <Split name="bottom panel" side="bottom" size={220} pane={panel.value && <BottomPanel />}>
          {editor}
        </Split>
      </Split>
      <StatusBar state={now} />
      <Dialogs />
      <Hazards />
    </>
  );
}
