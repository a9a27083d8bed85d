/** An archive's members as tiles. A file dropped on a tile replaces that member. */
import "./gallery.css";
import {
  type AssetEntry,
  bytesInWords,
  DropZone,
  Empty,
  Failure,
  type Host,
  KindIcon,
  moveByKey,
  type Page,
  usePages,
  useRevision,
  useSize,
  Virtual,
  type VirtualHandle,
} from "@oldbytes/studio";
import { PackageOpen } from "lucide";
import { useRef, useState } from "preact/hooks";

const CAPTION_HEIGHT = 28;
const REPLACEABLE = ["picture", "palette", "sound", "unknown"];

function Thumbnail({ host, entry, room }: { host: Host; entry: AssetEntry; room: number }) {
  const [failed, setFailed] = useState("");
  const address = host.url("picture", { member: entry.member });
  if (entry.kind !== "picture" || failed === address) {
    return (
      <span class="gallery-plain">
        <KindIcon kind={failed ? "broken" : entry.kind} />
        {bytesInWords(entry.size ?? 0)}
      </span>
    );
  }
  const fit = ({ currentTarget: image }: { currentTarget: HTMLImageElement }) => {
    const zoom = room / Math.max(image.naturalWidth, image.naturalHeight);
    image.style.width = `${image.naturalWidth * (zoom < 1 ? zoom : Math.min(Math.floor(zoom), 4))}px`;
    image.classList.toggle("ob-pixels", zoom >= 1);
  };
  return (
    <span class="ob-checks">
      <img src={address} alt="" fetchpriority="low" onLoad={fit} onError={() => setFailed(address)} />
    </span>
  );
}

export function Gallery({ host, tile }: { host: Host; tile: number }) {
  const pane = useRef<HTMLDivElement>(null);
  const columns = Math.max(Math.floor((useSize(pane).width - 28) / tile), 1);
  const members = usePages(
    (start, count) => host.call<Page<AssetEntry>>("members", { start, count }),
    [],
    useRevision(host),
  );
  const list = useRef<VirtualHandle>(null);
  const [cursor, setCursor] = useState(0);
  const total = members.total ?? 0;

  const onKeyDown = (event: KeyboardEvent) => {
    const row = moveByKey(
      event,
      Math.floor(cursor / columns),
      Math.ceil(total / columns),
      list.current?.rowsInView,
    );
    const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0;
    const next = Math.max(
      0,
      Math.min(row === undefined ? cursor + across : row * columns + (cursor % columns), total - 1),
    );
    const entry = members.at(next);
    setCursor(next);
    list.current?.reveal(Math.floor(next / columns));
    if (event.key === "Enter" && entry) host.open({ asset: entry });
  };
  const drawTile = (index: number) => {
    const entry = index < total ? members.at(index) : undefined;
    if (!entry) return <span key={index} />;
    const replace = (file: File) => host.call("replace_member", { member: entry.member, file });
    return (
      <DropZone
        key={index}
        label={`Replace ${entry.name}`}
        onFile={REPLACEABLE.includes(entry.kind) ? replace : undefined}
      >
        <button
          type="button"
          class={`gallery-tile ${index === cursor ? "ob-cursor" : ""}`}
          tabIndex={-1}
          title={entry.name}
          onClick={() => host.open({ asset: entry })}
        >
          <Thumbnail key={entry.member} host={host} entry={entry} room={tile - 20} />
          <span class="ob-clip">{entry.name}</span>
        </button>
      </DropZone>
    );
  };
  const drawRow = (row: number) => (
    <div class="gallery-row" style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}>
      {Array.from({ length: columns }, (_, column) => drawTile(row * columns + column))}
    </div>
  );
  return (
    <div class="ob-pane" ref={pane}>
      {members.error ? (
        <Failure error={members.error} />
      ) : members.total === 0 ? (
        <Empty icon={PackageOpen} title="It has no members that can be listed">
          <p>If it is damaged, the Bytes tab shows how far it can be read.</p>
        </Empty>
      ) : (
        <Virtual
          role="group"
          aria-label="Members"
          tabIndex={0}
          onKeyDown={onKeyDown}
          count={Math.ceil(total / columns)}
          rowHeight={tile + CAPTION_HEIGHT}
          row={drawRow}
          handle={list}
        />
      )}
    </div>
  );
}
