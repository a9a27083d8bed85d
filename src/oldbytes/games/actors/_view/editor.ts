/** The editor's state: the level's actors, the selection, the tools, and the edits. It draws nothing. */
import { type Host, plural } from "@oldbytes/studio";
import { Vector3 } from "three";
import { PLAYER, poseOf, type Row } from "./rows";
import { anglesOf, type Pose, rounded, simulatedPose, type Triple, toEngine } from "./space";

const DEFAULTS = {
  mode: "object" as "object" | "camera",
  tool: "move" as "move" | "rotate",
  snap: false,
  step: 0.5,
  quad: false,
  wireframe: false,
  axes: true,
  colliders: false,
  lights: true,
};

export type Settings = typeof DEFAULTS;

interface Changes {
  epoch: string;
  count: number;
  splices: [at: number, removed: number, ids: number[]][];
  rows: Row[];
}

type News =
  | { playing: boolean; player?: Row | null }
  | { seconds: number; edits: number; ids: number[]; poses: number[][] };

/** Hears which actors look different, or null if any may. */
type Listener = (ids: Iterable<number> | null) => void;

export class Editor {
  readonly rows = new Map<number, Row>();
  order: number[] = [];
  /** The last one is in the inspector. */
  selected: number[] = [];
  settings: Settings = { ...DEFAULTS, ...JSON.parse(localStorage.getItem("level editor") ?? "{}") };
  /** Rises when `rows` change. It is 0 until the level has arrived. */
  version = 0;
  error: unknown;
  /** Where the cameras look, which is where a new actor goes. */
  readonly focus = new Vector3();
  start: Vector3 | null = null;
  placingStart = false;
  /** `edits` counts those that Stop would take back. */
  play: { seconds: number; edits: number } | null = null;
  /** Poses that stand in for the file's while the mouse holds an actor. */
  readonly held = new Map<number, Pose>();
  private readonly simulated = new Map<number, Pose>();
  private readonly listeners = new Set<Listener>();
  private seen = { epoch: "", since: 0 };
  private syncing = Promise.resolve();

  constructor(readonly host: Host) {
    host.on("change", () => this.sync());
    host.on("reconnect", () => this.sync());
    host.on("select", () => this.followSelection());
    host.on("news", (news) => this.hear(news as unknown as News));
    this.sync().then(() => this.followSelection());
  }

  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  changed(ids: Iterable<number> | null = []): void {
    for (const listener of this.listeners) listener(ids);
  }

  configure(settings: Partial<Settings>): void {
    this.settings = { ...this.settings, ...settings };
    localStorage.setItem("level editor", JSON.stringify(this.settings));
    this.changed();
  }

  pose(row: Row): Pose {
    return this.held.get(row.id) ?? this.simulated.get(row.id) ?? poseOf(row);
  }

  get selectedRows(): Row[] {
    return this.selected.flatMap((id) => this.rows.get(id) ?? []);
  }

  /** That of the actor in the inspector, or of the level's own properties. */
  get path(): string {
    const index = this.order.indexOf(this.selected.at(-1) ?? -1);
    return index < 0 ? "properties" : `actors[${index}]`;
  }

  /** Fetch what changed. One request follows another, so each knows what the last one brought. */
  sync(): Promise<void> {
    this.syncing = this.syncing.then(async () => {
      try {
        this.take(await this.host.call<Changes>("scene", this.seen));
      } catch (error) {
        this.error = error;
        this.changed();
      }
    });
    return this.syncing;
  }

  private take({ epoch, count, splices, rows }: Changes): void {
    const isWhole = epoch !== this.seen.epoch;
    const touched = new Set(isWhole ? this.order : []);
    if (isWhole) this.order = [];
    for (const [at, removed, ids] of splices) {
      for (const id of this.order.slice(at, at + removed)) touched.add(id);
      if (ids.length < 1000) this.order.splice(at, removed, ...ids);
      else this.order = this.order.slice(0, at).concat(ids, this.order.slice(at + removed));
    }
    for (const id of touched) this.rows.delete(id);
    for (const row of rows) {
      this.rows.set(row.id, row);
      touched.add(row.id);
      if (!row.collider?.moves) this.simulated.delete(row.id);
    }
    this.seen = { epoch, since: count };
    this.error = undefined;
    this.selected = this.selected.filter((id) => this.rows.has(id));
    if (this.version++) this.shareSelection();
    this.changed(isWhole ? null : touched);
  }

