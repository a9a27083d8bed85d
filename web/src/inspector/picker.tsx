/** Choosing a field's value from a list. */
import { useMemo, useState } from "preact/hooks";
import { reasonOf, useQuery } from "../kit";
import { SearchDialog } from "../services/search-dialog";

export type Offer = { value: string; label?: string };

interface PickerProps {
  title: string;
  current: string;
  load(): Promise<Offer[]>;
  pick(value: string): void;
  onClose(): void;
}

function folded(text: string): string {
  return text.toLowerCase().replaceAll("\\", "/");
}

export function Picker({ title, current, load, pick, onClose }: PickerProps) {
  const { value: all, error } = useQuery(load, []);
  const [typed, setTyped] = useState("");
  const offers = useMemo(() => {
    const words = folded(typed).split(/\s+/);
    return (all ?? []).filter(({ value, label = "" }) =>
      words.every((word) => folded(`${value} ${label}`).includes(word)),
    );
  }, [all, typed]);
  return (
    <SearchDialog
      title={title}
      choices={offers.map(({ value, label }) => ({ title: value, aside: label, run: () => pick(value) }))}
      start={offers.findIndex(({ value }) => folded(value) === folded(current))}
      isLooking={!all && !error}
      failure={error ? reasonOf(error) : undefined}
      onType={setTyped}
      onClose={onClose}
    />
  );
}
