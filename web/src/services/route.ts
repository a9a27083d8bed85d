/** What is open, kept in the fragment of the page's address so that Back and reloading work. */
import { signal } from "@preact/signals";
import type { Asset, Destination, Json } from "../kit";
import { keyOf, nameOf } from "../server/documents";
import { drafts, leave } from "./drafts";

export interface Route {
  asset: Required<Asset> | null;
  view: string;
  path: string;
  params: Record<string, Json>;
  detached: boolean;
}

function parseParams(text: string | null): Route["params"] {
  try {
    return { ...JSON.parse(text ?? "{}") };
  } catch {
    return {};
  }
}

function read(): Route {
  const query = new URLSearchParams(location.hash.slice(1));
  const file = query.get("file");
  return {
    asset: file ? { file, member: query.get("member") ?? "" } : null,
    view: query.get("view") ?? "",
    path: query.get("path") ?? "",
    params: parseParams(query.get("params")),
    detached: query.has("window"),
  };
}

export function addressOf({ asset, view, path, params, detached }: Route): string {
  const text = Object.keys(params).length ? JSON.stringify(params) : "";
  const fields = Object.entries({ ...asset, view, path, params: text, window: detached ? "1" : "" });
  return `${location.pathname}${location.search}#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

export const route = signal(read());
let writeTimer: number | undefined;

function isLeavingDrafts({ asset }: Route): boolean {
  const now = route.peek().asset;
  return drafts.peek().length > 0 && (asset && keyOf(asset)) !== (now && keyOf(now));
}

addEventListener("popstate", () => {
  const next = read();
  clearTimeout(writeTimer);
  if (isLeavingDrafts(next)) {
    history.pushState(null, "", addressOf(route.value));
    void leave(() => go(next, false));
  } else route.value = next;
});

/** Browsers limit how often the address may change, and a held arrow key would pass that limit. */
function replace(next: Route): void {
  route.value = next;
  clearTimeout(writeTimer);
  writeTimer = setTimeout(() => history.replaceState(null, "", addressOf(next)), 100);
}

export function open({ asset, view, path, params = {} }: Destination, remember = true): void {
  const now = route.value;
  const named = asset ? nameOf(asset) : now.asset;
  const same = named !== null && now.asset !== null && keyOf(named) === keyOf(now.asset);
  const next = {
    asset: same ? now.asset : named,
    view: view ?? (same ? now.view : ""),
    path: path ?? (same ? now.path : ""),
    params,
    detached: now.detached,
  };
  const isStep = remember && !(same && next.view === now.view);
  if (isLeavingDrafts(next)) void leave(() => go(next, isStep));
  else go(next, isStep);
}

function go(next: Route, isStep: boolean): void {
  if (isStep) {
    history.replaceState(null, "", addressOf(route.value));
    history.pushState(null, "", addressOf(next));
  }
  replace(next);
}

export function select(path: string): void {
  if (path !== route.value.path) replace({ ...route.value, path });
}
