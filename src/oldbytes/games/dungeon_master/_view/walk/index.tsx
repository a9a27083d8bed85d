/** Walk: the party moves through the dungeon as it is now, and the map shows what that changes. */
import "./style.css";
import {
  download,
  Failure,
  type Host,
  Icon,
  IconButton,
  plural,
  reasonOf,
  Split,
  useRevision,
  useSize,
} from "@oldbytes/studio";
import { Download, Pencil, RotateCcw, Undo2 } from "lucide";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Rulers, Sheet } from "../board";
import { useCamera } from "../camera";
import { Ground, Party, Things, Wires } from "../layers";
import { type Address, cellNames, isItem, layOut, type Plan, type Scene, type Thing } from "../model";
import { TokenIcon } from "../signs";

interface Loose {
  type: string;
  label: string;
  cell: number;
  word: string;
}

interface WalkScene {
  party: Address;
  facing: number;
  tick: number;
  champions: number;
  pack: Loose[];
  changed: { x: number; y: number; fields: Record<string, number>; things: Loose[] }[];
  lit: string[];
  actions: number;
  turns: { line: string; events: { kind: string; text: string }[] }[];
  ending: string | null;
}

/** Lines of a route, by their keys. */
const MOVES: Record<string, string> = {
  ArrowUp: "forward",
  ArrowDown: "back",
  ArrowLeft: "turn left",
  ArrowRight: "turn right",
  "Shift+ArrowLeft": "left",
  "Shift+ArrowRight": "right",
};
const DEEDS: [title: string, key: string, line: string][] = [
  ["Click", "Enter", "click"],
  ["Take", "t", "take"],
  ["Wait", ".", "wait"],
  ["Kill", "k", "kill"],
  ["Break", "b", "break"],
  ["Open-door spell", "o", "cast open_door"],
  ["Zokathra", "z", "cast zokathra"],
];
const USES: [title: string, line: string][] = [
  ["Use", "use ITEM"],
  ["Put", "put ITEM ahead"],
  ["Drop", "put ITEM"],
  ["Throw", "throw ITEM"],
];

/** The map as the game has changed it. */
function played(plan: Plan, { party: [, ...party], facing, changed }: WalkScene): Plan {
  const changeAt = (x: number, y: number) => changed.find((it) => it.x === x && it.y === y);
  const stays = (it: Thing) => !changeAt(it.x, it.y) || !(isItem(it) || it.type === "group");
  const loose = changed.flatMap(({ x, y, things }) =>
    things.map((it, index) => ({
      ...it,
      x,
      y,
      name: `${x} ${y} ${index}`,
      path: "",
      inside: null,
      depth: 0,
      text: null,
      count: 1,
    })),
  );
  return {
    ...plan,
    party: [...party, facing],
    rows: plan.rows.map((row, y) =>
      row.map((it, x) => ({ ...it, fields: { ...it.fields, ...changeAt(x, y)?.fields } })),
    ),
    things: [...plan.things.filter(stays), ...loose],
    faults: [],
  };
}

function useWalk(host: Host, start: string | null) {
  const revision = useRevision(host);
  const [shown, setShown] = useState<{ walk: WalkScene; plan: Plan }>();
  const [refusal, setRefusal] = useState<unknown>();
  const plans = useMemo(() => new Map<number, Plan>(), [revision]);
  const queue = useRef(Promise.resolve());
  /** Keys may come faster than answers, so each request waits for the one before it. */
  const ask = (request: Record<string, unknown>) => {
    queue.current = queue.current.then(async () => {
      try {
        const walk = await host.call<WalkScene>("walk", request);
        const [map] = walk.party;
        const plan = plans.get(map) ?? (await host.call<Scene>("scene", { map })).plan;
        plans.set(map, plan);
        setShown({ walk, plan: played(plan, walk) });
        setRefusal(undefined);
      } catch (error) {
        setRefusal(error);
      }
    });
  };
  const begun = useRef(false);
  useLayoutEffect(() => {
    ask(begun.current ? {} : { afresh: true, action: start });
    begun.current = true;
  }, [revision]);
  const save = async () => {
    await queue.current;
    download("route.txt", new Blob([await host.call<string>("route")], { type: "text/plain" }));
  };
  return { shown, refusal, ask, save };
}

