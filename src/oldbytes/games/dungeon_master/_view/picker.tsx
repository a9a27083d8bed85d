/** A field that lists matches under itself as one types. */
import { Icon, moveByKey } from "@oldbytes/studio";
import type { IconNode } from "lucide";
import type { RefObject } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { TokenIcon } from "./signs";

export interface Match {
  sign: string;
  name: string;
  detail: string;
  choose(): unknown;
}

interface PickerProps {
  icon: IconNode;
  label: string;
  listLabel: string;
  placeholder: string;
  none: string;
  /** Null while the list is closed. */
  typed: string | null;
  type(text: string | null): void;
  /** Undefined until they are known. */
  matches: Match[] | undefined;
  field: RefObject<HTMLInputElement | null>;
  leave(): void;
}

export function Picker({ typed, type, matches, field, leave, ...words }: PickerProps) {
  const [cursor, setCursor] = useState(0);
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const isOpen = typed !== null;
  const found = (isOpen && matches) || [];
  useLayoutEffect(() => setCursor(0), [typed]);
  useLayoutEffect(
    () => void list.current?.children[cursor]?.scrollIntoView({ block: "nearest" }),
    [cursor, typed],
  );

  const choose = (match: Match) => {
    type(null);
    return match.choose();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const chosen = found[cursor];
    if (event.key === "Enter" && chosen) void choose(chosen);
    else if (event.key === "Escape") leave();
    else if (event.key === "ArrowDown" && !isOpen) type("");
    else if (!["Home", "End"].includes(event.key))
      setCursor(moveByKey(event, cursor, found.length) ?? cursor);
  };
  return (
    <div class="dungeon-picker">
      <label class="ob-search">
        <Icon of={words.icon} />
        <input
          class="ob-input"
          role="combobox"
          aria-label={words.label}
          aria-expanded={isOpen}
          aria-controls={id}
          aria-activedescendant={found[cursor] && `${id}-${cursor}`}
          autocomplete="off"
          spellcheck={false}
          data-clean={typed ? undefined : ""}
          placeholder={words.placeholder}
          ref={field}
          value={typed ?? ""}
          onInput={(event) => type(event.currentTarget.value)}
          onClick={() => type(typed ?? "")}
          onBlur={() => type(null)}
          onKeyDown={onKeyDown}
        />
      </label>
      {isOpen && matches && (
        // The field keeps the focus, and handles the keys.
        <div
          id={id}
          role="listbox"
          tabIndex={-1}
          aria-label={words.listLabel}
          ref={list}
          onMouseDown={(event) => event.preventDefault()}
        >
          {found.map((match, position) => (
            <button
              type="button"
              key={position}
              id={`${id}-${position}`}
              class="ob-row"
              role="option"
              tabIndex={-1}
              aria-selected={position === cursor}
              onClick={() => choose(match)}
            >
              <TokenIcon sign={match.sign} />
              <span class="ob-grow ob-clip">{match.name}</span>
              <span class="ob-muted">{match.detail}</span>
            </button>
          ))}
          {!found.length && <p class="ob-row ob-muted">{words.none}</p>}
        </div>
      )}
    </div>
  );
}
