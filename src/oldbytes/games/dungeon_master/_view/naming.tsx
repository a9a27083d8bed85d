/** The fields that add a thing by its name, and find one on any map. */
import { useQuery } from "@oldbytes/studio";
import { Plus, Search } from "lucide";
import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import type { Editing } from "./editing";
import { type Address, type Entry, isWall, type Point } from "./model";
import { Picker } from "./picker";
import { signOf } from "./signs";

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

interface FieldProps {
  editing: Editing;
  field: RefObject<HTMLInputElement | null>;
  leave(): void;
}

export function Adder({ editing, square, field, leave }: FieldProps & { square: Point }) {
  const { host, plan, holder } = editing;
  const catalogue = useQuery(() => host.call<Entry[]>("catalogue"), []).value;
  const [typed, type] = useState<string | null>(null);
  const found = catalogue && typed !== null ? search(catalogue, typed, isWall(plan, ...square)) : undefined;
  const add = (entry: Entry, index: number) => {
    // Its target is chosen on the map.
    if (entry.needs_target) leave();
    return editing.add(entry, index);
  };
  return (
    <Picker
      {...{ typed, type, field, leave }}
      icon={Plus}
      label="Add a thing"
      listLabel="Things to add"
      placeholder={holder ? `Add an item to the ${holder.label}` : "Add a lever, item, creature…"}
      none="Nothing of that name can go here"
      matches={found?.map(([index, entry]) => ({
        sign: signOf({ type: entry.type, label: entry.name }),
        name: entry.name,
        detail: kindOf(entry),
        choose: () => add(entry, index),
      }))}
    />
  );
}

interface Found {
  label: string;
  type: string;
  path: string;
  square: Address;
  text: string;
}

export function Finder({ editing, field, leave }: FieldProps) {
  const [typed, type] = useState<string | null>(null);
  const { value } = useQuery(
    async () =>
      typed ? { typed, found: await editing.host.call<Found[]>("find", { text: typed }) } : undefined,
    [typed],
  );
  return (
    <Picker
      {...{ typed, type, field, leave }}
      icon={Search}
      label="Find a thing"
      listLabel="Things found"
      placeholder="Find"
      none="No map has such a thing"
      matches={(value?.typed === typed ? value.found : undefined)?.map((it) => ({
        sign: signOf(it),
        name: `${it.label} ${it.text}`.trim(),
        detail: `map ${it.square[0]} · ${it.square[1]}, ${it.square[2]}`,
        choose() {
          leave();
          return editing.show(it.path);
        },
      }))}
    />
  );
}
