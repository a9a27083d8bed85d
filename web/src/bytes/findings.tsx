/** What `oldbytes scan` makes of the file, as a list and as a strip. */
import { ScanSearch } from "lucide";
import { useLayoutEffect, useState } from "preact/hooks";
import { bytesInWords, Empty, Failure, hex, useOnce, useQuery, useSettled } from "../kit";
import { listen, request, revision } from "../server/connection";
import { nameOf } from "../server/documents";
import type { OpenAsset } from "../server/types";
import { open } from "../services/route";
import { declare } from "./declaring";
import { type Selection, selectBytes } from "./selection";

/** In the order of their tints. */
const KINDS = ["records", "table", "text", "high-entropy", "compressed", "embedded"];
const TYPING_MILLISECONDS = 400;

interface Finding {
  kind: string;
  offset: number;
  size: number;
  what: string;
  evidence: string;
}

interface Scan {
  running?: boolean;
  error?: unknown;
  /** The largest of each kind. `counts` has them all. */
  findings?: Finding[];
  counts?: Record<string, number>;
  entropy?: number[];
  /** A directory was found that no field explains yet. */
  hasNewDirectory?: boolean;
}

const tintOf = (kind: string) => `st-tint-${KINDS.indexOf(kind)}`;

/** The latest scan. It follows edits only while it `isWanted`. */
export function useScan(asset: OpenAsset, isWanted: boolean): Scan {
  const [heard, setHeard] = useState(0);
  useLayoutEffect(() => listen(({ event }) => void (event === "scan" && setHeard((count) => count + 1))), []);
  const settled = useSettled(revision.value, TYPING_MILLISECONDS);
  const { value, error } = useQuery(
    async (): Promise<Scan | undefined> =>
      isWanted ? request<Scan>("findings", { asset: nameOf(asset) }) : value,
    [isWanted, heard, settled],
  );
  return value ?? { running: !error, error };
}

/** The whole file from left to right: its entropy as a curve, and the findings below that. */
export function Overview({ scan, size, selection }: { scan: Scan; size: number; selection?: Selection }) {
  const { entropy = [], findings = [] } = scan;
  if (!entropy.length) return null;
  const percent = (bytes: number) => `${(100 * bytes) / size}%`;
  const go = (event: PointerEvent) => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const offset = Math.floor(((event.clientX - left) / width) * size);
    if (event.buttons === 1) selectBytes(Math.max(0, Math.min(offset, size - 1)), 1);
  };
  return (
    <div
      class="st-overview"
      role="img"
      aria-label="Overview of the file"
      title="The whole file. The curve is its entropy, and the colours are the findings."
      onPointerDown={go}
      onPointerMove={go}
    >
      <svg viewBox={`0 0 ${entropy.length} 8`} preserveAspectRatio="none" aria-hidden="true">
        <path d={`M0 8${entropy.map((bits) => `V${8 - bits}h1`).join("")}V8`} />
      </svg>
      {findings.toReversed().map(({ kind, offset, size, what }) => (
        <span
          key={`${kind} ${offset}`}
          class={tintOf(kind)}
          title={what}
          style={{ left: percent(offset), width: percent(size) }}
        />
      ))}
      {selection?.anchor === null && (
        <mark style={{ left: percent(selection.offset), width: percent(selection.size) }} />
      )}
    </div>
  );
}

export function Findings({ asset, scan }: { asset: OpenAsset; scan: Scan }) {
  const { findings, counts = {}, running } = scan;
  const [only, setOnly] = useState("");
  const [openMembers, isBusy] = useOnce(async () => {
    const next = "Drop a file on a member to replace it.";
    if (await declare("declare_directory", { asset: nameOf(asset) }, next))
      open({ view: "members", path: "" });
  });
  if (scan.error) return <Failure error={scan.error} title="It could not be scanned" />;
  if (!findings?.length) return <Empty icon={ScanSearch} title={running ? "Scanning…" : "Nothing found"} />;
  const kinds = Object.keys(counts).filter((kind) => !counts[only] || kind === only);
  const shown = findings.filter(({ kind }) => kinds.includes(kind));
  const more = kinds.reduce((sum, kind) => sum + (counts[kind] ?? 0), 0) - shown.length;
  return (
    <section class="ob-pane" aria-label="Findings" aria-busy={running}>
      <div class="ob-toolbar">
        {Object.entries(counts).map(([kind, count]) => (
          <button
            type="button"
            key={kind}
            class="ob-button ob-quiet"
            aria-pressed={kind === only}
            onClick={() => setOnly(kind === only ? "" : kind)}
          >
            <span class={`st-swatch ${tintOf(kind)}`} /> {kind} {count.toLocaleString("en")}
          </button>
        ))}
        <span class="ob-grow ob-clip ob-muted">{running && "Scanning…"}</span>
      </div>
      <div class="ob-scroll">
        {shown.map(({ kind, offset, size, what, evidence }) => (
          <div key={`${kind} ${offset}`} class="st-finding">
            <button type="button" class="ob-row ob-grow" onClick={() => selectBytes(offset, size)}>
              <span class={`st-swatch ${tintOf(kind)}`} />
              <span class="ob-mono">{hex(offset, 8)}</span>
              <span class="ob-muted">{bytesInWords(size)}</span>
              <span>
                {what} <span class="ob-muted">· {evidence}</span>
              </span>
            </button>
            {kind === "table" && scan.hasNewDirectory && !asset.whyUndeclarable && (
              <button
                type="button"
                class="ob-button ob-primary"
                title="Write a declaration of the directory beside this file, and read the file with it"
                disabled={running}
                aria-disabled={isBusy}
                onClick={openMembers}
              >
                Open as an archive
              </button>
            )}
          </div>
        ))}
        {more > 0 && (
          <p class="ob-row ob-muted">
            And {more.toLocaleString("en")} smaller ones, which oldbytes scan --all lists.
          </p>
        )}
      </div>
    </section>
  );
}
