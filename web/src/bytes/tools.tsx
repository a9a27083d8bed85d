/** Below the hex view: the field tree, and the tools for finding out what the other bytes are. */
import { useState } from "preact/hooks";
import type { OpenAsset, PlacedNode } from "../server/types";
import { useCommand } from "../services/commands";
import { AsPicture } from "./as-picture";
import { askField } from "./declaring";
import { Fields } from "./fields";
import { Findings, Overview, useScan } from "./findings";
import { Numbers } from "./numbers";
import type { Selection } from "./selection";

const TOOLS = ["Fields", "Findings", "Number", "As picture"] as const;
const LARGE_BYTES = 64 << 20;

export function Tools(props: { asset: OpenAsset; node: PlacedNode | undefined; selection?: Selection }) {
  const { asset, node, selection } = props;
  const isUnknown = asset.format === "unknown";
  const [tool, setTool] = useState<(typeof TOOLS)[number]>(
    isUnknown && asset.size <= LARGE_BYTES ? "Findings" : "Fields",
  );
  const scan = useScan(asset, tool === "Findings");
  const showFields = () => setTool("Fields");
  const makeField = () => askField(asset, selection, showFields);
  useCommand({ group: "Bytes", title: "Make a field of the selection…", run: makeField });
  return (
    <div class="ob-pane">
      <Overview scan={scan} size={asset.size} selection={selection} />
      <div class="ob-toolbar">
        <div class="ob-segments">
          {TOOLS.map((name) => (
            <button type="button" key={name} aria-pressed={name === tool} onClick={() => setTool(name)}>
              {name}
            </button>
          ))}
        </div>
        <span class="ob-grow" />
        {!asset.whyUndeclarable && (
          <button type="button" class="ob-button" onClick={makeField}>
            Make a field…
          </button>
        )}
      </div>
      {tool === "Fields" && <Fields asset={asset} node={node} />}
      {tool === "Findings" && <Findings asset={asset} scan={scan} />}
      <Numbers asset={asset} isShowing={tool === "Number"} />
      <AsPicture asset={asset} selection={selection} isShowing={tool === "As picture"} onMade={showFields} />
    </div>
  );
}
