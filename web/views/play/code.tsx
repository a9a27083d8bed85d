import {
  Failure,
  hex,
  Icon,
  IconButton,
  moveByKey,
  TextBox,
  useCommands,
  usePages,
  useQuery,
  Virtual,
  type VirtualHandle,
} from "@oldbytes/studio";
import { ArrowRight, ArrowRightToLine, LocateFixed } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Prompt, ROW_HEIGHT, Section } from "./parts";
import type { Address, Session, Value } from "./types";

/** An instruction, or a label or a line of source that stands above one and has its address. */
interface Row {
  address: Address;
  /** Where the markers begin that are hidden before it. */
  start: number;
  label?: string;
  source?: string;
  text?: string;
  bytes?: string;
  line?: number | null;
  marker?: boolean;
  constants?: { operand: number; value: Value }[];
}

const TOKENS = /("(?:\\.|[^"\\])*")|(\b(?:0x[\da-f]+|\d+)\b)/i;
const TOKEN_CLASSES = [undefined, "play-string", "play-number"];

function holds(row: Row | undefined, address: Address | null | undefined): boolean {
  if (!row || !address) return false;
  return address[0] === row.address[0] && row.start <= address[1] && address[1] <= row.address[1];
}

function Coloured({ text }: { text: string }) {
  return (
    <>
      {text.split(TOKENS).map(
        (part, at) =>
          part && (
            <span key={at} class={TOKEN_CLASSES[at % 3]}>
              {part}
            </span>
          ),
      )}
    </>
  );
}

function Details({ send, row }: Session & { row?: Row }) {
  const [unit, offset] = row?.address ?? [];
  return (
    <div class="play-details ob-side">
      <Section title="Instruction" grows>
        <div class="ob-pane ob-scroll play-fields" key={row?.address.join()}>
          <p class="ob-mono ob-muted ob-clip" title={row?.bytes}>
            {row?.bytes?.toUpperCase()}
          </p>
          {row?.constants?.map(({ operand, value }, at) => (
            <TextBox
              key={operand}
              id={`play-constant-${at}`}
              label={`Constant ${at + 1}`}
              class={typeof value === "number" ? "ob-mono" : ""}
              text={String(value)}
              commit={(text) => send("tweak", { unit, offset, operand, text })}
            />
          ))}
          {!row?.constants?.length && <p class="play-faint">No text or number to change here.</p>}
        </div>
      </Section>
    </div>
  );
}

export function Code(props: Session & { shown: { address: Address }; frame: number }) {
  const { host, state, codeKey, send, show, shown, frame } = props;
  const markers = props.by === "instruction";
  const list = useRef<VirtualHandle>(null);
  const [cursor, setCursor] = useState(0);
  const { value: units } = useQuery(() => host.call<number[]>("units"), [codeKey]);
  const { value: place, error } = useQuery(() => {
    const [unit, offset] = shown.address;
    return host.call<{ unit: number; name: string; row: number }>("row_of", { unit, markers, offset });
  }, [shown, markers]);
  const unit = place?.unit ?? shown.address[0];
  const rows = usePages<Row>(
    (start, count) => host.call("listing", { unit, markers, start, count }),
    [unit, markers],
    codeKey,
  );
  const moveTo = (row: number) => {
    setCursor(row);
    list.current?.reveal(row);
  };
  useLayoutEffect(() => void (place && moveTo(place.row)), [place]);

  const selected = rows.at(cursor);

  const pointAt = (row?: Row) => state.breakpoints.find((each) => holds(row, each.address));
  const toggle = (row?: Row) => {
    const address = pointAt(row)?.address ?? row?.address;
    return address && host.call("toggle_breakpoint", { unit, offset: address[1] });
  };
  const setNext = () => selected && host.call("set_next", { unit, offset: selected.address[1] });
  useCommands(host, [
    { title: "Toggle a breakpoint", keys: "F9", run: () => toggle(selected) },
    { title: "Set the next instruction", keys: "Mod+Shift+F10", run: setNext },
  ]);
  const onKeyDown = (event: KeyboardEvent) => {
    const row = moveByKey(event, cursor, rows.total ?? 0, list.current?.rowsInView);
    if (row !== undefined) moveTo(row);
    else if (event.key === "Enter") document.getElementById("play-constant-0")?.focus();
  };
  const draw = (index: number) => {
    const row = rows.at(index);
    const instruction = row?.text === undefined ? undefined : row;
    const point = pointAt(instruction);
    const isNext = !state.running && holds(instruction, state.address);
    const isCall = frame > 0 && holds(instruction, state.stack[frame]?.address);
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
      <div
        id={`play-line-${index}`}
        class={`ob-row ob-mono play-line ${index === cursor ? "ob-cursor" : ""}`}
        role="option"
        tabIndex={-1}
        aria-selected={index === cursor}
        aria-current={isNext ? "step" : undefined}
        onClick={() => [setCursor(index), list.current?.focus()]}
        onDblClick={() => document.getElementById("play-constant-0")?.focus()}
      >
        {row?.label && <span class="play-label">{row.label}:</span>}
        {row?.source && (
          <span class="play-source ob-grow ob-clip" title={row.source}>
            {row.source}
          </span>
        )}
        {row && instruction && (
          <>
            <button
              type="button"
              class="play-gutter"
              tabIndex={-1}
              aria-label="Breakpoint"
              aria-pressed={!!point}
              data-kind={
                point && (!point.enabled ? "off" : point.log || point.condition || point.hits ? "if" : "on")
              }
              onClick={() => toggle(row)}
            />
            <span class="play-arrow">{(isNext || isCall) && <Icon of={ArrowRight} />}</span>
            <span class="play-faint">{hex(row.address[1], 4)}</span>
            <span class="play-bytes play-faint ob-clip" title={row.bytes}>
              {row.bytes}
            </span>
            <span class={`ob-grow ob-clip ${row.marker ? "play-faint" : ""}`} title={row.text}>
              {row.marker ? row.text : <Coloured text={row.text ?? ""} />}
            </span>
          </>
        )}
        {row?.line && <span class="play-faint">{row.line}</span>}
      </div>
    );
  };
  const failure = error ?? rows.error;
  return (
    <>
      <div class="ob-toolbar">
        <select
          class="ob-input"
          aria-label="Unit of code"
          value={unit}
          onChange={(event) => show([Number(event.currentTarget.value), 0])}
        >
          {units?.map((each) => (
            <option key={each} value={each}>
              {each === place?.unit ? place.name : each}
            </option>
          ))}
        </select>
        <Prompt
          label="Go to"
          placeholder="Go to a label or 0x…"
          take={async (text) => {
            const place = /^(0x|#)?[\da-f]+$/i.test(text) ? `${unit}:${text}` : text;
            show((await send("locate", { place })) as Address);
            list.current?.focus();
          }}
        />
        <IconButton of={LocateFixed} label="Show the next instruction" onClick={() => show(state.address)} />
        <IconButton
          of={ArrowRightToLine}
          label="Set the next instruction"
          detail="Ctrl+Shift+F10"
          onClick={setNext}
        />
      </div>
      {failure ? (
        <Failure error={failure} />
      ) : (
        <Virtual
          role="listbox"
          aria-label="Disassembly"
          aria-activedescendant={`play-line-${cursor}`}
          tabIndex={0}
          count={rows.total ?? 0}
          rowHeight={ROW_HEIGHT}
          row={draw}
          handle={list}
          onKeyDown={onKeyDown}
        />
      )}
      <Details {...props} row={selected} />
    </>
  );
}
