/** Hooks for controls that edit, which must stay right however late the server answers. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draft, Host } from "./host";
import { refreshed } from "./loading";

/** `act`, but not for the second click of a double click, nor until the last run's result is on screen. */
export function useOnce<Args extends unknown[]>(
  act: (...args: Args) => unknown,
): [run: (...args: Args) => Promise<void>, isBusy: boolean] {
  const running = useRef(false);
  const [isBusy, setBusy] = useState(false);
  const run = async (...args: Args) => {
    if (running.current || (args[0] instanceof MouseEvent && args[0].detail > 1)) return;
    running.current = true;
    setBusy(true);
    try {
      await act(...args);
      await refreshed();
    } finally {
      running.current = false;
      setBusy(false);
    }
  };
  return [run, isBusy];
}

/** Holds `draft` with the studio for as long as it is not null. */
export function useDraft(host: Host, draft: Draft | null): void {
  const latest = useRef(draft);
  latest.current = draft;
  useLayoutEffect(() => {
    if (!draft) return;
    return host.draft({
      ...draft,
      apply: async () => latest.current?.apply(),
      discard: () => latest.current?.discard(),
    });
  }, [draft?.label]);
}

/** For a control that shows why its edit was refused. If it is gone by then, the studio does. */
export function useLateRefusal(): (refused: unknown) => void {
  const isGone = useRef(false);
  useLayoutEffect(
    () => () => {
      isGone.current = true;
    },
    [],
  );
  return (refused) => void (isGone.current && Promise.reject(refused));
}
