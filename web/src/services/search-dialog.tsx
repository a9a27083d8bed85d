/** A search box over a list that may be long. A browser's own suggestions hide all that differs from the value. */
import { Search } from "lucide";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, moveByKey, Virtual, type VirtualHandle } from "../kit";
import { Dialog } from "./dialog";

export interface Choice {
  icon?: ComponentChildren;
  title: string;
  aside?: ComponentChildren;
  run(): unknown;
}

interface SearchDialogProps {
  title: string;
  placeholder?: string;
  choices: Choice[];
  /** Where the cursor is until the user types or moves it. */
  start?: number;
  /** More choices may yet come. */
  isLooking: boolean;
  /** Why there are none. */
  failure?: string;
  onType(text: string): void;
  onClose(): void;
}

const ROW_HEIGHT = 30;
const MOST_ROWS = 12;

export function SearchDialog(props: SearchDialogProps) {
  const { title, choices, isLooking, onClose } = props;
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<VirtualHandle>(null);
  const [moved, setMoved] = useState<number>();
  const [isChosen, setChosen] = useState(false);
  const cursor = moved ?? Math.max(props.start ?? 0, 0);
  useLayoutEffect(() => list.current?.reveal(cursor), [cursor, choices.length]);
  const choose = (choice: Choice) => {
    // Closing it first gives the focus back to where it was.
    input.current?.closest("dialog")?.close();
    onClose();
    choice.run();
  };
  // Enter may be pressed before the choices have come.
  useLayoutEffect(() => {
    if (!isChosen || (isLooking && !choices[cursor])) return;
    setChosen(false);
    if (choices[cursor]) choose(choices[cursor]);
  });
  const onInput = (text: string) => {
    props.onType(text);
    setMoved(0);
    setChosen(false);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") {
      event.preventDefault();
      setChosen(true);
    } else if (!["Home", "End"].includes(event.key))
      setMoved(moveByKey(event, cursor, choices.length) ?? moved);
  };
  const row = (index: number) => {
    const choice = choices[index] as Choice;
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the input above handles the keys
      <div
        class="ob-row"
        id={`${id}-${index}`}
        role="option"
        tabIndex={-1}
        aria-selected={index === cursor}
        onClick={() => choose(choice)}
      >
        {choice.icon}
        <span class="ob-clip st-name">{choice.title}</span>
        <span class="st-aside ob-clip">{choice.aside}</span>
      </div>
    );
  };
  return (
    <Dialog title={title} class="st-palette" bare onClose={onClose}>
      <label class="st-palette-input">
        <Icon of={Search} />
        <input
          ref={input}
          role="combobox"
          aria-expanded
          aria-controls={id}
          aria-activedescendant={`${id}-${cursor}`}
          placeholder={props.placeholder ?? title}
          onInput={(event) => onInput(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </label>
      {choices.length ? (
        <Virtual
          id={id}
          role="listbox"
          tabIndex={-1}
          style={{ height: `${Math.min(choices.length, MOST_ROWS) * ROW_HEIGHT + 12}px` }}
          count={choices.length}
          rowHeight={ROW_HEIGHT}
          row={row}
          handle={list}
        />
      ) : (
        <p class="st-dialog-text">{props.failure ?? (isLooking ? "Looking…" : "Nothing matches.")}</p>
      )}
    </Dialog>
  );
}
