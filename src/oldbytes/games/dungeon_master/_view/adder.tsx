/** The field that adds an item, a creature, a text or a sensor by its name. */
import { Icon, moveByKey, useQuery } from "@oldbytes/studio";
import { Plus } from "lucide";
import type { RefObject } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Editing } from "./editing";
import { type Entry, isWall, type Point } from "./model";
import { TokenIcon } from "./signs";

const kindOf = ({ type }: Entry) => (type === "group" ? "creature" : type);

/** The entries that have every typed word, with their numbers. Whole names come first, then beginnings. */
function search(catalogue: Entry[], typed: string, onWall: boolean): [number, Entry][] {
  const text = typed.trim().toLowerCase();
  const rank = ({ name }: Entry) =>
    name.toLowerCase() === text ? 0 : name.toLowerCase().startsWith(text) ? 1 : 2;
  return [...catalogue.entries()]
    .filter(([, entry]) => (entry.on_wall ?? onWall) === onWall)
    .filter(([, entry]) =>
      text.split(/\s+/).every((word) => `${entry.name} ${kindOf(entry)}`.toLowerCase().includes(word)),
    )
    .sort(([, one], [, other]) => rank(one) - rank(other));
}

interface AdderProps {
  editing: Editing;
  square: Point;
  field: RefObject<HTMLInputElement | null>;
  leave(): void;
}

export function Adder({ editing, square, field, leave }: AdderProps) {
  const { host, plan, holder } = editing;
  const catalogue = useQuery(() => host.call<Entry[]>("catalogue"), []).value ?? [];
  const [typed, setTyped] = useState("");
  const [isOpen, setOpen] = useState(false);
  const [cursor, setCursor] = useState(0);
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const found = isOpen ? search(catalogue, typed, isWall(plan, ...square)) : [];
  useLayoutEffect(
    () => void list.current?.children[cursor]?.scrollIntoView({ block: "nearest" }),
    [cursor, typed],
  );

  const type = (text: string, open: boolean) => {
    setTyped(text);
    setCursor(0);
    setOpen(open);
  };
  const choose = ([index, entry]: [number, Entry]) => {
    type("", false);
    return editing.add(entry, index);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const chosen = found[cursor];
    if (event.key === "Enter" && chosen) void choose(chosen);
    else if (event.key === "Escape") leave();
    else if (event.key === "ArrowDown" && !isOpen) setOpen(true);
    else if (!["Home", "End"].includes(event.key))
      setCursor(moveByKey(event, cursor, found.length) ?? cursor);
  };
  return (
    <div class="dungeon-adder">
      <label class="ob-search">
        <Icon of={Plus} />
        <input
          class="ob-input"
          role="combobox"
          aria-label="Add a thing"
          aria-expanded={isOpen}
          aria-controls={id}
          aria-activedescendant={found[cursor] && `${id}-${cursor}`}
          autocomplete="off"
          spellcheck={false}
          data-clean={typed ? undefined : ""}
          placeholder={
            holder ? `Add an item to the ${holder.label}` : "Add an item, creature, text or sensor"
          }
          ref={field}
          value={typed}
          onInput={(event) => type(event.currentTarget.value, true)}
          onClick={() => setOpen(true)}
          onBlur={() => type("", false)}
          onKeyDown={onKeyDown}
        />
      </label>
      {isOpen && (
        // The field keeps the focus, and handles the keys.
        <div
          id={id}
          role="listbox"
          tabIndex={-1}
          aria-label="Things to add"
          ref={list}
          onMouseDown={(event) => event.preventDefault()}
        >
          {found.map(([index, entry], position) => (
            <button
              type="button"
              key={index}
              id={`${id}-${position}`}
              class="ob-row"
              role="option"
              tabIndex={-1}
              aria-selected={position === cursor}
              onClick={() => choose([index, entry])}
            >
              <TokenIcon sign={entry.type} />
              <span class="ob-grow ob-clip">{entry.name}</span>
              <span class="ob-muted">{kindOf(entry)}</span>
            </button>
          ))}
          {!found.length && <p class="ob-row ob-muted">Nothing of that name can go here</p>}
        </div>
      )}
    </div>
  );
}
