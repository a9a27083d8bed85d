import { type Command, Icon, IconButton, inWords, useCommands } from "@oldbytes/studio";
import {
  ArrowDownToDot,
  ArrowUpFromDot,
  ChevronsRight,
  Pause,
  Play,
  RedoDot,
  Rewind,
  RotateCcw,
  Scissors,
  StepBack,
  UndoDot,
} from "lucide";
import { useRef, useState } from "preact/hooks";
import type { Session, State } from "./types";

const REASONS: Record<string, string> = {
  start: "At the start",
  waiting: "Waiting",
  halted: "Ended",
  fault: "Fault",
  breakpoint: "Stopped",
  write: "Stopped",
  break: "Stopped",
  check: "Stopped",
};

/** Whether the script goes on without the player. */
function isUnderWay(state: State): boolean {
  return state.running || (state.playing && state.screen.wait === "time");
}

function Status({ state }: { state: State }) {
  const isHeld = state.screen.wait === "time" && !state.playing;
  const title = isUnderWay(state) ? "Running" : isHeld ? "Paused" : (REASONS[state.reason] ?? "Paused");
  const said = state.reason === "limit" || state.reason === "start" ? "" : state.text;
  const detail = isUnderWay(state) ? "" : said || state.place;
  return (
    <p class="play-status ob-grow" role="status" aria-label="Run" data-state={title}>
      <strong>{title}</strong>
      <span class="ob-clip ob-muted" title={detail}>
        {detail.replace(/^Fault: /, "")}
      </span>
    </p>
  );
}

export function Controls({ host, state, by, setBy }: Session & { setBy(by: Session["by"]): void }) {
  const call = (method: string) => () => host.call(method);
  const step = (kind: string, back: boolean) => () => host.call("step", { kind, by, back });
  const resume = { title: "Continue", keys: "F5", run: call("resume") };
  const pause = { title: "Pause", keys: "F6", run: call("pause") };
  const forwards = [
    { title: "Step over", keys: "F10", icon: RedoDot, run: step("over", false) },
    { title: "Step in", keys: "F11", icon: ArrowDownToDot, run: step("in", false) },
    { title: "Step out", keys: "Shift+F11", icon: ArrowUpFromDot, run: step("out", false) },
  ];
  const backwards = [
    { title: "Step back", keys: "Shift+F10", icon: UndoDot, run: step("over", true) },
    { title: "Step back into a call", keys: "Alt+F11", icon: StepBack, run: step("in", true) },
    { title: "Run backwards", keys: "Shift+F5", icon: Rewind, run: call("reverse") },
  ];
  const startAgain = () =>
    (!state.saves.length || confirm("The games that were saved in this run go with it. Restart?")) &&
    host.call("restart");
  const restart = { title: "Restart", keys: "Mod+Shift+F5", icon: RotateCcw, run: startAgain };
  useCommands(host, [resume, pause, ...forwards, ...backwards, restart]);

  const isOver = state.reason === "halted" || state.reason === "fault";
  const main = isUnderWay(state) ? pause : resume;
  const button = (
    { title, keys, icon, run }: Command & { keys: string; icon: typeof Play },
    disabled = false,
  ) => (
    <IconButton
      key={title}
      of={icon}
      label={title}
      detail={keys.replace("Mod", "Ctrl")}
      disabled={disabled}
      onClick={run}
    />
  );
  return (
    <div class="ob-toolbar" role="toolbar" aria-label="Debugger">
      <button
        type="button"
        class="ob-button ob-primary play-main"
        title={main.keys}
        disabled={!state.running && (isOver || state.screen.wait === "choice")}
        onClick={main.run}
      >
        <Icon of={main === pause ? Pause : Play} /> {main.title}
      </button>
      {forwards.map((each) => button(each, isOver))}
      <span class="ob-rule" />
      {backwards.map((each) => button(each, !state.running && state.step === state.history[0]))}
      <span class="ob-rule" />
      {button(restart)}
      <IconButton
        of={ChevronsRight}
        label="Skip pauses"
        detail="stop only at choices and breakpoints"
        pressed={state.skipsPauses}
        onClick={() => host.call("skip_pauses", { on: !state.skipsPauses })}
      />
      <span class="ob-rule" />
      <Status state={state} />
      <div class="ob-segments" role="group" aria-label="Step by">
        {(["line", "instruction"] as const).map((unit) => (
          <button
            key={unit}
            type="button"
            title={`Step by ${unit}`}
            aria-pressed={by === unit}
            onClick={() => setBy(unit)}
          >
            {inWords(unit)}
          </button>
        ))}
      </div>
    </div>
  );
}

export function Timeline({ host, state }: Session) {
  const [first, last] = state.history;
  const [dragged, setDragged] = useState<number>();
  const wanted = useRef<number | undefined>(undefined);
  /** One request at a time: a drag asks for far more steps than can be visited. */
  const travel = async (step: number) => {
    const isUnderWay = wanted.current !== undefined;
    wanted.current = step;
    setDragged(step);
    if (isUnderWay) return;
    try {
      for (let reached: number | undefined; reached !== wanted.current; ) {
        reached = wanted.current;
        await host.call("go_to", { step: reached });
      }
    } finally {
      wanted.current = undefined;
      setDragged(undefined);
    }
  };
  return (
    <div class="ob-toolbar play-timeline">
      <h2 class="ob-heading">History</h2>
      <input
        type="range"
        class="ob-grow"
        aria-label="Step of the run"
        min={first}
        max={last}
        value={dragged ?? state.step}
        disabled={first === last}
        onInput={(event) => travel(event.currentTarget.valueAsNumber)}
      />
      <span class="ob-muted play-count">
        Step {state.step.toLocaleString("en")} of {last.toLocaleString("en")}
      </span>
      <IconButton
        of={Scissors}
        label="Forget what follows"
        detail="the script will ask again"
        disabled={state.step === last}
        onClick={() => host.call("forget_future")}
      />
    </div>
  );
}
