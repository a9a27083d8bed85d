/** The studio's side of the contract in kit/host.ts. */
import { effect, untracked } from "@preact/signals";
import { render } from "preact";
import { Inspector } from "../inspector/inspector";
import type { Events, Field, Host, InspectorOptions } from "../kit";
import { address, listen, online, request, revision } from "../server/connection";
import { documentApi, keyOf, nameOf } from "../server/documents";
import type { OpenAsset, ViewInfo } from "../server/types";
import { save } from "../services/actions";
import { offer } from "../services/commands";
import { holdDraft } from "../services/drafts";
import { notify } from "../services/notices";
import { addressOf, open, route, select } from "../services/route";
import { colour, theme } from "../services/theme";
import { askOperation } from "./operation";

type Listeners = { [Name in keyof Events]: Set<(detail: Events[Name]) => void> };

function fieldOf({ path, name, type, value, writable, locations }: Field): Field {
  return {
    path,
    name,
    type: { kind: type.kind, name: type.name, filePatterns: type.filePatterns },
    value,
    writable,
    locations: locations.map(({ start, stop }) => ({ start, stop })),
  };
}

/** The inspector has more options, and knows more of a node, than a view may come to rely on. */
function publicPart({ path, title, files, reset, hide, set, isMixed }: InspectorOptions): InspectorOptions {
  return {
    path,
    title,
    files: files && ((node) => files(fieldOf(node))),
    reset: reset && ((node) => reset(fieldOf(node))),
    hide: hide && ((node) => hide(fieldOf(node))),
    set: set && ((node, value) => set(fieldOf(node), value)),
    isMixed: isMixed && ((node) => isMixed(fieldOf(node))),
  };
}

/** One mounted view. While its tab is hidden it hears only news, and it catches up when it is shown. */
export class Hosted {
  readonly host: Host;
  private showing = true;
  private cleanups = new Set<() => void>();
  private changedFiles: string[] | null = [];
  private told = {
    revision: revision.peek(),
    path: route.peek().path,
    params: route.peek().params,
    theme: theme.peek(),
  };
  private listeners: Listeners = {
    change: new Set(),
    select: new Set(),
    params: new Set(),
    theme: new Set(),
    news: new Set(),
    reconnect: new Set(),
  };

  constructor(
    public asset: OpenAsset,
    private readonly view: Pick<ViewInfo, "id" | "name" | "title">,
  ) {
    this.host = this.makeHost();
    this.own(
      listen((news) => {
        if (news.event === "backend" && news.view === view.id && keyOf(news.asset) === keyOf(asset)) {
          this.emit("news", news.news);
        }
        if (news.event === "reconnect") this.emit("reconnect", undefined);
        if (news.event === "state" || news.event === "reconnect") {
          const files = news.event === "state" ? news.files : null;
          this.changedFiles = files && this.changedFiles && [...new Set([...this.changedFiles, ...files])];
          this.catchUp();
        }
      }),
    );
    this.own(
      effect(() => {
        void [route.value, theme.value];
        untracked(() => this.catchUp());
      }),
    );
  }

  show(showing: boolean): void {
    this.showing = showing;
    this.catchUp();
  }

  dispose(): void {
    for (const cleanup of [...this.cleanups]) cleanup();
  }

  private own(cleanup: () => void): () => void {
    const once = () => void (this.cleanups.delete(once) && cleanup());
    this.cleanups.add(once);
    return once;
  }

  private emit<Name extends keyof Events>(name: Name, detail: Events[Name]): void {
    for (const listener of [...this.listeners[name]]) {
      try {
        listener(detail);
      } catch (error) {
        reportError(error);
      }
    }
  }

  private catchUp(): void {
    const { asset, view, path, params } = route.peek();
    if (!this.showing || !asset || keyOf(asset) !== keyOf(this.asset)) return;
    const [told, files] = [this.told, this.changedFiles];
    const isMine = view === "" || view === this.view.name;
    this.told = {
      revision: revision.peek(),
      path,
      params: isMine ? params : told.params,
      theme: theme.peek(),
    };
    this.changedFiles = [];
    if (this.told.revision !== told.revision) this.emit("change", { files });
    if (this.told.path !== told.path) this.emit("select", path);
    if (this.told.params !== told.params) this.emit("params", params);
    if (this.told.theme !== told.theme) this.emit("theme", this.told.theme);
  }

  private makeHost(): Host {
    const hosted = this;
    const asset = nameOf(this.asset);
    const { id, name, title } = this.view;
    return {
      ...documentApi(asset),
      get asset() {
        const { name, format, views } = hosted.asset;
        return { ...asset, name, format, views: views.map((each) => each.name) };
      },
      get revision() {
        return hosted.told.revision;
      },
      get params() {
        return hosted.told.params;
      },
      get selection() {
        return hosted.told.path;
      },
      get theme() {
        return hosted.told.theme;
      },
      detached: route.peek().detached,
      call: (method, args = {}) => request("call", { asset, view: id, method, arguments: args }),
      url: (method, args = {}) =>
        address("backend", { call: JSON.stringify({ asset, view: id, method, arguments: args }) }),
      on: (event, listener) => {
        this.listeners[event].add(listener);
        return this.own(() => this.listeners[event].delete(listener));
      },
      select: (path) => select(path),
      // A hidden view has no say over the parameters of the one that is showing.
      open: (destination) =>
        void ((this.showing || destination.asset || destination.view) && open(destination)),
      openWindow: (params = {}) => {
        const to = addressOf({ ...route.peek(), asset, view: name, params, detached: true });
        window.open(to, "_blank", "popup,noopener,width=900,height=700");
      },
      inspector: (element, options) => {
        const update = (next: InspectorOptions) =>
          render(<Inspector {...publicPart(next)} asset={asset} />, element);
        update(options);
        return { update, dispose: this.own(() => render(null, element)) };
      },
      ask: (operation, args) => {
        const found = this.asset.operations.find((offered) => offered.name === operation);
        if (!found) throw new Error(`${this.asset.name} has no operation ${operation}`);
        askOperation(asset, found, args);
      },
      command: (command) =>
        this.own(offer({ ...command, group: title, available: () => this.showing && online.peek() })),
      draft: (draft) => this.own(holdDraft(draft)),
      notify: (message, severity) => notify(message, severity),
      colour,
      save: () => save(),
    };
  }
}
