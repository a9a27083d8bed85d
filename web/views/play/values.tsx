import { hex, IconButton, TextBox, usePages, Virtual } from "@oldbytes/studio";
import { History, X } from "lucide";
import { useState } from "preact/hooks";
import { Prompt, Section } from "./parts";
import type { Session, Value } from "./types";

type VariableRow = { title: string } | { name: string; alias: string; value: Value };

export function Variables({ host, runKey, send, frame }: Session & { frame: number }) {
  const [text, setText] = useState("");
  const rows = usePages<VariableRow>(
    (start, count) => host.call("variables", { start, count, frame, text }),
    [frame, text],
    runKey,
  );
  const draw = (index: number) => {
    const row = rows.at(index);
    if (!row || "title" in row) return <h3 class="play-scope">{row?.title}</h3>;
    const { name, alias, value } = row;
    return (
      <div class="ob-row play-row ob-mono" key={name}>
        <span class="play-name ob-clip" title={name}>
          {alias || name}
        </span>
        <TextBox
          id={`play-variable-${index}`}
          label={name}
          class={`ob-grow play-value ${typeof value === "string" ? "play-string" : "play-number"}`}
          text={String(value)}
          disabled={frame > 0}
          commit={(typed) => send("set_variable", { name, text: typed })}
        />
        <IconButton
          of={History}
          label="Go back to its last write"
          onClick={() => host.call("go_to_write", { name })}
        />
      </div>
    );
  };
  const search = (
    <input
      type="search"
      class="ob-input play-prompt"
      aria-label="Find a variable"
      placeholder="Find by name"
      spellcheck={false}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
    />
  );
  return (
    <Section title="Variables" tools={search} grows>
      <Virtual count={rows.total ?? 0} rowHeight={24} row={draw} />
    </Section>
  );
}

export function Watches({ host, state, send }: Session) {
  const add = (expression: string) => send("watch", { expression, on: true });
  return (
    <Section
      title="Watches"
      tools={<Prompt label="Add a watch" placeholder="Add an expression" take={add} />}
    >
      <ul>
        {state.watches.map(({ expression, value, error }) => (
          <li key={expression} class="ob-row play-row ob-mono">
            <span class="ob-clip" title={expression}>
              {expression}
            </span>
            <span class="play-faint">=</span>
            <span class={`ob-grow ob-clip ${error ? "ob-error" : "play-number"}`} title={error ?? value}>
              {error ?? value}
            </span>
            <IconButton
              of={X}
              label="Remove the watch"
              onClick={() => host.call("watch", { expression, on: false })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Stack({
  state,
  show,
  frame,
  choose,
}: Session & { frame: number; choose(level: number): void }) {
  return (
    <Section title="Call stack">
      <ul>
        {state.stack.map(({ name, address, arguments: values }, level) => (
          <li key={level}>
            <button
              type="button"
              class={`ob-row play-row ob-mono ${level === frame ? "play-chosen" : ""}`}
              onClick={() => [choose(level), show(address)]}
            >
              <span class="ob-grow ob-clip">
                {name}
                {values.length > 0 && <span class="ob-muted">({values.join(", ")})</span>}
              </span>
              <span class="play-faint">{hex(address[1], 4)}</span>
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
