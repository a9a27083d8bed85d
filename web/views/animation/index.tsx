import "./style.css";
import {
  DropZone,
  Empty,
  Failure,
  FileButton,
  type Host,
  IconButton,
  moveByKey,
  preactView,
  Split,
  useCommands,
  useParam,
  useQuery,
  useRevision,
  Virtual,
  type VirtualHandle,
} from "@oldbytes/studio";
import { Clapperboard, Pause, Play } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Export, Stage, useVariant, type Variant, Variants } from "../shared/media";

interface Facts {
  animation: string;
  frames: { x: number; y: number; width: number; height: number; milliseconds: number }[];
  variants: Variant[];
}

const SHORTEST_MILLISECONDS = 20;

function Player({ host, facts }: { host: Host; facts: Facts }) {
  const { animation, frames } = facts;
  const [variant, setVariant] = useVariant(facts.variants);
  const [playing, setPlaying] = useState(!matchMedia("(prefers-reduced-motion)").matches);
  const [count, setCount] = useState(0);
  const shown = count % frames.length;
  useCommands(host, [{ title: "Play or pause", keys: "Space", run: () => setPlaying((now) => !now) }]);
  // A layout effect, so that pausing on a frame cancels the timer before it can move on.
  useLayoutEffect(() => {
    if (!playing) return;
    const timer = setTimeout(
      () => setCount(count + 1),
      Math.max(frames[shown]?.milliseconds ?? 0, SHORTEST_MILLISECONDS),
    );
    return () => clearTimeout(timer);
  }, [playing, count]);

  const left = Math.min(...frames.map(({ x }) => x));
  const top = Math.min(...frames.map(({ y }) => y));
  const width = Math.max(...frames.map((frame) => frame.x + frame.width)) - left;
  const height = Math.max(...frames.map((frame) => frame.y + frame.height)) - top;
  const address = (index: number) => host.url("frame", { animation, index, variant });
  const pause = () => setPlaying(false);
  const hold = (index: number) => [setPlaying(false), setCount(index)];
  const replace = (index: number) => (file: File) => {
    hold(index);
    return host.call("replace", { animation, index, file });
  };
  return (
    <>
      <div class="ob-toolbar">
        <IconButton
          of={playing ? Pause : Play}
          label={playing ? "Pause" : "Play"}
          onClick={() => setPlaying(!playing)}
        />
        <span class="ob-muted animation-count">
          Frame {shown + 1} of {frames.length} · {frames[shown]?.milliseconds} ms
        </span>
        <Variants variants={facts.variants} chosen={variant} choose={setVariant} />
        <span class="ob-grow" />
        <Export
          host={host}
          label="Export GIF"
          href={host.url("gif", { animation, variant })}
          suffix={` ${animation}.gif`}
        />
      </div>
      <DropZone label={`Replace frame ${shown + 1}`} onFile={replace(shown)} onOver={pause}>
        <Stage width={width} height={height}>
          {(zoom) =>
            frames.map((frame, index) => (
              <img
                key={index}
                src={address(index)}
                alt=""
                hidden={index !== shown}
                width={frame.width * zoom}
                height={frame.height * zoom}
                style={{ left: `${(frame.x - left) * zoom}px`, top: `${(frame.y - top) * zoom}px` }}
              />
            ))
          }
        </Stage>
      </DropZone>
      <div class="animation-frames">
        <div class="animation-strip">
          {frames.map((_, index) => (
            <DropZone key={index} label={`Frame ${index + 1}`} onFile={replace(index)}>
              <button
                type="button"
                class="ob-checks ob-pixels"
                aria-pressed={index === shown}
                onClick={() => hold(index)}
              >
                <img src={address(index)} alt={`Frame ${index + 1}`} draggable={false} />
              </button>
            </DropZone>
          ))}
        </div>
        {/* It holds still, so that these mean the frame that is seen. */}
        <span class="animation-files" onPointerDown={pause} onFocusIn={pause}>
          <FileButton label="Replace the frame…" onFile={replace(shown)} />
          <Export
            host={host}
            label="Export the frame"
            href={host.url("frame", { animation, index: shown, variant: null })}
            suffix={` ${animation} ${shown + 1}.png`}
          />
        </span>
      </div>
    </>
  );
}

function Sheet({ host }: { host: Host }) {
  const hasSheet = useQuery(() => host.call<boolean>("has_sheet"), []).value;
  if (!hasSheet) return null;
  return (
    <div class="animation-sheet">
      <span class="ob-muted">Every frame in one picture, to paint on</span>
      <Export host={host} label="Export the sheet" href={host.url("sheet", {})} suffix=" sheet.png" />
      <FileButton label="Import a sheet…" onFile={(file) => host.call("replace_sheet", { file })} />
    </div>
  );
}

function Names(props: { host: Host; names: string[]; chosen: number; choose(index: number): void }) {
  const { host, names, chosen, choose } = props;
  const list = useRef<VirtualHandle>(null);
  const onKeyDown = (event: KeyboardEvent) => {
    const next = moveByKey(event, chosen, names.length) ?? chosen;
    choose(next);
  };
  useLayoutEffect(() => list.current?.reveal(chosen), [chosen]);
  const row = (index: number) => (
    <div
      class="ob-row"
      role="option"
      tabIndex={-1}
      aria-selected={index === chosen}
      onPointerDown={() => choose(index)}
    >
      <span class="ob-clip">{names[index]}</span>
    </div>
  );
  return (
    <div class="ob-pane ob-side">
      <div class="ob-toolbar">
        <h2 class="ob-heading">Animations</h2>
      </div>
      <Virtual
        role="listbox"
        aria-label="Animations"
        tabIndex={0}
        onKeyDown={onKeyDown}
        count={names.length}
        rowHeight={24}
        row={row}
        handle={list}
      />
      <Sheet host={host} />
    </div>
  );
}

export const mount = preactView(({ host }) => {
  const revision = useRevision(host);
  const names = useQuery(() => host.call<string[]>("names"), [revision]);
  const [wanted, setWanted] = useParam(host, "animation", "" as string);
  const chosen = Math.max(names.value?.indexOf(wanted) ?? 0, 0);
  const choose = (index: number) => setWanted(names.value?.[index] ?? "");
  const animation = names.value?.[chosen];
  const facts = useQuery(
    async () => (animation === undefined ? undefined : host.call<Facts>("facts", { animation })),
    [animation, revision],
  );
  if (names.error) return <Failure error={names.error} />;
  if (names.value?.length === 0) return <Empty icon={Clapperboard} title="It has no animations" />;
  return (
    <Split
      name="animations"
      side="right"
      size={220}
      pane={<Names host={host} names={names.value ?? []} chosen={chosen} choose={choose} />}
    >
      {!!facts.error && <Failure error={facts.error} />}
      {facts.value?.frames.length === 0 && <Empty icon={Clapperboard} title="This animation has no frames" />}
      {!!facts.value?.frames.length && (
        <div class="ob-pane" aria-disabled={facts.value.animation !== animation || undefined}>
          <Player host={host} facts={facts.value} />
        </div>
      )}
    </Split>
  );
});
