import type { Refusal } from "./host";
import { tracked } from "./loading";
import type { Page } from "./types";

export type LoadPage<T> = (start: number, count: number) => Promise<Page<T>>;

/** What is on screen stays through a lost connection. Everything is asked for again when it is back. */
export function isOffline(error: unknown): boolean {
  return (error as Partial<Refusal> | undefined)?.problem?.code === "offline";
}

const MOST_IN_FLIGHT = 3;
const MOST_KEPT = 40;
const GROWING_MILLISECONDS = 40;

/** A long list on the server, of which only the pages that are looked at are fetched. */
export class Pages<T> {
  /** Undefined until the first page has come. */
  total: number | undefined;
  growing = false;
  error: unknown;
  private epoch = 0;
  private kept = new Map<number, { items: T[]; epoch: number }>();
  private inFlight = new Map<number, Promise<void>>();
  private latest = 0;
  private timer: number | undefined;

  constructor(
    private readonly fetch: LoadPage<T>,
    private readonly changed: () => void,
    private readonly pageSize = 64,
  ) {}

  /** The item, if it is here. Otherwise, or if it is stale, it is fetched and `changed` is called. */
  at(index: number): T | undefined {
    const number = Math.floor(index / this.pageSize);
    const page = this.kept.get(number);
    // What is skipped now is asked for again after the next arrival, if it is still on screen by then.
    if (page?.epoch !== this.epoch && this.inFlight.size < MOST_IN_FLIGHT) void this.load(number);
    this.latest = index;
    return page?.items[index % this.pageSize];
  }

  async fetched(index: number): Promise<T | undefined> {
    const number = Math.floor(index / this.pageSize);
    if (this.kept.get(number)?.epoch !== this.epoch) await this.load(number);
    return this.kept.get(number)?.items[index % this.pageSize];
  }

  /** Keep `total` up to date even if no item is on screen. */
  touch(): void {
    this.at(this.latest);
  }

  /** Items stay on show until their successors arrive. */
  invalidate(): void {
    this.epoch += 1;
  }

  private askAgainSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.invalidate();
      this.changed();
    }, GROWING_MILLISECONDS);
  }

  private load(number: number): Promise<void> {
    const running = this.inFlight.get(number) ?? tracked(this.request(number));
    this.inFlight.set(number, running);
    return running;
  }

  private async request(number: number): Promise<void> {
    const epoch = this.epoch;
    let items: T[] = [];
    try {
      const page = await this.fetch(number * this.pageSize, this.pageSize);
      // While the list grows every page is asked for again, and once more when it has stopped.
      if (page.growing || this.growing) this.askAgainSoon();
      [items, this.total, this.growing, this.error] = [page.items, page.total, !!page.growing, undefined];
    } catch (error) {
      if (isOffline(error)) items = this.kept.get(number)?.items ?? [];
      else [this.total, this.growing, this.error] = [this.total ?? 0, false, error];
    }
    this.kept.delete(number);
    this.kept.set(number, { items, epoch });
    for (const old of [...this.kept.keys()].slice(0, -MOST_KEPT)) this.kept.delete(old);
    this.inFlight.delete(number);
    this.changed();
  }
}
