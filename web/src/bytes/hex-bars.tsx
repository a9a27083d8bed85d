/** The bars above and below the hex view. */
import { Search } from "lucide";
import { useRef } from "preact/hooks";
import { hex, Icon, plural } from "../kit";
import { useCommand } from "../services/commands";
import { notify } from "../services/notices";
import { parseOffset, readNumbers } from "./dump";
import { byteOrder } from "./selection";

interface ToolsProps {
  /** The decoded stream that the selection is in. */
  stream: string | null;
  asStored: boolean;
  setAsStored(asStored: boolean): void;
  size: number;
  go(offset: number): void;
  find(typed: string): unknown;
  encodings: string[];
  encoding: string;
  setEncoding(encoding: string): void;
}

function onEnter(act: (typed: string) => unknown) {
  return (event: KeyboardEvent) => {
    const typed = (event.currentTarget as HTMLInputElement).value;
    if (event.key === "Enter" && typed) act(typed);
  };
}

export function HexTools({ stream, asStored, setAsStored, size, go, find, ...text }: ToolsProps) {
  const offsetBox = useRef<HTMLInputElement>(null);
  const findBox = useRef<HTMLInputElement>(null);
  useCommand({
    group: "Bytes",
    title: "Go to an offset",
    keys: "Mod+G",
    run: () => offsetBox.current?.select(),
  });
  useCommand({
    group: "Bytes",
    title: "Find bytes or text",
    keys: "Mod+F",
    run: () => findBox.current?.select(),
  });
  const goTo = (typed: string) => {
    const offset = parseOffset(typed);
    if (offset < size) go(offset);
    else
      notify(
        `Expected hex digits from 0 to ${hex(Math.max(size - 1, 0))}, or a decimal such as #32; found ${typed}.`,
        "error",
      );
  };
  return (
    <div class="ob-toolbar">
      {stream !== null && (
        <div class="ob-segments">
          <button type="button" aria-pressed={asStored} onClick={() => setAsStored(true)}>
            Stored
          </button>
          <button type="button" aria-pressed={!asStored} onClick={() => setAsStored(false)}>
            Decoded: {stream}
          </button>
        </div>
      )}
      <span class="ob-grow ob-clip ob-muted">{plural(size, "byte")}</span>
      <span class="st-legend ob-muted">
        <span class="st-swatch st-gap" /> not parsed
      </span>
      <select
        class="ob-input"
        aria-label="Text encoding"
        title="The encoding of the text column, and of text to find"
        value={text.encoding}
        onChange={(event) => text.setEncoding(event.currentTarget.value)}
      >
        {text.encodings.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <input
        class="ob-input st-offset-box"
        ref={offsetBox}
        placeholder="Go to (hex)"
        title="Hex, as in the margin; or decimal, as in #32"
        aria-label="Go to offset"
        onKeyDown={onEnter(goTo)}
      />
      <label class="ob-search st-find-box">
        <Icon of={Search} />
        <input
          class="ob-input"
          ref={findBox}
          placeholder="Find hex or text"
          aria-label="Find bytes"
          onKeyDown={onEnter(find)}
        />
      </label>
    </div>
  );
}

export function HexStatus({
  offset,
  length,
  bytes,
}: {
  offset: number | null;
  length: number;
  bytes: number[];
}) {
  const little = byteOrder.value === "little";
  if (offset === null)
    return (
      <div class="st-hex-status ob-muted">
        Click a byte to see its field. Type to overwrite it: hex digits on the left, text on the right.
      </div>
    );
  return (
    <div class="st-hex-status ob-mono">
      <strong>0x{hex(offset)}</strong>
      {length > 1 && <span>{plural(length, "byte")}</span>}
      <button
        type="button"
        class="ob-badge"
        title="Switch the byte order"
        onClick={() => (byteOrder.value = little ? "big" : "little")}
      >
        {little ? "little-endian" : "big-endian"}
      </button>
      {readNumbers(bytes, little).map(([name, value]) => (
        <span key={name}>
          <span class="ob-muted">{name === "float" ? "f32" : `int${name}`}</span> {value}
        </span>
      ))}
    </div>
  );
}
