import { FileButton, IconButton, inWords, useQuery } from "@oldbytes/studio";
import { Trash2 } from "lucide";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { PageProps } from "./model";

interface Stored {
  settings: {
    language: string;
    font: string | null;
    fill_repeats: boolean;
    allow: string[];
    substitutes: Record<string, string>;
  };
  takesFont: boolean;
  others: string[];
}

interface Option {
  name: string;
  help: string;
  kind: string;
  choices: string[];
  value: string | boolean | null;
}

/** Keeps what is being typed, although the view is drawn again meanwhile. */
function Text({
  label,
  value,
  keep,
}: {
  label: string;
  value: string;
  keep(text: string): Promise<unknown>;
}) {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      class="ob-input"
      aria-label={label}
      value={typed ?? value}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      onBlur={() => typed !== undefined && keep(typed).finally(() => setTyped(undefined))}
    />
  );
}

function Line({ name, help, children }: { name: string; help?: string; children: ComponentChildren }) {
  return (
    <tr>
      <th>{name}</th>
      <td>{children}</td>
      <td class="ob-muted">{help}</td>
    </tr>
  );
}

function OptionControl({ option, change }: { option: Option; change: PageProps["change"] }) {
  const label = inWords(option.name);
  const set = (value: unknown) => change("set_option", { name: option.name, value });
  if (option.kind === "bool")
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={!!option.value}
        onChange={() => set(!option.value)}
      />
    );
  if (!option.choices.length) return <Text label={label} value={String(option.value ?? "")} keep={set} />;
  return (
    <select
      class="ob-input"
      aria-label={label}
      value={String(option.value ?? "")}
      onChange={(event) => set(event.currentTarget.value)}
    >
      <option value="">Default</option>
      {option.choices.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

export function Settings({ host, state, change }: PageProps) {
  const stored = useQuery(() => host.call<Stored>("settings"), [state.revision]).value;
  const options = useQuery(() => host.call<Option[]>("options"), [state.revision]).value ?? [];
  if (!stored) return null;
  const { language, font, fill_repeats, allow, substitutes } = stored.settings;
  const substitute = (character: string, text: string | null) =>
    change("set_substitute", { character, text });
  return (
    <>
      <table class="translation-table" aria-label="Settings">
        <tbody>
          <Line name="Language">
            {language}{" "}
            {stored.others.map((name) => (
              <button type="button" class="ob-button" key={name} onClick={() => change("choose", { name })}>
                Open {name}
              </button>
            ))}
          </Line>
          {stored.takesFont && (
            <Line name="Font" help="A TrueType font. Each letter of it that the game lacks gets a code.">
              <FileButton
                label={font ? `Replace ${font}` : "Choose a font"}
                onFile={(file) => change("set_font", { font: file })}
              />
            </Line>
          )}
          <Line name="Fill repeats" help="An untranslated line gets the translation of an identical one.">
            <input
              type="checkbox"
              aria-label="Fill repeats"
              checked={fill_repeats}
              onChange={() => change("set_rules", { fill_repeats: !fill_repeats, allow })}
            />
          </Line>
          <Line name="Allow" help="The codes of errors that are only warned of, such as lost-code.">
            <Text
              label="Allow"
              value={allow.join(", ")}
              keep={(text) =>
                change("set_rules", { fill_repeats, allow: text.split(/[\s,]+/).filter(Boolean) })
              }
            />
          </Line>
          {options.map((option) => (
            <Line key={option.name} name={inWords(option.name)} help={inWords(option.help)}>
              <OptionControl option={option} change={change} />
            </Line>
          ))}
          <Line name="Rows" help="After the game was updated, translations follow their sources.">
            <button type="button" class="ob-button" onClick={() => change("update")}>
              Update the project
            </button>
          </Line>
        </tbody>
      </table>
      <h2 class="ob-heading">Substitutes for characters that the game and the font lack</h2>
      <div class="translation-substitutes">
        {Object.entries(substitutes).map(([character, text]) => {
          const name = /[\p{Z}\p{C}]/u.test(character)
            ? `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`
            : character;
          return (
            <span key={character}>
              <span>{name} →</span>
              <Text
                label={`Substitute for ${name}`}
                value={text}
                keep={(typed) => substitute(character, typed)}
              />
              <IconButton of={Trash2} label={`Remove ${name}`} onClick={() => substitute(character, null)} />
            </span>
          );
        })}
        <span>
          <span>Add</span>
          <Text label="Another character" value="" keep={async (typed) => typed && substitute(typed, "?")} />
        </span>
      </div>
    </>
  );
}
