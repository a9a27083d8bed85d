import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";
import type { Command, Events, Host, Json } from "./host";
import { tracked } from "./loading";
import { isOffline, type LoadPage, Pages } from "./pages";

export function useRedraw(): () => void {
  const [, redraw] = useReducer((count: number, _: undefined) => count + 1, 0);
  return useMemo(() => () => redraw(undefined), []);
}

export function useEvent<Name extends keyof Events>(
  host: Host,
  name: Name,
  listener: (detail: Events[Name]) => void,
): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => host.on(name, (detail) => latest.current(detail)), [host, name]);
}

/** A number that changes, and draws the component again, whenever bytes do. */
export function useRevision(host: Host): number {
  useEvent(host, "change", useRedraw());
  return host.revision;
}

/** Offers commands whose titles and keys never change. Each runs as it was last given. */
export function useCommands(host: Host, commands: Command[]): void {
  const latest = useRef(commands);
  latest.current = commands;
  useLayoutEffect(() => {
    const offered = commands.map((each, at) =>
      host.command({ ...each, run: () => latest.current[at]?.run() }),
    );
    return () => {
      for (const withdraw of offered) withdraw();
    };
  }, []);
}

/** State that the page's address holds too, so that it outlives a reload. */
export function useParam<T extends Json>(host: Host, name: string, usual: T): [T, (value: T) => void] {
  const given = () => (typeof host.params[name] === typeof usual ? (host.params[name] as T) : undefined);
  const [value, setValue] = useState(given() ?? usual);
  const redraw = useRedraw();
  useEvent(host, "params", () => (given() === undefined ? redraw() : setValue(given() as T)));
  useLayoutEffect(() => {
    if (JSON.stringify(given() ?? usual) !== JSON.stringify(value)) {
      host.open({ params: { ...host.params, [name]: value } });
    }
  }, [value, given() === undefined]);
  return [value, setValue];
}

export interface Query<T> {
  value?: T;
  error?: unknown;
}

/** The latest answer of `load`, which is asked again when `inputs` change. The old one stays meanwhile. */
export function useQuery<T>(load: () => Promise<T>, inputs: unknown[]): Query<T> {
  const [query, setQuery] = useState<Query<T>>({});
  useLayoutEffect(() => {
    let current = true;
    tracked(load()).then(
      (value) => current && setQuery({ value }),
      (error) => current && !isOffline(error) && setQuery({ error }),
    );
    return () => {
      current = false;
    };
  }, inputs);
  return query;
}

/** A long list, fetched as it is looked at. New `inputs` start a new list; a new `revision` refreshes it. */
export function usePages<T>(
  load: LoadPage<T>,
  inputs: unknown[],
  revision: unknown,
  pageSize?: number,
): Pages<T> {
  const redraw = useRedraw();
  const pages = useMemo(() => new Pages(load, redraw, pageSize), inputs);
  useMemo(() => pages.invalidate(), [pages, revision]);
  useLayoutEffect(() => pages.touch());
  return pages;
}

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observed = element.current;
    if (!observed) return;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = observed;
      // A hidden tab has no size, and keeps its last.
      if (width) setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(observed);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** `value`, once it has stayed the same for a moment. */
export function useSettled<T>(value: T, milliseconds = 120): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
