import { Icon, plural, useSize } from "@oldbytes/studio";
import { Play } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Prompt } from "./parts";
import type { Player } from "./player";
import type { Area, Drawing, Point, Screen, Session, State } from "./types";

export interface Overlays {
  areas: boolean;
  rate: boolean;
  memory: boolean;
}

interface StageProps extends Session {
  overlays: Overlays;
  /** Show the page as it was after this call, by its position. */
  upTo?: number;
  point?: Point;
  /** If given, a click picks a point and does not go to the game. */
  pick?(point: Point): void;
  hover?(point?: Point): void;
  /** An object's place, to be outlined. */
  marked?: Area;
  player: Player;
  /** Called when the wheel is turned back. */
  lookBack(): void;
  children?: ComponentChildren;
}

const KEYS: Record<string, string> = { Enter: "enter", " ": "space", Control: "control", Shift: "shift" };
const BUTTONS: Record<number, string> = { 0: "left", 2: "right" };
const PADDING = 10;
const CHOICE_HEIGHT = 32;

function boxOf({ edges, y, size }: Drawing): Area {
  const x = edges[0] ?? 0;
  return { x, y, width: (edges.at(-1) ?? x) - x, height: size };
}

function widthsOf({ edges }: Drawing): number[] {
  return edges.slice(1).map((edge, at) => edge - (edges[at] ?? 0));
}

/** The game's font is not at hand, so each character is centred in the cell that the game gives it. */
function Text({ drawing }: { drawing: Drawing }) {
  const { edges, y, size, text } = drawing;
  return (
    <text
      x={widthsOf(drawing)
        .map((width, at) => (edges[at] ?? 0) + width / 2)
        .join(" ")}
      y={y + size * 0.8}
      font-size={size * 0.86}
      font-style={drawing.style === "italic" ? "italic" : undefined}
      fill={drawing.colour}
    >
      {text}
    </text>
  );
}

function Picture({
  screen,
  upTo,
  point,
  marked,
  areas,
}: {
  screen: Screen;
  upTo?: number;
  point?: Point;
  marked?: Area;
  areas: boolean;
}) {
  const { width, height, drawings } = screen;
  const latest = upTo === undefined ? undefined : drawings[upTo];
  const pitches = new Set(
    drawings.flatMap((each) => widthsOf(each).map((cell) => (cell / each.size).toFixed(2))),
  );
  return (
    <svg viewBox={`0 0 ${width} ${height}`} role="group" aria-label="Text window">
      {screen.windows.map(({ area, speaker }, at) => (
        <g key={at}>
          <rect
            class="play-window"
            x={area.x - PADDING}
            y={area.y - PADDING}
            width={area.width + 2 * PADDING}
            height={area.height + 2 * PADDING}
          />
          <text class="play-speaker" x={area.x} y={area.y - 2 * PADDING}>
            {speaker}
          </text>
        </g>
      ))}
      <g class={pitches.size > 4 ? "play-words" : "play-words play-fixed"}>
        {drawings.slice(0, upTo === undefined ? undefined : upTo + 1).map((each, at) => (
          <Text key={at} drawing={each} />
        ))}
      </g>
      {marked && <rect class="play-mark" {...marked} />}
      {latest && <rect class="play-mark" {...boxOf(latest)} />}
      {areas && screen.wait && screen.wait !== "choice" && (
        <rect class="play-hot" x={1} y={1} width={width - 2} height={height - 2} />
      )}
      {areas &&
        screen.hotAreas.map(
          ({ area, number }, at) =>
            area && (
              <g key={at}>
                <rect class="play-hot" {...area} />
                <text class="play-hot-number" x={area.x + 4} y={area.y + 14}>
                  {number}
                </text>
              </g>
            ),
        )}
      {point && <path class="play-mark" d={`M${point.x} 0V${height}M0 ${point.y}H${width}`} />}
    </svg>
  );
}

function Meters({ state: { meter }, overlays }: { state: State; overlays: Overlays }) {
  const lines = [
    ...(overlays.rate ? [`${plural(Number(meter.rate.toPrecision(3)), "instruction")}/s`] : []),
    ...(overlays.memory
      ? [
          `${plural(meter.numbers, "number")}, ${plural(meter.strings, "string")} in use`,
          `${plural(meter.characters, "character")}, ${plural(meter.depth, "frame")}`,
        ]
      : []),
  ];
  return lines.length ? (
    <p class="play-meters ob-mono" role="note" aria-label="Meters">
      {lines.join("\n")}
    </p>
  ) : null;
}

