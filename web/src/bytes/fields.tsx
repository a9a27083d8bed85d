import { ListTree } from "lucide";
import { useMemo } from "preact/hooks";
import { nameInList } from "../inspector/rows";
import {
  bytesInWords,
  Empty,
  Failure,
  hex,
  type NodeInfo,
  plural,
  reasonOf,
  SeverityIcon,
  spell,
} from "../kit";
import { request, revision } from "../server/connection";
import { nameOf } from "../server/documents";
import type { OpenAsset, PlacedNode } from "../server/types";
import { open, route } from "../services/route";
import type { TreeSource } from "../tree/branch";
import { Tree } from "../tree/tree";

/** The tint that a field has here and in the hex view. */
export function tintOf(position: number, gap: boolean): string {
  return gap ? "st-gap" : `st-tint-${position % 6}`;
}

type Entry = NodeInfo & { position: number };

/** Text on one line, in quotes only where they show something: that it is empty, or has space at an end. */
function visible(text: string): string {
  const escaped = text.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
  return text && text === text.trim() ? escaped : `"${escaped}"`;
}

function Value({ node }: { node: NodeInfo }) {
  const { kind } = node.type;
  if (node.error) {
    return (
      <span class="ob-error" title={node.error}>
        {reasonOf(node.error)}
      </span>
    );
  }
  const label = node.label && <span class="ob-muted"> {node.label}</span>;
  if (kind === "record") return <>{label}</>;
  if (kind === "list") return <span class="ob-muted">{node.label ?? plural(node.count, "item")}</span>;
  const isBytes = kind === "bytes" || kind === "gap";
  const digits =
    isBytes &&
    spell(node.value)
      .slice(0, 16)
      .toUpperCase()
      .replace(/..(?=.)/g, "$& ");
  return (
    <>
      {kind === "colour" && <span class="st-swatch" style={{ background: spell(node.value) }} />}
      <span class={`ob-mono ${isBytes ? "ob-muted" : ""}`}>
        {isBytes
          ? digits + ((node.size ?? 0) > 8 ? " …" : "")
          : kind === "text"
            ? visible(spell(node.value))
            : spell(node.value)}
      </span>
      {label}
    </>
  );
}

function sizeOf({ locations }: NodeInfo): string {
  const bits = locations.reduce((sum, place) => sum + place.bits, 0);
  return !locations.length ? "" : bits % 8 ? plural(bits, "bit") : bytesInWords(bits / 8);
}

const HEADER = (
  <div class="ob-row ob-columns">
    <span>Field</span>
    <span>Value</span>
    <span>Type</span>
    <span>Offset</span>
    <span>Size</span>
  </div>
);

export function Fields({ asset, node }: { asset: OpenAsset; node: PlacedNode | undefined }) {
  const source = useMemo<TreeSource<Entry>>(
    () => ({
      root: "",
      async load(path, start, count) {
        const args = { asset: nameOf(asset), path, start, count, brief: true };
        const { total, items } = await request<{ total: number; items: NodeInfo[] }>("children", args);
        return { total, items: items.map((item, offset) => ({ ...item, position: start + offset })) };
      },
      idOf: (entry) => entry.path,
      expandable: (entry) => entry.count > 0,
    }),
    [],
  );
  const edit = () =>
    document.querySelector<HTMLElement>(".st-marked :is(input, select, textarea):enabled")?.focus();
  return (
    <Tree
      label="Fields"
      class="st-fields"
      source={source}
      revision={revision.value}
      selected={route.value.path}
      trail={node?.trail.map(({ path, index }) => ({ id: path, index }))}
      header={HEADER}
      onSelect={(entry) => open({ path: entry.path })}
      onActivate={edit}
      empty={({ pages }) => {
        const fault = pages.error ?? node?.error;
        return fault ? (
          <Failure error={fault} title="No field could be read" />
        ) : (
          <Empty icon={ListTree} title="It has no fields" />
        );
      }}
      draw={(entry, twisty) => {
        const { kind, name } = entry.type;
        const [place] = entry.locations;
        const isValue = kind !== "record" && kind !== "list";
        return (
          <>
            <span class="st-field-name">
              {twisty}
              {entry.error ? (
                <SeverityIcon severity="error" />
              ) : (
                isValue && <span class={`st-swatch ${place ? tintOf(entry.position, kind === "gap") : ""}`} />
              )}
              <span class="ob-clip">{nameInList(entry)}</span>
            </span>
            <span class="ob-clip">
              <Value node={entry} />
            </span>
            <span class="ob-clip ob-muted">{kind === "gap" ? "not parsed" : name || kind}</span>
            <span class="ob-clip ob-mono ob-muted" title={place?.stream ? `In ${place.stream}` : undefined}>
              {place && `${place.stream ? "↳" : ""}0x${hex(place.start)}`}
            </span>
            <span class="ob-clip ob-mono ob-muted">{sizeOf(entry)}</span>
          </>
        );
      }}
    />
  );
}
