import { signal } from "@preact/signals";
import { X } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../kit";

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

/** Ask before something that cannot be undone. */
export function confirm(title: string, text: string, verb: string, act: () => unknown): void {
  const agree = () => {
    closeDialog();
    act();
  };
  showDialog(
    <Dialog title={title} key={title}>
      <p class="st-dialog-text">{text}</p>
      <footer>
        <button type="button" class="ob-button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="button" class="ob-button ob-danger" onClick={agree}>
          {verb}
        </button>
      </footer>
    </Dialog>,
  );
}
