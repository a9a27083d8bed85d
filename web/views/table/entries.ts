/** What was typed into cells, until the table shows it. Typing never waits for the server. */
import { type Host, refreshed } from "@oldbytes/studio";
import type { Row } from "./types";

export interface Entry {
  /** Undefined while its page of rows is on the way. */
  row?: Row;
  column: number;
  text: string;
  /** Why it was refused. It then stays, to be corrected or discarded. */
  error?: unknown;
}

export class Entries {
  all: Entry[] = [];
  private sent: Promise<unknown> = Promise.resolve();
  private answered: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly changed: () => void,
  ) {}

  get refused(): Entry[] {
    return this.all.filter(({ error }) => error);
  }

  at(row: Row | undefined, column: number): Entry | undefined {
    return row && this.all.findLast((entry) => entry.row?.index === row.index && entry.column === column);
  }

  /** They reach the server in the order in which they were typed. */
  send(row: Row | Promise<Row | undefined>, column: number, text: string): void {
    const entry: Entry = { row: row instanceof Promise ? undefined : row, column, text };
    const earlier = this.at(entry.row, column);
    this.all = [...this.all.filter((other) => other !== earlier), entry];
    const known = this.sent.then(() => row);
    this.sent = known;
    const answer = known.then((found) => this.store(entry, found));
    this.answered = Promise.all([this.answered, answer]);
    this.changed();
  }

  private async store(entry: Entry, row: Row | undefined): Promise<void> {
    entry.row = row;
    try {
      if (!row) throw new Error("its row could not be read");
      const { column, text } = entry;
      await this.host.call("set_cell", { index: row.index, count: row.count, column, text });
      void refreshed().then(() => this.forget([entry]));
    } catch (error) {
      entry.error = error;
      this.changed();
    }
  }

  /** Rejects if any was refused. */
  async settled(): Promise<void> {
    await this.answered;
    if (this.refused[0]) throw this.refused[0].error;
  }

  forget(some: Entry[]): void {
    this.all = this.all.filter((entry) => !some.includes(entry));
    this.changed();
  }
}
