/** What this bundle is fetching to show, so that an edit can wait until its result is on screen. */
const loading = new Set<Promise<unknown>>();

/** One answer may lead to another request, but a view that polls must not be waited for without end. */
const MOST_ROUNDS = 4;

export function tracked<T>(answer: Promise<T>): Promise<T> {
  const forget = () => loading.delete(answer);
  loading.add(answer);
  answer.then(forget, forget);
  return answer;
}

export async function refreshed(): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    await Promise.allSettled(loading);
    await new Promise((drawn) => setTimeout(drawn));
    if (!loading.size) return;
  }
}
