/** The model behind a tree: which rows are unfolded, and which item each row number is. */
import type { Page } from "../kit";
import { Pages } from "../kit/pages";

export interface TreeSource<T> {
  root: string;
  load(id: string, start: number, count: number): Promise<Page<T>>;
  idOf(item: T): string;
  expandable(item: T): boolean;
}

export interface Step {
  id: string;
  index: number;
}

export interface Row<T> {
  branch: Branch<T>;
  index: number;
  depth: number;
  item: T | undefined;
  open: boolean;
  parentRow: number;
}

export class Branch<T> {
  readonly pages: Pages<T>;
  private open: [index: number, branch: Branch<T>][] = [];

  constructor(
    private readonly id: string,
    private readonly source: TreeSource<T>,
    private readonly changed: () => void,
  ) {
    this.pages = new Pages((start, count) => source.load(id, start, count), changed);
  }

  /** How many rows it shows. */
  get size(): number {
    const total = this.pages.total ?? 0;
    return this.open.reduce((sum, [index, inner]) => sum + (index < total ? inner.size : 0), total);
  }

  invalidate(): void {
    this.pages.invalidate();
    for (const [, inner] of this.open) inner.invalidate();
  }

  touch(): void {
    this.pages.touch();
    for (const [, inner] of this.open) inner.touch();
  }

  /** `number` counts from this branch's first row, which is row `base` of the tree. */
  row(number: number, base = 0, depth = 0): Row<T> | undefined {
    let inside = 0;
    for (const [index, inner] of this.open) {
      const first = index + inside + 1;
      if (number < first) break;
      if (number < first + inner.size) return inner.row(number - first, base + first, depth + 1);
      inside += inner.size;
    }
    const index = number - inside;
    if (index < 0 || index >= (this.pages.total ?? 0)) return undefined;
    const item = this.pages.at(index);
    const inner = this.inner(index);
    if (item && inner && inner.id !== this.source.idOf(item)) queueMicrotask(() => this.fold(index));
    return { branch: this, index, depth, item, open: inner !== undefined, parentRow: base - 1 };
  }

  toggle(index: number): void {
    const item = this.pages.at(index);
    if (this.inner(index)) this.fold(index);
    else if (item && this.source.expandable(item)) this.unfoldOne({ index, id: this.source.idOf(item) });
  }

  /** Unfold all steps but the last, and give the last one's row. */
  async unfold([step, ...rest]: Step[]): Promise<number | undefined> {
    if (!step || step.index < 0) return undefined;
    const [, below] = await Promise.all([
      this.pages.fetched(step.index),
      rest.length ? this.unfoldOne(step).unfold(rest) : -1,
    ]);
    const above = this.open.reduce((sum, [index, inner]) => sum + (index < step.index ? inner.size : 0), 0);
    return above + step.index + 1 + (below ?? -1);
  }

  private inner(index: number): Branch<T> | undefined {
    return this.open.find(([at]) => at === index)?.[1];
  }

  private fold(index: number): void {
    this.open = this.open.filter(([at]) => at !== index);
    this.changed();
  }

  private unfoldOne({ index, id }: Step): Branch<T> {
    let inner = this.inner(index);
    if (inner?.id !== id) {
      inner = new Branch(id, this.source, this.changed);
      this.fold(index);
      this.open.push([index, inner]);
      this.open.sort(([a], [b]) => a - b);
    }
    return inner;
  }
}
