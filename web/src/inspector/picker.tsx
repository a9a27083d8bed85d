/** Choosing from a list that may be long. A browser's own suggestions hide all that differs from the value. */
import { Search } from "lucide";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Icon, moveByKey, reasonOf, useQuery, Virtual, type VirtualHandle } from "../kit";
import { Dialog } from "../shell/dialog";

export type Offer = { value: string; label?: string };

interface PickerProps {
  title: string;
  current: string;
  load(): Promise<Offer[]>;
  /** Without a value, nothing was chosen. */
  done(value?: string): void;
}

const ROW_HEIGHT = 30;
const MOST_ROWS = 12;

function folded(text: string): string {
  return text.toLowerCase().replaceAll("\\", "/");
}

export function Picker({ title, current, load, done }: PickerProps) {
  const { value: all, error } = useQuery(load, []);
  const [typed, setTyped] = useState("");
  const [moved, setMoved] = useState<number>();
  const list = useRef<VirtualHandle>(null);
  const offers = useMemo(() => {
    const words = folded(typed).split(/\s+/);
    return (all ?? []).filter(({ value, label = "" }) =>
      words.every((word) => folded(`${value} ${label}`).includes(word)),
    );
  }, [all, typed]);
  const cursor =
    moved ??
    Math.max(
      offers.findIndex(({ value }) => folded(value) === folded(current)),
      0,
    );
  useLayoutEffect(() => list.current?.reveal(cursor), [cursor, offers]);
  const choose = (index: number) => {
    if (!offers[index]) return;
    // Closing it first gives the focus back to where it was.
    document.getElementById("picker")?.closest("dialog")?.close();
    done(offers[index].value);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") {
      event.preventDefault();
      choose(cursor);
    } else if (!["Home", "End"].includes(event.key))
      setMoved(moveByKey(event, cursor, offers.length) ?? moved);
  };
  const row = (index: number) => (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the input above handles the keys
    <div
      class="ob-row"
      id={`picker-${index}`}
      role="option"
      tabIndex={-1}
      aria-selected={index === cursor}
      onClick={() => choose(index)}
    >
      <span class="ob-clip st-name">{offers[index]?.value}</span>
      <span class="st-aside ob-clip">{offers[index]?.label}</span>
    </div>
  );
  return (
    <Dialog title={title} class="st-palette" bare onClose={() => done()}>
      <label class="st-palette-input">
        <Icon of={Search} />
        <input
          role="combobox"
          aria-expanded
          aria-controls="picker"
          aria-activedescendant={`picker-${cursor}`}
          placeholder={title}
          onInput={(event) => [setTyped(event.currentTarget.value), setMoved(0)]}
          onKeyDown={onKeyDown}
        />
      </label>
      {offers.length ? (
        <Virtual
          id="picker"
          role="listbox"
          tabIndex={-1}
          style={{ height: `${Math.min(offers.length, MOST_ROWS) * ROW_HEIGHT + 12}px` }}
          count={offers.length}
          rowHeight={ROW_HEIGHT}
          row={row}
          handle={list}
        />
      ) : (
        <p class="st-dialog-text">{error ? reasonOf(error) : all ? "Nothing matches." : "Looking…"}</p>
      )}
    </Dialog>
  );
}
