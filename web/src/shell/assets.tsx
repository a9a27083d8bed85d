import { FolderOpen, Search, SearchX } from "lucide";
import { useMemo, useRef, useState } from "preact/hooks";
import { bytesInWords, Empty, Failure, Icon, KindIcon, useSettled } from "../kit";
import { request, revision, state } from "../server/connection";
import { keyOf } from "../server/documents";
import type { OpenAsset, TreeEntry } from "../server/types";
import { useCommand } from "../services/commands";
import { open, route } from "../services/route";
import type { Branch, TreeSource } from "../tree/branch";
import { Tree } from "../tree/tree";

const EVERYTHING: TreeSource<TreeEntry> = {
  root: keyOf({ file: "" }),
  load: (id, start, count) => request("assets", { asset: JSON.parse(id), start, count }),
  idOf: keyOf,
  expandable: (entry) => entry.expandable,
};

function found(text: string): TreeSource<TreeEntry> {
  return {
    ...EVERYTHING,
    load: (_, start, count) => request("search", { text, start, count }),
    expandable: () => false,
  };
}

function isEdited({ file, member }: TreeEntry): boolean {
  const within = (name: string) => name === file || (file.endsWith("/") && name.startsWith(file));
  return !member && !!state.value?.editedFiles.some(within);
}

function nothing({ pages }: Branch<TreeEntry>, text: string) {
  if (pages.error) return <Failure error={pages.error} />;
  if (!text) return <Empty icon={FolderOpen} title="This folder has no files" />;
  return (
    <Empty icon={SearchX} title={pages.growing ? "Looking inside archives…" : "No asset has that name"} />
  );
}

export function Assets({ current }: { current: OpenAsset | undefined }) {
  const [typed, setTyped] = useState("");
  const text = useSettled(typed.trim());
  const source = useMemo(() => (text ? found(text) : EVERYTHING), [text]);
  // After an edit, the view that it was made in is served first.
  const settledRevision = useSettled(revision.value, 300);
  const pane = useRef<HTMLElement>(null);
  const focus = (selector: string) => pane.current?.querySelector<HTMLElement>(selector)?.focus();
  useCommand({ group: "Go", title: "Search the assets", keys: "/", run: () => focus("input") });
  useCommand({ group: "Go", title: "Go to the asset tree", keys: "Alt+A", run: () => focus("[role=tree]") });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") setTyped("");
    if (event.key === "ArrowDown" || event.key === "Enter") focus("[role=tree]");
  };
  return (
    <nav class="ob-pane ob-side" aria-label="Assets" ref={pane}>
      <div class="ob-toolbar st-tall">
        <label class="ob-search ob-grow">
          <Icon of={Search} />
          <input
            class="ob-input"
            type="search"
            placeholder="Search assets"
            aria-label="Search assets"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={onKeyDown}
          />
        </label>
      </div>
      <Tree
        key={text}
        label="Assets"
        source={source}
        revision={settledRevision}
        selected={route.value.asset && keyOf(route.value.asset)}
        trail={text ? undefined : current?.trail.map((step) => ({ id: keyOf(step), index: step.index }))}
        foldsOnClick={(entry) => entry.kind === "folder"}
        onSelect={(entry, how) => entry.kind !== "folder" && open({ asset: entry }, how === "pointer")}
        empty={(root) => nothing(root, text)}
        draw={(entry, twisty) => (
          <>
            {!text && twisty}
            <KindIcon kind={entry.kind} />
            <span class="ob-clip st-name" title={entry.name}>
              {entry.name}
            </span>
            {isEdited(entry) && <span class="st-dot" role="img" aria-label="unsaved" />}
            <span class={`st-aside ob-clip ${text && "st-path"}`} title={entry.place}>
              <bdi>{text ? entry.place : entry.size !== null && bytesInWords(entry.size)}</bdi>
            </span>
          </>
        )}
      />
    </nav>
  );
}
