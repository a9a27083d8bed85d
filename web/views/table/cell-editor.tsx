import { useLayoutEffect, useRef } from "preact/hooks";
import type { Column, Cursor } from "./types";

interface CellEditorProps {
  column: Column;
  /** The key that opened it, which replaces the value. */
  typed?: string;
  /** Otherwise it starts with this, all selected. */
  whole(): string | Promise<string>;
  /** `text` is null if nothing is to change. `by` is how far the cursor goes on, if a key ended it. */
  done(text: string | null, by?: Cursor): void;
}

export function CellEditor({ column, typed, whole, done }: CellEditorProps) {
  const input = useRef<HTMLInputElement>(null);
  const state = useRef({ isTouched: typed !== undefined, hasEnded: false }).current;
  useLayoutEffect(() => {
    const box = input.current as HTMLInputElement;
    box.value = typed ?? "";
    box.focus();
    if (state.isTouched) return;
    void Promise.resolve(whole()).then((text) => {
      if (state.isTouched || state.hasEnded) return;
      box.value = text;
      box.select();
    });
  }, []);
  const end = (box: EventTarget | null, by?: Cursor) => {
    if (state.hasEnded) return;
    state.hasEnded = true;
    done(box && state.isTouched ? (box as HTMLInputElement).value : null, by);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const sign = event.shiftKey ? -1 : 1;
    if (event.isComposing) return;
    if (event.key === "Enter") end(event.currentTarget, { row: sign, column: 0 });
    else if (event.key === "Tab") end(event.currentTarget, { row: 0, column: sign });
    else if (event.key === "Escape") end(null, { row: 0, column: 0 });
    else return;
    event.preventDefault();
  };
  // Going to another program, perhaps to copy the value, does not end it.
  const onBlur = ({ currentTarget, relatedTarget }: FocusEvent) =>
    document.hasFocus() && end(currentTarget, relatedTarget ? undefined : { row: 0, column: 0 });
  return (
    <>
      <input
        type="text"
        ref={input}
        class="ob-input"
        aria-label={column.name}
        list="table-choices"
        spellcheck={false}
        onInput={() => (state.isTouched = true)}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      <datalist id="table-choices">
        {column.type.choices.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
