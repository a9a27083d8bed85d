/** The command palette, and the list of shortcuts. */
import { ChevronRight } from "lucide";
import { useState } from "preact/hooks";
import { Icon, KindIcon, usePages, useSettled } from "../kit";
import { request } from "../server/connection";
import type { TreeEntry } from "../server/types";
import { availableCommands, keyNames } from "../services/commands";
import { closeDialog, Dialog } from "../services/dialog";
import { open } from "../services/route";
import { SearchDialog } from "../services/search-dialog";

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
  const isCurrent = text === typed.trim();
  const entries = Array.from(
    { length: isCurrent ? MOST_ASSETS : 0 },
    (_, index) => assets.at(index) ?? [],
  ).flat();
  const choices = [
    ...commands,
    ...entries.map((entry) => ({
      icon: <KindIcon kind={entry.kind} />,
      title: entry.name,
      aside: entry.place,
      run: () => open({ asset: entry }),
    })),
  ];
  return { choices, isLooking: assets.growing || assets.total === undefined || !isCurrent };
}

export function Palette() {
  const [typed, setTyped] = useState("");
  return (
    <SearchDialog
      title="Commands"
      placeholder="Type a command or an asset's name"
      {...useChoices(typed)}
      onType={setTyped}
      onClose={closeDialog}
    />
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