  select(ids: number[]): void {
    this.selected = [...new Set(ids)].filter((id) => id !== PLAYER);
    this.shareSelection();
    this.changed();
  }

  /** Give up choosing the start, or else the selection. */
  cancel(): void {
    if (this.placingStart) {
      this.placingStart = false;
      this.changed();
    } else this.select([]);
  }

  toggle(id: number): void {
    const others = this.selected.filter((other) => other !== id);
    this.select(others.length < this.selected.length ? others : [...others, id]);
  }

  private shareSelection(): void {
    const path = this.selected.length ? this.path : "";
    const shared = /^actors\[\d+\]/.exec(this.host.selection)?.[0] ?? "";
    if (shared !== path) this.host.select(path);
  }

  private followSelection(): void {
    const id = this.order[Number(/^actors\[(\d+)\]/.exec(this.host.selection)?.[1])];
    if (id === this.selected.at(-1)) return;
    this.selected = id === undefined ? [] : [id];
    this.changed();
  }

  /** Write the poses that the mouse holds into the level. */
  async commitHeld(turning: boolean): Promise<void> {
    const held = [...this.held];
    const moves = held.flatMap(([id, { position, quaternion }]) => {
      const row = this.rows.get(id);
      if (!row) return [];
      const angles = turning && row.turns ? rounded(anglesOf(quaternion), 2, row.angles) : null;
      return { id, position: rounded(toEngine(position), 3, row.position), yaw_pitch_roll: angles };
    });
    try {
      if (moves.length) await this.host.call("place", { moves, turning });
      await this.sync();
    } finally {
      for (const [id, pose] of held) if (this.held.get(id) === pose) this.held.delete(id);
      this.changed(held.map(([id]) => id));
    }
  }

  dropHeld(): void {
    const ids = [...this.held.keys()];
    this.held.clear();
    this.changed(ids);
  }

  async create(resource: string): Promise<void> {
    const spot = rounded(toEngine(this.focus.clone().setY(0)), 0);
    const id = await this.host.call<number>("create", { resource, spot });
    await this.sync();
    this.select([id]);
  }

  async duplicate(width: number): Promise<void> {
    if (!this.selected.length) return;
    const ids = await this.host.call<number[]>("duplicate", { ids: this.selected, width });
    await this.sync();
    this.select(ids);
  }

  async remove(): Promise<void> {
    const ids = this.selected;
    this.select([]);
    if (ids.length) await this.host.call("delete", { ids });
  }

  async settle(): Promise<void> {
    const label = await this.host.run("settle", { ids: this.selected.length ? this.selected : null });
    if (!label) this.host.notify("Nothing moved.", "note");
  }

  async build(): Promise<void> {
    await this.host.save();
    const { path, count, problems } = await this.host.call<{
      path: string;
      count: number;
      problems: string[];
    }>("build");
    const built = `Built ${path} with ${plural(count, "file")}.`;
    if (problems.length)
      this.host.notify(`${built} ${plural(problems.length, "problem")}: ${problems[0]}`, "warning");
    else this.host.notify(built, "note");
  }

  async startPlaying(player: string): Promise<void> {
    const start = toEngine(this.start ?? this.focus.clone().setY(0));
    try {
      await this.host.call("play", { start, player });
    } catch (error) {
      this.hear({ playing: false });
      throw error;
    }
  }

  async stopPlaying(keep: boolean): Promise<void> {
    const undone = await this.host.call<number>("stop", { keep });
    this.hear({ playing: false });
    if (undone)
      this.host.notify(`Took back ${plural(undone, "edit")} made while playing. Redo has them.`, "note");
  }

  private hear(news: News): void {
    if ("poses" in news) {
      this.play = { seconds: news.seconds, edits: news.edits };
      news.ids.forEach((id, index) => {
        this.simulated.set(id, simulatedPose(news.poses[index] ?? []));
      });
      this.changed(news.ids);
      return;
    }
    const moved = [...this.simulated.keys(), PLAYER];
    this.simulated.clear();
    this.rows.delete(PLAYER);
    this.play = news.playing ? { seconds: 0, edits: 0 } : null;
    if (news.player) {
      const position: Triple = toEngine(this.start ?? this.focus.clone().setY(0));
      this.rows.set(PLAYER, { ...news.player, position });
    }
    this.changed(moved);
  }
}
