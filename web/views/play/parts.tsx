import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

export const ROW_HEIGHT = 22;

interface SectionProps {
  title: string;
  tools?: ComponentChildren;
  grows?: boolean;
  children: ComponentChildren;
}

export function Section({ title, tools, grows, children }: SectionProps) {
  return (
    <section class={`play-section ${grows ? "play-grows" : ""}`} aria-label={title}>
      <header>
        <h2 class="ob-heading ob-grow">{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

/** A field that is emptied once its text has been taken. */
export function Prompt(props: { label: string; placeholder: string; take(text: string): Promise<unknown> }) {
  const [text, setText] = useState("");
  const [refused, setRefused] = useState(false);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.isComposing || !text.trim()) return;
    props.take(text.trim()).then(
      () => setText((now) => (now === text ? "" : now)),
      () => setRefused(true),
    );
  };
  return (
    <input
      class="ob-input play-prompt"
      aria-label={props.label}
      aria-invalid={refused}
      placeholder={props.placeholder}
      spellcheck={false}
      value={text}
      onInput={(event) => [setText(event.currentTarget.value), setRefused(false)]}
      onKeyDown={onKeyDown}
    />
  );
}
