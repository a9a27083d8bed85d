import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Failure, type Mount } from "../kit";
import { BASE } from "../server/connection";
import type { OpenAsset, ViewInfo } from "../server/types";
import { Hosted } from "./host";

const styles = new Map<string, Promise<unknown>>();

function loadStyle(path: string): Promise<unknown> {
  const loading =
    styles.get(path) ??
    new Promise((done) => {
      const link = { rel: "stylesheet", href: new URL(path, BASE).href, onload: done, onerror: done };
      document.head.append(Object.assign(document.createElement("link"), link));
    });
  styles.set(path, loading);
  return loading;
}

async function loadMount(view: ViewInfo): Promise<Mount> {
  if (view.module === null) throw new Error("its module was not built; install its package again");
  const [module] = await Promise.all([
    import(new URL(view.module, BASE).href),
    view.style && loadStyle(view.style),
  ]);
  if (typeof module.mount !== "function") throw new Error("its module exports no function `mount`");
  return module.mount;
}

/** Loads a view's module and mounts it. Give it a new key for another asset or view. */
export function ViewFrame({ asset, view, showing }: { asset: OpenAsset; view: ViewInfo; showing: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  const [hosted] = useState(() => new Hosted(asset, view));
  const [error, setError] = useState<unknown>();
  hosted.asset = asset;
  useLayoutEffect(() => hosted.show(showing), [showing]);
  useLayoutEffect(() => {
    let gone = false;
    const mounted = loadMount(view)
      .then((mount) => (element.current && !gone ? mount(element.current, hosted.host) : undefined))
      .catch((failure) => void setError(failure));
    return () => {
      gone = true;
      mounted.then((unmount) => unmount?.()).finally(() => hosted.dispose());
    };
  }, []);
  return (
    <div class="ob-pane" role="tabpanel" aria-label={view.title} hidden={!showing}>
      {!!error && <Failure error={error} title={`The view ${view.title} could not be started`} />}
      <div class="ob-pane" ref={element} hidden={!!error} />
    </div>
  );
}
