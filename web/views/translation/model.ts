/** What the backend says, and what every page of the view is given. */
import type { Host, Problem, Severity } from "@oldbytes/studio";

export interface Row {
  id: string;
  speaker: string;
  context: string;
  source: string;
  translation: string;
  status: string;
  notes: string;
  done: boolean;
  severity: Severity | null;
}

interface Game {
  groups: string[];
  /** That of the open asset, if it is a single scene. */
  group: string;
  revision: string;
}

export interface NoProject extends Game {
  project: null;
  offers: string[];
  takesFont: boolean;
}

export interface Project extends Game {
  /** Its folder. */
  project: string;
  done: number;
  total: number;
  undecided: number;
  statuses: string[];
  conflicts: number;
  canUndo: boolean;
}

export type State = Project | NoProject;

export interface Draft {
  text: string;
  /** The translation that it was typed over. */
  was: string;
}

/** Texts that the project does not hold yet, by id. */
export type Drafts = Map<string, Draft>;

export async function sendDrafts(drafts: Drafts, change: PageProps["change"]): Promise<void> {
  for (const [id, draft] of [...drafts]) {
    await change("translate", { id, ...draft });
    if (drafts.get(id) === draft) drafts.delete(id);
  }
}

export interface Term {
  source: string;
  translation: string;
  notes: string;
}

export type Finding = Pick<Problem, "severity" | "message"> & Partial<Problem>;

export const isError = ({ severity }: Finding) => severity === "error";

export interface PageProps<S = Project> {
  host: Host;
  state: S;
  /** Call the backend to change something, and then ask for the state again. */
  change<T = unknown>(method: string, args?: Record<string, unknown>): Promise<T>;
  showMessage(id: string): void;
}
