/** The selection, or all from the cursor on, as pixels. */
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { Failure, FileButton, hex, useQuery, useSettled } from "../kit";
import { request, revision } from "../server/connection";
import { nameOf } from "../server/documents";
import type { OpenAsset } from "../server/types";
import { askPicture } from "./declaring";
import { parseHex } from "./dump";
import type { Selection } from "./selection";

const PALETTE_BYTES = 768;

/** It outlives the asset, since a palette is often in another file than its pictures. */
const palette = signal<{ name: string; file: Blob | Uint8Array } | null>(null);

/** 256 colours as R, G and B. If none passes 63, they are the VGA's six bits. */
async function takePalette(asset: OpenAsset, { anchor, offset, size }: Selection): Promise<void> {
  const wanted = {
    asset: nameOf(asset),
    anchor,
    offset,
    size: size > 1 ? Math.min(size, PALETTE_BYTES) : PALETTE_BYTES,
  };
  const stored = parseHex((await request<{ bytes: string }>("hex", wanted)).bytes);
  const file = new Uint8Array(PALETTE_BYTES);
  file.set(stored.every((part) => part < 64) ? stored.map((part) => Math.round((part * 255) / 63)) : stored);
  palette.value = { name: `0x${hex(offset)} in ${asset.trail.at(-1)?.name}`, file };
}

interface Props {
  asset: OpenAsset;
  selection?: Selection;
  isShowing: boolean;
  onMade(): void;
}

export function AsPicture({ asset, selection, isShowing, onMade }: Props) {
  const [width, setWidth] = useState(320);
  const [depth, setDepth] = useState("8 bits");
  const [zoom, setZoom] = useState(1);
  const { value: depths = {} } = useQuery(
    async () => (isShowing ? request<Record<string, number>>("depths") : undefined),
    [isShowing],
  );
  const from = selection ?? { offset: 0, size: 1, anchor: null, encoding: "" };
  const { offset, anchor } = from;
  const size = from.size > 1 ? from.size : null;
  const look = { width, depth, palette: palette.value?.file ?? null };
  const settled = useSettled([offset, size, anchor, width, depth, revision.value].join(), 40);
  const { value: shown, error } = useQuery(async () => {
    if (!isShowing) return undefined;
    type Reply = { png: string; height: number; size: number };
    const reply = await request<Reply>("as_picture", { asset: nameOf(asset), anchor, offset, size, look });
    return { ...reply, offset, anchor, look, address: `data:image/png;base64,${reply.png}` };
  }, [isShowing, settled, palette.value]);
  if (!isShowing) return null;
  const isIndexed = (depths[depth] ?? 8) <= 8;
  return (
    <section class="ob-pane" aria-label="Bytes as a picture">
      <div class="ob-toolbar">
        <label for="picture-width">Width</label>
        <input
          id="picture-width"
          class="ob-input st-width-box"
          type="number"
          min={1}
          value={width || ""}
          onInput={(event) => setWidth(Math.trunc(Number(event.currentTarget.value)))}
        />
        <select
          class="ob-input"
          aria-label="Depth"
          value={depth}
          onChange={(event) => setDepth(event.currentTarget.value)}
        >
          {Object.keys(depths).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <select
          class="ob-input"
          aria-label="Zoom"
          value={zoom}
          onChange={(event) => setZoom(Number(event.currentTarget.value))}
        >
          {[1, 2, 4, 8].map((times) => (
            <option key={times} value={times}>
              {times}×
            </option>
          ))}
        </select>
        {isIndexed && (
          <>
            <span class="ob-rule" />
            <button
              type="button"
              class="ob-button"
              title="Take the colours from the bytes at the cursor. They stay when you open another file."
              onClick={() => takePalette(asset, from)}
            >
              Palette at the cursor
            </button>
            <FileButton
              label="Palette file…"
              onFile={(file) => (palette.value = { name: file.name, file })}
            />
            {palette.value && (
              <button type="button" class="ob-button ob-quiet" onClick={() => (palette.value = null)}>
                Greys
              </button>
            )}
          </>
        )}
      </div>
      {!!error && <Failure error={error} />}
      {shown && (
        <>
          <div class="ob-pane ob-scroll ob-checks st-as-picture">
            <img
              class="ob-pixels"
              alt="The bytes as pixels"
              src={shown.address}
              width={shown.look.width * zoom}
            />
          </div>
          <div class="st-hex-status ob-muted">
            <span class="ob-grow ob-clip">
              {shown.look.width} × {shown.height}, from 0x{hex(shown.offset)} up to 0x
              {hex(shown.offset + shown.size)}
              {isIndexed && palette.value && `; the palette is ${palette.value.name}`}
            </span>
            {!asset.whyUndeclarable && shown.anchor === null && (
              <button type="button" class="ob-badge" onClick={() => askPicture(asset, shown, onMade)}>
                Make a field of this picture…
              </button>
            )}
          </div>
        </>
      )}
    </section>
  );
}
