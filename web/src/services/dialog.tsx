import { signal } from "@preact/signals";
import { X } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton, reasonOf } from "../kit";

const shown = signal<VNode | null>(null);

export function showDialog(dialog: VNode): void {
  shown.value = dialog;
}

export function closeDialog(): void {
  // Closing it first gives the focus back to where it was.
  document.querySelector("dialog")?.close();
  shown.value = null;
}

export function Dialogs() {
  return shown.value;
}

export function Dialog(props: {
  title: string;
  class?: string;
  bare?: boolean;
  /** For one that its owner draws, which may lie over the one that `showDialog` shows. */
  onClose?(): void;
  children: ComponentChildren;
}) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    element.current?.showModal();
    element.current
      ?.querySelector<HTMLElement>("input:not([hidden]), select, textarea, .ob-primary")
      ?.focus();
  }, []);
  const close = () => {
    element.current?.close();
    (props.onClose ?? closeDialog)();
  };
  return (
    <dialog
      class={`st-dialog ${props.class ?? ""}`}
      aria-label={props.title}
      ref={element}
      onCancel={close}
      onPointerDown={(event) => event.target === element.current && close()}
    >
      {!props.bare && (
        <header>
          <h2>{props.title}</h2>
          <IconButton of={X} label="Close" onClick={close} />
        </header>
      )}
      {props.children}
    </dialog>
  );
}

/** The foot of a form: why it was refused, if it was, and its two buttons. */
export function FormFoot(props: { verb: string; error: unknown; isBusy: boolean }) {
  return (
    <>
      {!!props.error && (
        <p class="st-dialog-text ob-error" role="alert">
          {reasonOf(props.error)}
        </p>
      )}
      <footer>
        <button type="button" class="ob-button" onClick={closeDialog}>
          {props.isBusy ? "Close" : "Cancel"}
        </button>
        <button type="submit" class="ob-button ob-primary" aria-disabled={props.isBusy}>
          {props.verb}
        </button>
      </footer>
    </>
  );
}

/** Ask what to do. The last of `actions` is the one that gives something up. */
export function choose(title: string, text: string, actions: Record<string, () => unknown>): void {
  const offered = Object.entries(actions);
  showDialog(
    <Dialog title={title} key={title}>
      <p class="st-dialog-text">{text}</p>
      <footer>
        <button type="button" class="ob-button" onClick={closeDialog}>
          Cancel
        </button>
        {offered.map(([verb, act], index) => (
          <button
            type="button"
            key={verb}
            class={`ob-button ${index === offered.length - 1 ? "ob-danger" : ""}`}
            onClick={() => [closeDialog(), act()]}
          >
            {verb}
          </button>
        ))}
      </footer>
    </Dialog>,
  );
}
