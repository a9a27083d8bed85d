import { IconButton, usePages, useQuery, Virtual, type VirtualHandle } from "@oldbytes/studio";
import {
  ChevronLeft,
  ChevronRight,
  Crosshair,
  ExternalLink,
  Gauge,
  History,
  MemoryStick,
  SquareDashedMousePointer,
} from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Menu, MenuBar, type MenuName } from "./menus";
import { ObjectRow, Objects, useObjectAt } from "./objects";
import { ROW_HEIGHT } from "./parts";
import { usePlayer } from "./player";
import { type Overlays, Stage } from "./screen";
import type { Address, Area, Drawing, Point, Session } from "./types";

interface Logged {
  channel: string;
  level: number;
  text: string;
  step: number;
  address: Address;
}

const OVERLAYS = [
  ["areas", "Hot areas", SquareDashedMousePointer],
  ["rate", "Instruction rate", Gauge],
  ["memory", "Memory", MemoryStick],
] as const;

/** An event is done at its step, so the step before stands at its instruction. */
function GoBack({ host, step }: Pick<Session, "host"> & { step: number }) {
  const go = () => host.call("go_to", { step: Math.max(step - 1, 0) });
  return <IconButton of={History} label="Go back to just before this" onClick={go} />;
}

function Log({ host, runKey, show }: Session) {
  const list = useRef<VirtualHandle>(null);
  const lines = usePages<Logged>((start, count) => host.call("log", { start, count }), [], runKey);
  useLayoutEffect(() => void (lines.total && list.current?.reveal(lines.total - 1)), [lines.total]);
  const row = (index: number) => {
    const line = lines.at(index);
    if (!line) return <div />;
    const { level, channel, text } = line;
    const tone = level >= 40 ? "ob-error" : level >= 30 ? "ob-warning" : level < 20 ? "ob-muted" : "";
    return (
      <div class="ob-row play-row" role="listitem">
        <span class="play-channel" data-channel={channel}>
          {channel}
        </span>
        <button
          type="button"
          class={`ob-grow ob-clip ${tone}`}
          title={text}
          onClick={() => show(line.address)}
        >
          {text}
        </button>
        <GoBack host={host} step={line.step} />
      </div>
    );
  };
  return (
    <Virtual
      role="list"
      aria-label="Log"
      count={lines.total ?? 0}
      rowHeight={ROW_HEIGHT}
      row={row}
      handle={list}
    />
  );
}

interface CallsProps extends Session {
  at: number;
  choose(at: number): void;
}

function Calls({ host, state, at, choose }: CallsProps) {
  const list = useRef<VirtualHandle>(null);
  const { drawings } = state.screen;
  useLayoutEffect(() => void (at >= 0 && list.current?.reveal(at)), [at]);
  const row = (index: number) => {
    const call = drawings[index] as Drawing;
    return (
      <div class={`ob-row play-row ${index === at ? "play-chosen" : ""}`} role="listitem">
        <button type="button" class="ob-grow play-call" title={call.place} onClick={() => choose(index)}>
          <span class="play-faint ob-mono">{index + 1}</span>
          <span class="ob-clip">{call.text}</span>
          <span class="ob-clip ob-mono ob-muted">{call.instruction}</span>
        </button>
        <GoBack host={host} step={call.step} />
      </div>
    );
  };
  if (!drawings.length) return <p class="play-hint">Nothing is drawn on this page.</p>;
  return (
    <Virtual
      role="list"
      aria-label="Drawing"
      count={drawings.length}
      rowHeight={ROW_HEIGHT}
      row={row}
      handle={list}
    />
  );
}

function PointHistory({ host, runKey, show, point }: Session & { point?: Point }) {
  const { value: calls } = useQuery(
    async () =>
      point && host.call<(Drawing & { character: string; shown: boolean })[]>("drawn_at", { ...point }),
    [point, runKey],
  );
  if (!calls) return <p class="play-hint">Click a point of the screen to see what has drawn there.</p>;
  if (!calls.length) return <p class="play-hint">No text has been drawn at this point.</p>;
  return (
    <ul class="ob-pane ob-scroll" aria-label="History of the point">
      {calls.map((call, at) => (
        <li key={at} class="ob-row play-row">
          <button
            type="button"
            class="ob-grow play-touch"
            title={call.place}
            onClick={() => show(call.address)}
          >
            <kbd>{call.character.trim() || "␣"}</kbd>
            <span class="ob-clip ob-mono">{call.instruction}</span>
            <span class="ob-muted">
              {call.shown ? "on screen" : `step ${call.step.toLocaleString("en")}`}
            </span>
          </button>
          <GoBack host={host} step={call.step} />
        </li>
      ))}
    </ul>
  );
}

