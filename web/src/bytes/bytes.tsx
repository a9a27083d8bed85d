/** The tab that every asset has: hex view, field tree and inspector, which select each other. */
import { useState } from "preact/hooks";
import { Inspector } from "../inspector/inspector";
import { inWords, type Json, Split, useQuery } from "../kit";
import { request, revision } from "../server/connection";
import { nameOf } from "../server/documents";
import type { OpenAsset, PlacedNode } from "../server/types";
import { route } from "../services/route";
import { Hex } from "./hex";
import type { Selection } from "./selection";
import { Tools } from "./tools";

export function Bytes({ asset }: { asset: OpenAsset }) {
  const { path } = route.value;
  const { value: node } = useQuery(
    () => request<PlacedNode>("nearest", { asset: nameOf(asset), path }),
    [path, revision.value],
  );
  const [selection, setSelection] = useState<Selection>();
  const isValue = node?.trail.length && node.type.kind !== "record" && node.type.kind !== "list";
  const inspector = (
    <div class="ob-pane ob-side ob-scroll">
      {node && isValue ? (
        // A value is shown among its neighbours.
        <Inspector
          asset={asset}
          path={node.trail.at(-2)?.path ?? ""}
          marked={node.path}
          position={node.trail.at(-1)?.index}
        />
      ) : (
        node && <Inspector asset={asset} path={node.path} />
      )}
      {node?.path === "" && <Summary asset={asset} />}
    </div>
  );
  return (
    <div class="ob-pane" role="tabpanel" aria-label="Bytes">
      <Split name="inspector" side="right" size={332} pane={inspector}>
        <Split
          name="field tree"
          side="bottom"
          size={Math.round(innerHeight * 0.4)}
          pane={<Tools asset={asset} node={node} selection={selection} />}
        >
          <Hex asset={asset} node={node} onSelect={setSelection} />
        </Split>
      </Split>
    </div>
  );
}

function fact(value: Json): string {
  if (Array.isArray(value))
    return value.slice(0, 24).map(fact).join(", ") + (value.length > 24 ? ", …" : "") || "none";
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  return fact(Object.entries(value).map(([name, item]) => `${name.replaceAll("_", " ")} ${fact(item)}`));
}

/** What `oldbytes info` says. */
function Summary({ asset }: { asset: OpenAsset }) {
  const { value = {} } = useQuery(
    () => request<Record<string, Json>>("summary", { asset: nameOf(asset) }),
    [revision.value],
  );
  return (
    <section class="st-summary" aria-label="Summary">
      <h3 class="ob-heading">Summary</h3>
      <dl class="ob-facts">
        {Object.entries({ format: asset.format, ...value }).map(([name, item]) => (
          <div key={name}>
            <dt>{inWords(name)}</dt>
            <dd>{fact(item)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
