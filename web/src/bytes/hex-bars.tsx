/** The bars above and below the hex view. */
import { Search } from "lucide";
import { useRef, useState } from "preact/hooks";
import { hex, Icon, plural } from "../kit";
import { useCommand } from "../shell/commands";
import { notify } from "../shell/toasts";
import { parsePattern, readNumbers } from "./dump";

interface ToolsProps {
  /** The decoded stream that the selection is in. */
  stream: string | null;
  asStored: boolean;
  setAsStored(asStored: boolean): void;
  size: number;
  go(offset: number): void;
  /** Resolves to whether it was found. */
  find(pattern: Uint8Array): Promise<boolean>;
}

function onEnter(act: (typed: string) => unknown) {
  return (event: KeyboardEvent) => {
    const typed = (event.currentTarget as HTMLInputElement).value;
    if (event.key === "Enter" && typed) act(typed);
  };
}

export function HexTools({ stream, asStored, setAsStored, size, go, find }: ToolsProps) {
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
    const offset = Number(/[a-f]/i.test(typed) && !/^\s*0x/i.test(typed) ? `0x${typed.trim()}` : typed);
    if (Number.isInteger(offset) && offset >= 0 && offset < size) go(offset);
    else notify(`Expected an offset from 0 to 0x${hex(Math.max(size - 1, 0))}, found ${typed}.`, "error");
  };
  const search = async (typed: string) =>
    (await find(parsePattern(typed))) || notify(`${typed} was not found.`);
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
      <input
        class="ob-input st-offset-box"
        ref={offsetBox}
        placeholder="Go to 0x…"
        aria-label="Go to offset"
        onKeyDown={onEnter(goTo)}
      />
      <label class="ob-search">
        <Icon of={Search} />
        <input
          class="ob-input"
          ref={findBox}
          placeholder="Find hex or text"
          aria-label="Find bytes"
          onKeyDown={onEnter(search)}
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
  const [little, setLittle] = useState(true);
  if (offset === null)
    return (
      <div class="st-hex-status ob-muted">
        Click a byte to see its field. Type hex digits to overwrite it.
      </div>
    );
  return (
    <div class="st-hex-status ob-mono">
      <strong>0x{hex(offset)}</strong>
      {length > 1 && <span>{plural(length, "byte")}</span>}
      <button type="button" class="ob-badge" title="Switch the byte order" onClick={() => setLittle(!little)}>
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