/** The game's screen, as large as fits. */
export function Stage(props: StageProps) {
  const { host, state, send, overlays, upTo, point, pick, player } = props;
  const room = useRef<HTMLDivElement>(null);
  const size = useSize(room);
  const { screen, step } = state;
  const scale = Math.min(size.width / screen.width, size.height / screen.height);
  const takesClicks = screen.wait === "pause" || screen.wait === "click";

  const hasPicture = screen.modes !== null;

  const placeIn = (event: MouseEvent): Point => {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    return { x: Math.floor((event.clientX - box.x) / scale), y: Math.floor((event.clientY - box.y) / scale) };
  };
  const click = (event: MouseEvent) => {
    if (event.type === "contextmenu") event.preventDefault();
    if (pick) return pick(placeIn(event));
    if (hasPicture || !takesClicks) return;
    return host.call("answer", { step, ...placeIn(event), right: event.type === "contextmenu" });
  };
  const pointing = (kind: "move" | "press" | "release") => (event: PointerEvent) => {
    const name = kind === "move" ? "" : BUTTONS[event.button];
    const isOnControl = (event.target as Element).closest("input, .ob-button, .play-unplaced");
    if (pick) return props.hover?.(placeIn(event));
    if (!hasPicture || name === undefined || (isOnControl && name === "left")) return;
    if (kind === "press") (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    if (kind === "release") (event.currentTarget as HTMLElement).focus();
    player.give({ kind, name, ...placeIn(event), is_deliberate: kind === "press" });
  };
  const takeKeys = () => room.current?.querySelector<HTMLElement>(".play-screen")?.focus();
  const hasMenu = !!props.children;
  // A menu that closes would leave the focus nowhere.
  useLayoutEffect(() => (hasMenu ? takeKeys : undefined), [hasMenu]);
  const start = () => {
    takeKeys();
    return host.call("resume");
  };
  const choose = (choice: number) => {
    takeKeys();
    return host.call("answer", { step, choice });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const name = KEYS[event.key];
    const isShortcut = (event.ctrlKey && name !== "control") || event.altKey || event.metaKey;
    if (event.target !== event.currentTarget || isShortcut) return;
    const chosen = screen.choices[Number(event.key) - 1];
    const goesOn = name === "enter" || name === "space";
    if (chosen?.enabled) void choose(chosen.number);
    else if (hasPicture && name) player.key(name, true, goesOn);
    else if (takesClicks && goesOn) void host.call("answer", { step });
    else return;
    event.preventDefault();
  };
  const placeOf = (area: Area | null, at: number) => {
    const { x, y, width, height } = area ?? {
      x: screen.width / 8,
      y: (at * 1.25 + 1) * CHOICE_HEIGHT,
      width: screen.width * 0.75,
      height: CHOICE_HEIGHT,
    };
    const lengths = { left: x, top: y, width, height, fontSize: Math.min(height * 0.68, 22) };
    return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length * scale}px`]));
  };
  return (
    <div class="play-stage" ref={room} style={{ aspectRatio: `${screen.width} / ${screen.height}` }}>
      <div
        class="play-screen"
        role="application"
        aria-label="Game screen"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the game takes keys
        tabIndex={0}
        data-painted={hasPicture ? (upTo === undefined ? "all" : "pictures") : undefined}
        data-mode={pick ? "pick" : screen.wait}
        style={{ width: `${screen.width * scale}px`, height: `${screen.height * scale}px` }}
        onClick={click}
        onContextMenu={click}
        onPointerMove={pointing("move")}
        onPointerDown={pointing("press")}
        onPointerUp={pointing("release")}
        onPointerLeave={() => props.hover?.()}
        onWheel={(event) => hasPicture && event.deltaY < 0 && props.lookBack()}
        onKeyDown={onKeyDown}
        onKeyUp={(event) => player.key(KEYS[event.key], false)}
        onBlur={() => player.releaseKeys()}
      >
        {hasPicture && <canvas ref={player.attach} width={screen.width} height={screen.height} />}
        <Picture screen={screen} upTo={upTo} point={point} marked={props.marked} areas={overlays.areas} />
        {screen.choices.map(({ number, text, enabled, area }, at) => (
          <button
            key={number}
            type="button"
            class={`play-choice ob-clip ${area ? "" : "play-unplaced"}`}
            style={placeOf(area, at)}
            disabled={!enabled}
            // The game has had a click on one of its own buttons from the pointer, but not one from a key.
            onClick={(event) => !(hasPicture && area && event.detail) && choose(number)}
          >
            {text}
          </button>
        ))}
        <Meters state={state} overlays={overlays} />
        {takesClicks && !pick && !hasPicture && (
          <span class="play-next" title="Click, or press Enter, to go on" />
        )}
        {screen.wait === "choice" && !screen.choices.length && (
          <div class="play-middle">
            <Prompt
              label="Answer"
              placeholder="The option's number"
              take={(text) =>
                /^-?\d+$/.test(text) ? send("answer", { step, choice: Number(text) }) : Promise.reject()
              }
            />
          </div>
        )}
        {!state.running && !state.history[1] && (
          <button type="button" class="ob-button ob-primary play-middle" onClick={start}>
            <Icon of={Play} /> Start the game
          </button>
        )}
      </div>
      {props.children}
    </div>
  );
}
