/** Keeps a canvas and the speakers in step with the game, and gives the game what the player does. */
import { blobOf, type Host, reasonOf } from "@oldbytes/studio";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Speakers } from "./speakers";
import type { Look, Session } from "./types";

/** `Control` in Python, without its time, which the backend keeps. */
export interface Control {
  kind: "time" | "move" | "press" | "release" | "key_down" | "key_up" | "mode" | "save" | "load";
  x?: number;
  y?: number;
  name?: string;
  number?: number;
  /** Whether it starts a run that the debugger holds. */
  is_deliberate?: boolean;
}

const FRAME_MILLISECONDS = 16;

export class Player {
  readonly speakers: Speakers;
  withText = true;
  private canvas: HTMLCanvasElement | null = null;
  private known: number | null = null;
  private waiting: Control[] = [];
  private readonly keys = new Set<string>();
  private isBusy = false;
  private isBehind = false;
  private timers: number[] = [];

  constructor(private readonly host: Host) {
    // Otherwise a second window would play each sound again.
    this.speakers = new Speakers(host, host.detached);
  }

  readonly attach = (canvas: HTMLCanvasElement | null): void => {
    this.canvas = canvas;
    this.forget();
  };

  /** The next answer has the whole picture. */
  forget(): void {
    this.known = null;
    this.refresh();
  }

  refresh(): void {
    this.isBehind = true;
    void this.work();
  }

  give(control: Control): void {
    if (control.kind === "move" && this.waiting.at(-1)?.kind === "move") this.waiting.pop();
    this.waiting.push(control);
    this.refresh();
  }

  key(name: string | undefined, isDown: boolean, isDeliberate = false): void {
    if (!name || this.keys.has(name) === isDown) return;
    this.keys[isDown ? "add" : "delete"](name);
    this.give({ kind: isDown ? "key_down" : "key_up", name, is_deliberate: isDeliberate });
  }

  releaseKeys(): void {
    for (const name of this.keys) this.key(name, false);
  }

  dispose(): void {
    this.canvas = null;
    this.timers.forEach(clearTimeout);
    this.speakers.dispose();
  }

  /** One request at a time, so that a slow server gets fewer frames and no queue. */
  private async work(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    while (this.canvas && this.isBehind) {
      this.isBehind = false;
      try {
        for (const control of this.waiting.splice(0)) await this.host.call("control", { ...control });
        await this.look();
      } catch (error) {
        if ((error as Error).name === "Refusal") this.host.notify(reasonOf(error), "error");
      }
    }
    this.isBusy = false;
  }

  private async look(): Promise<void> {
    const { known } = this;
    const asked = performance.now();
    const look = await this.host.call<Look>("picture", { known, with_text: this.withText });
    const images = await Promise.all(look.patches.map(({ png }) => createImageBitmap(blobOf(png))));
    if (!this.canvas || known !== this.known) return;
    for (const [at, { x, y }] of look.patches.entries()) {
      this.canvas.getContext("2d")?.drawImage(images[at] as ImageBitmap, x, y);
      images[at]?.close();
    }
    this.known = look.frame;
    this.speakers.follow(look.sounds);
    const later = (milliseconds: number | null, act: () => void) =>
      milliseconds === null
        ? []
        : [setTimeout(act, Math.max(milliseconds, FRAME_MILLISECONDS) - (performance.now() - asked))];
    this.timers.forEach(clearTimeout);
    this.timers = [
      ...later(look.changesIn, () => this.refresh()),
      ...later(look.endsIn, () => this.give({ kind: "time" })),
    ];
  }
}

export function usePlayer({ host, runKey, connection, state }: Session, withText: boolean): Player {
  const player = useMemo(() => new Player(host), [host]);
  player.withText = withText;
  useLayoutEffect(() => () => player.dispose(), [player]);
  useLayoutEffect(() => player.forget(), [connection, state.screen.width, state.screen.height]);
  useLayoutEffect(() => player.refresh(), [runKey, withText]);
  return player;
}