/** The game's screen, over the log and the tools that explain its drawing. */
export function Game(session: Session) {
  const { host, state, show } = session;
  const [tab, setTab] = useState("Log");
  const [overlays, setOverlays] = useState<Overlays>({ areas: false, rate: false, memory: false });
  const [point, setPoint] = useState<Point>();
  const [chosen, setChosen] = useState<{ step: number; at: number }>();
  const { drawings, title } = state.screen;
  const at = Math.min(chosen?.step === state.step ? chosen.at : Infinity, drawings.length - 1);
  const choose = (index: number) => {
    const call = drawings[index];
    if (!call) return;
    setChosen({ step: state.step, at: index });
    show(call.address);
  };
  const isPicking = tab === "Point";
  const hasPicture = state.screen.modes !== null;
  const player = usePlayer(session, tab !== "Drawing");
  const [menu, setMenu] = useState<MenuName>();
  const [hovered, setHovered] = useState<Point>();
  const [marked, setMarked] = useState<Area>();
  const pointed = useObjectAt(session, isPicking && hasPicture ? (hovered ?? point) : undefined);
  return (
    <div class={`ob-pane ${host.detached ? "play-alone" : ""}`}>
      <div class="ob-toolbar">
        <strong class="ob-grow ob-clip">{title || "Game"}</strong>
        {OVERLAYS.map(([name, label, icon]) => (
          <IconButton
            key={name}
            of={icon}
            label={label}
            pressed={overlays[name]}
            onClick={() => setOverlays({ ...overlays, [name]: !overlays[name] })}
          />
        ))}
        {!host.detached && (
          <>
            <span class="ob-rule" />
            <IconButton
              of={Crosshair}
              label="Pick a point"
              pressed={isPicking}
              onClick={() => setTab(isPicking ? "Log" : "Point")}
            />
            <IconButton of={ExternalLink} label="Open in a second window" onClick={() => host.openWindow()} />
          </>
        )}
      </div>
      <Stage
        {...session}
        overlays={overlays}
        upTo={tab === "Drawing" ? at : undefined}
        point={isPicking ? point : undefined}
        pick={isPicking ? setPoint : undefined}
        hover={setHovered}
        marked={tab === "Objects" ? marked : pointed?.area}
        player={player}
        lookBack={() => setMenu("Backlog")}
      >
        {menu && <Menu {...session} name={menu} player={player} close={() => setMenu(undefined)} />}
      </Stage>
      {hasPicture && <MenuBar {...session} player={player} menu={menu} open={setMenu} />}
      {!host.detached && (
        <div class="ob-pane play-output">
          <div class="ob-toolbar">
            <div class="ob-segments">
              {["Log", ...(hasPicture ? ["Objects"] : []), "Drawing", "Point"].map((name) => (
                <button key={name} type="button" aria-pressed={tab === name} onClick={() => setTab(name)}>
                  {name}
                </button>
              ))}
            </div>
            <span class="ob-grow" />
            {isPicking && point && <span class="ob-mono ob-muted">{`${point.x}, ${point.y}`}</span>}
            {tab === "Drawing" && (
              <>
                <span class="ob-muted">{`Call ${at + 1} of ${drawings.length}`}</span>
                <IconButton
                  of={ChevronLeft}
                  label="Previous call"
                  disabled={at < 1}
                  onClick={() => choose(at - 1)}
                />
                <IconButton
                  of={ChevronRight}
                  label="Next call"
                  disabled={at === drawings.length - 1}
                  onClick={() => choose(at + 1)}
                />
              </>
            )}
          </div>
          {tab === "Log" && <Log {...session} />}
          {tab === "Drawing" && <Calls {...session} at={at} choose={choose} />}
          {tab === "Objects" && <Objects {...session} mark={setMarked} />}
          {pointed && (
            <ul aria-label="Object at the point">
              <ObjectRow object={pointed} show={show} />
            </ul>
          )}
          {isPicking && <PointHistory {...session} point={point} />}
        </div>
      )}
    </div>
  );
}