function Journal({ walk, act }: { walk: WalkScene; act(line: string): void }) {
  return (
    <div class="ob-pane ob-side ob-scroll dungeon-side">
      <div class="dungeon-deeds">
        {DEEDS.map(([title, key, line]) => (
          <button
            key={title}
            type="button"
            class="ob-button"
            title={`${title}: ${key}`}
            onClick={() => act(line)}
          >
            {title}
          </button>
        ))}
      </div>
      <ul aria-label="Carried">
        {walk.pack.map(({ type, label, word }, index) => (
          <li key={index} class="ob-row">
            <TokenIcon sign={type} />
            <span class="ob-grow ob-clip">{label}</span>
            {USES.map(([title, line]) => (
              <button
                key={title}
                type="button"
                class="dungeon-use"
                aria-label={`${title} the ${label}`}
                onClick={() => act(line.replace("ITEM", word))}
              >
                {title}
              </button>
            ))}
          </li>
        ))}
      </ul>
      <ol class="dungeon-journal" aria-label="What happened">
        {walk.turns.map(({ line, events }, index) => (
          <li key={walk.actions - index}>
            <span class="ob-mono ob-muted">{line}</span>
            {events.map(({ kind, text }, position) => (
              <p key={position} data-kind={kind}>
                {reasonOf(text)}
              </p>
            ))}
          </li>
        ))}
      </ol>
    </div>
  );
}

interface WalkProps {
  host: Host;
  /** A route's first line, if the party is not to begin where a game does. */
  start: string | null;
  leave(): void;
}

type Walking = ReturnType<typeof useWalk>;

function Stage({
  walk,
  plan,
  refusal,
  ask,
  save,
  start,
  leave,
}: NonNullable<Walking["shown"]> & Walking & WalkProps) {
  const board = useRef<HTMLDivElement>(null);
  const [map, x, y] = walk.party;
  const camera = useCamera(plan, useSize(board), [x, y]);
  const points = useMemo(() => layOut(plan), [plan]);
  useLayoutEffect(() => board.current?.focus(), []);
  const request = (it: Record<string, unknown>) => {
    ask(it);
    board.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const action =
      MOVES[`${event.shiftKey ? "Shift+" : ""}${event.key}`] ??
      DEEDS.find(([, key]) => key === event.key)?.[2];
    if (action) ask({ action });
    else if (event.key === "Backspace") ask({ back: true });
    else if (event.key === "Escape") leave();
    else return;
    event.preventDefault();
  };
  const hint = walk.champions
    ? "Arrows walk and turn · Enter clicks · Backspace steps back"
    : "The party has no champion yet: click a portrait";
  return (
    <Split
      name="square"
      side="right"
      size={310}
      pane={<Journal walk={walk} act={(action) => request({ action })} />}
    >
      <div class="ob-toolbar dungeon-toolbar">
        <span class="ob-grow ob-clip" role="status">
          {`Map ${map} · ${x}, ${y} · facing ${cellNames(true)[walk.facing]} · ${plural(walk.tick, "tick")}`}
        </span>
        <IconButton
          of={Undo2}
          label="Step back"
          detail="Backspace"
          disabled={!walk.actions}
          onClick={() => request({ back: true })}
        />
        <IconButton
          of={RotateCcw}
          label="Start again"
          onClick={() => request({ afresh: true, action: start })}
        />
        <IconButton of={Download} label="Save the route" onClick={() => [board.current?.focus(), save()]} />
        <button type="button" class="ob-button" title="Stop walking: Esc" onClick={leave}>
          <Icon of={Pencil} /> Edit
        </button>
      </div>
      <div
        class="dungeon-board"
        role="application"
        aria-label="Walk through the dungeon"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keys itself
        tabIndex={0}
        ref={board}
        onKeyDown={onKeyDown}
        onWheel={(event) => camera.turnWheel(event)}
      >
        <Sheet plan={plan} camera={camera}>
          <Ground plan={plan} />
          <Wires class="dungeon-wires dungeon-idle" {...{ plan, points }} wires={plan.wires} />
          <Things plan={plan} points={points} />
          <Wires
            class="dungeon-near dungeon-lit"
            {...{ plan, points }}
            wires={plan.wires.filter(({ thing }) => walk.lit.includes(thing))}
          />
          <Party plan={plan} />
        </Sheet>
        <Rulers plan={plan} camera={camera} square={[x, y]} />
      </div>
      <div class="ob-toolbar dungeon-status">
        <span class={`ob-clip ${refusal ? "ob-warning" : "dungeon-hint"}`} role="alert">
          {refusal ? reasonOf(refusal) : walk.ending ? reasonOf(walk.ending) : hint}
        </span>
      </div>
    </Split>
  );
}

export function Walk(props: WalkProps) {
  const walking = useWalk(props.host, props.start);
  if (walking.shown) return <Stage {...props} {...walking} {...walking.shown} />;
  return walking.refusal ? (
    <>
      <div class="ob-toolbar">
        <button type="button" class="ob-button" onClick={props.leave}>
          <Icon of={Pencil} /> Edit
        </button>
      </div>
      <Failure error={walking.refusal} />
    </>
  ) : null;
}
