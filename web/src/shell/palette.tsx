/** The command palette, and the list of shortcuts. */
import { ChevronRight, Search } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, KindIcon, moveByKey, usePages, useSettled } from "../kit";
import { request } from "../server/connection";
import type { TreeEntry } from "../server/types";
import { availableCommands, keyNames } from "./commands";
import { closeDialog, Dialog } from "./dialog";
import { open } from "./route";

const MOST_ASSETS = 30;

export function Keys({ keys }: { keys: string }) {
  return (
    <span class="st-keys">
      {keyNames(keys).map((name) => (
        <kbd key={name}>{name}</kbd>
      ))}
    </span>
  );
}

function useChoices(typed: string) {
  const words = typed.toLowerCase().split(/\s+/);
  const text = useSettled(typed.trim(), 60);
  const assets = usePages<TreeEntry>(
    async (start, count) => (text ? request("search", { text, start, count }) : { total: 0, items: [] }),
    [text],
    0,
    MOST_ASSETS,
  );
  const commands = availableCommands()
    .filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)))
    .map(({ title, keys, run }) => ({
      icon: <Icon of={ChevronRight} class="ob-muted" />,
      title,
      aside: keys && <Keys keys={keys} />,
      run,
    }));
  const entries = Array.from({ length: MOST_ASSETS }, (_, index) => assets.at(index) ?? []).flat();
  const choices = [
    ...commands,
    ...entries.map((entry) => ({
      icon: <KindIcon kind={entry.kind} />,
      title: entry.name,
      aside: entry.place,
      run: () => open({ asset: entry }),
    })),
  ];
  return { choices, looking: assets.growing || assets.total === undefined || text !== typed.trim() };
}

export function Palette() {
  const [typed, setTyped] = useState("");
  const [cursor, setCursor] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const { choices, looking } = useChoices(typed);
  useLayoutEffect(() => list.current?.children[cursor]?.scrollIntoView({ block: "nearest" }), [cursor]);
  const choose = (index: number) => {
    if (!choices[index]) return;
    closeDialog();
    choices[index].run();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") {
      event.preventDefault();
      choose(cursor);
    } else if (!["Home", "End"].includes(event.key))
      setCursor(moveByKey(event, cursor, choices.length) ?? cursor);
  };
  return (
    <Dialog title="Commands" class="st-palette" bare>
      <label class="st-palette-input">
        <Icon of={Search} />
        <input
          role="combobox"
          aria-expanded
          aria-controls="palette"
          aria-activedescendant={`palette-${cursor}`}
          placeholder="Type a command or an asset's name"
          onInput={(event) => [setTyped(event.currentTarget.value), setCursor(0)]}
          onKeyDown={onKeyDown}
        />
      </label>
      <div id="palette" role="listbox" tabIndex={-1} ref={list}>
        {choices.map((choice, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the input above handles the keys
          <div
            class="ob-row"
            key={index}
            id={`palette-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === cursor}
            onClick={() => choose(index)}
          >
            {choice.icon}
            <span class="ob-clip st-name">{choice.title}</span>
            <span class="st-aside ob-clip">{choice.aside}</span>
          </div>
        ))}
        {!choices.length && (
          <p class="st-dialog-text">{looking ? "Looking inside archives…" : "Nothing matches."}</p>
        )}
      </div>
    </Dialog>
  );
}

export function Shortcuts() {
  const commands = availableCommands().filter((command) => command.keys);
  const groups = [...new Set(commands.map((command) => command.group))];
  return (
    <Dialog title="Keyboard shortcuts" class="st-shortcuts">
      <div>
        {groups.map((group) => (
          <section key={group}>
            <h3 class="ob-heading">{group}</h3>
            {commands
              .filter((command) => command.group === group)
              .map(({ title, keys = "" }) => (
                <p key={title}>
                  {title} <Keys keys={keys} />
                </p>
              ))}
          </section>
        ))}
      </div>
      <p class="st-dialog-text">
        Arrow keys move in every tree, grid and dump. In a field, Enter sends the value and Escape takes it
        back.
      </p>
    </Dialog>
  );
}
