/** Work that a view holds and the server does not have yet. Saving and leaving must not pass over it. */
import { signal } from "@preact/signals";
import type { Draft } from "../kit";
import { editsUnderway } from "../server/connection";
import { choose } from "./dialog";

export const drafts = signal<Draft[]>([]);

export function holdDraft(draft: Draft): () => void {
  drafts.value = [...drafts.peek(), draft];
  return () => {
    drafts.value = drafts.peek().filter((other) => other !== draft);
  };
}

export function labelsOf(some: Draft[]): string {
  return some.map(({ label }) => `${label}.`).join(" ");
}

/** Resolves to those that were refused. */
export async function applyDrafts(held = drafts.peek()): Promise<Draft[]> {
  const results = await Promise.allSettled(held.map(async (draft) => draft.apply()));
  return held.filter((_, index) => results[index]?.status === "rejected");
}

/** Go to another asset once the drafts are applied, or the user has given them up. */
export async function leave(go: () => void): Promise<void> {
  const discard = (some: Draft[]) => Promise.all(some.map((draft) => draft.discard()));
  const apply = async (some: Draft[]) => {
    const refused = await applyDrafts(some);
    if (!refused.length) return go();
    choose("Leave without them?", labelsOf(refused), {
      "Discard and leave": () => discard(refused).then(go),
    });
  };
  const held = drafts.peek();
  const trials = held.filter(({ isTrial }) => isTrial);
  if (!trials.length) return apply(held);
  choose("Keep the trial edits?", labelsOf(trials), {
    Keep: () => apply(held),
    "Take back": () => discard(trials).then(() => apply(held.filter(({ isTrial }) => !isTrial))),
  });
}

addEventListener("beforeunload", (event) => {
  if (drafts.peek().length || editsUnderway.peek()) event.preventDefault();
});
