/** The open asset: its name, its operations, and a tab for each of its views. */
import { AppWindow, ChevronDown, ChevronRight } from "lucide";
import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Bytes } from "../bytes/bytes";
import { bytesInWords, Icon, IconButton, inWords, KindIcon } from "../kit";
import { keyOf } from "../server/documents";
import type { OpenAsset } from "../server/types";
import { offer } from "../services/commands";
import { addressOf, open, route } from "../services/route";
import { askOperation } from "./operation";
import { ViewFrame } from "./view-frame";

const BYTES = { name: "bytes", title: "Bytes" };

export function Editor({ asset }: { asset: OpenAsset }) {
  const tabs = [...asset.views, BYTES];
  // While the next asset is on its way, the route is already about that one.
  const wanted = useRef(route.value.view);
  if (route.value.asset && keyOf(route.value.asset) === keyOf(asset)) wanted.current = route.value.view;
  const current = (tabs.find(({ name }) => name === wanted.current) ?? tabs[0] ?? BYTES).name;
  const visited = useRef(new Set<string>()).current.add(current);
  useLayoutEffect(() => {
    const withdraw = [
      ...tabs.map(({ name, title }, index) =>
        offer({
          group: "Go",
          title: `Show the ${title} tab`,
          keys: `Alt+${index + 1}`,
          run: () => open({ view: name }),
        }),
      ),
      ...asset.operations.map((operation) =>
        offer({
          group: "Edit",
          title: `${inWords(operation.name)}…`,
          run: () => askOperation(asset, operation),
        }),
      ),
    ];
    return () => {
      for (const one of withdraw) one();
    };
  }, [asset]);
  return (
    <>
      {!route.value.detached && <Heading asset={asset} tabs={tabs} current={current} />}
      {asset.views
        .filter(({ name }) => visited.has(name))
        .map((view) => (
          <ViewFrame key={view.id} asset={asset} view={view} showing={view.name === current} />
        ))}
      {current === BYTES.name && <Bytes asset={asset} />}
    </>
  );
}

function Heading({ asset, tabs, current }: { asset: OpenAsset; tabs: (typeof BYTES)[]; current: string }) {
  const detach = () =>
    window.open(
      addressOf({ ...route.value, view: current, detached: true }),
      "_blank",
      "popup,noopener,width=1000,height=720",
    );
  return (
    <header class="ob-toolbar st-tall st-heading">
      <KindIcon kind={asset.kind} />
      <div class="st-crumbs" title={asset.name}>
        {asset.trail.slice(0, -1).map((step) => (
          <Fragment key={step.file + step.member}>
            {step.file.endsWith("/") ? (
              <span class="ob-clip">{step.name}</span>
            ) : (
              <button type="button" class="ob-clip" onClick={() => open({ asset: step })}>
                {step.name}
              </button>
            )}
            <Icon of={ChevronRight} />
          </Fragment>
        ))}
        <h1 class="ob-clip">{asset.trail.at(-1)?.name}</h1>
      </div>
      <span class="st-format ob-clip ob-grow" title={asset.format}>
        {asset.formatTitle} · {bytesInWords(asset.size)}
      </span>
      <div class="ob-segments" role="tablist" aria-label="Views">
        {tabs.map(({ name, title }) => (
          <button
            type="button"
            key={name}
            role="tab"
            aria-selected={name === current}
            onClick={() => open({ view: name })}
          >
            {title}
          </button>
        ))}
      </div>
      {asset.operations.length > 0 && <Operations asset={asset} />}
      <IconButton of={AppWindow} label="Open in a window of its own" onClick={detach} />
    </header>
  );
}

function Operations({ asset }: { asset: OpenAsset }) {
  const menu = useRef<HTMLDivElement>(null);
  return (
    <>
      <button type="button" class="ob-button ob-quiet" popovertarget="operations">
        Operations <Icon of={ChevronDown} />
      </button>
      <div class="st-menu" id="operations" popover="auto" ref={menu}>
        {asset.operations.map((operation) => (
          <button
            type="button"
            class="ob-row"
            key={operation.name}
            title={operation.help}
            onClick={() => [menu.current?.hidePopover(), askOperation(asset, operation)]}
          >
            {inWords(operation.name)}…
          </button>
        ))}
      </div>
    </>
  );
}
