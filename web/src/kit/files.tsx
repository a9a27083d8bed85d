/** Taking files from the user, and handing files back. */
import { Upload } from "lucide";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Icon } from "./icon";

interface TakesFile {
  label: string;
  onFile(file: File): unknown;
}

/** A pane that takes a dropped file. Without `onFile` it takes none. */
export function DropZone(props: {
  label: string;
  onFile?: TakesFile["onFile"];
  /** A file is held over it. */
  onOver?(): void;
  children: ComponentChildren;
}) {
  const [over, setOver] = useState(false);
  const onDragOver = (event: DragEvent) => {
    if (!props.onFile || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    setOver(true);
    props.onOver?.();
  };
  const onDrop = (event: DragEvent) => {
    event.preventDefault();
    setOver(false);
    const file = event.dataTransfer?.files[0];
    if (file) props.onFile?.(file);
  };
  return (
    <section
      class="ob-pane st-drop"
      aria-label={props.label}
      onDragOver={onDragOver}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      {props.children}
      {over && (
        <div class="st-drop-hint">
          <Icon of={Upload} />
          {props.label}
        </div>
      )}
    </section>
  );
}

export function FileButton({ label, onFile }: TakesFile) {
  const input = useRef<HTMLInputElement>(null);
  const chosen = () => {
    const file = input.current?.files?.[0];
    if (file) onFile(file);
    if (input.current) input.current.value = "";
  };
  return (
    <>
      <button type="button" class="ob-button" onClick={() => input.current?.click()}>
        <Icon of={Upload} />
        <span class="ob-clip">{label}</span>
      </button>
      <input type="file" hidden ref={input} onChange={chosen} />
    </>
  );
}

/** Bytes that the server sent in base64. */
export function blobOf(base64: string): Blob {
  return new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
