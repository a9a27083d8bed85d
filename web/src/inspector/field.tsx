import type { ComponentChildren } from "preact";
import { reasonOf } from "../kit";

interface FieldProps {
  /** That of the control. */
  id: string;
  name: string;
  /** Shown while the control has the focus. */
  hint?: string;
  error?: unknown;
  class?: string;
  children: ComponentChildren;
}

/** A row of a form: a name, a control, and below it what it takes or why it was refused. */
export function Field({ id, name, hint, error, children, ...props }: FieldProps) {
  return (
    <div class={`st-field ${props.class ?? ""}`}>
      <label for={id} class="ob-clip" title={hint ? `${name}: ${hint}` : name}>
        {name}
      </label>
      <div class="st-control">{children}</div>
      {error ? (
        <p class="st-reason" role="alert">
          {reasonOf(error)}
        </p>
      ) : (
        hint && <p class="st-hint">{hint}</p>
      )}
    </div>
  );
}
