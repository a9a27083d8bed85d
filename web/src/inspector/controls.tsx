/** A control for each kind of value. They know types, and no format. */
import { ArrowUpRight, Ellipsis } from "lucide";
import { useState } from "preact/hooks";
import { type Asset, IconButton, type Json, refreshed, spell, TextBox, type TypeInfo } from "../kit";
import { useLateRefusal } from "../kit/editing";
import { request } from "../server/connection";
import { nameOf } from "../server/documents";
import { open } from "../services/route";
import { type Offer, Picker } from "./picker";

export interface ControlProps {
  id: string;
  type: TypeInfo;
  value: Json;
  asset: Asset;
  commit(value: unknown): Promise<unknown>;
  abandon?(): void;
  disabled?: boolean;
  /** For a control that has no label element. */
  label?: string;
  files?(): Promise<string[]>;
  /** It stands for several values that differ, and `value` is null. */
  isMixed?: boolean;
}

const LONG_TEXT = 32;
const LONG_RANGE = 20;

export function Control(given: ControlProps) {
  const props = useSent(given);
  const { kind, flags, choices, refersTo, filePatterns } = props.type;
  if (kind === "bool") return <Switch {...props} />;
  if (flags) return <Flags {...props} />;
  if (choices.length) return <Choice {...props} />;
  if (kind === "colour") return <Colour {...props} />;
  if (refersTo !== null) return <Reference {...props} list={refersTo} />;
  if (filePatterns.length) return <FileName {...props} />;
  return <Typed {...props} />;
}

/** `send` is for controls that send at once. The field around them shows the reason for a refusal. */
type SendingProps = ControlProps & { send(value: Json): void };

/** What was sent stands in for the value until that has come back, so the next click builds on it. */
function useSent(props: ControlProps): SendingProps {
  const [sent, setSent] = useState<{ value: Json }>();
  const reportIfGone = useLateRefusal();
  const send = (value: Json) => {
    const mine = { value };
    setSent(mine);
    void props
      .commit(value)
      .then(refreshed, reportIfGone)
      .then(() => setSent((latest) => (latest === mine ? undefined : latest)));
  };
  return { ...props, ...sent, send };
}

function rangeOf({ minimum, maximum }: TypeInfo): string {
  return minimum === null && maximum === null ? "" : `${spell(minimum)}…${spell(maximum)}`;
}

function Typed({ isName, ...props }: SendingProps & { isName?: boolean }) {
  const { type, value, asset, files, send, isMixed, ...box } = props;
  const text = spell(value);
  const step = isName ? undefined : { integer: 1, enum: 1, float: 0.1 }[type.kind as string];
  const range = props.label || isName || props.disabled || isMixed || type.flags ? "" : rangeOf(type);
  return (
    <span class="st-typed" data-range={range.length + text.length < LONG_RANGE ? range : ""}>
      <TextBox
        {...box}
        text={text}
        step={step}
        class={type.kind === "text" ? "" : "ob-mono"}
        lines={type.kind === "text" && !isName && (text.length > LONG_TEXT || /[\r\n]/.test(text))}
        placeholder={
          isMixed
            ? "mixed"
            : value === null && !range && !props.label && type.kind !== "text"
              ? type.expectation
              : undefined
        }
      />
    </span>
  );
}

function Switch(props: SendingProps) {
  return (
    <input
      type="checkbox"
      id={props.id}
      checked={!!props.value}
      indeterminate={!!props.isMixed && props.value === null}
      disabled={props.disabled}
      onChange={(event) => props.send(event.currentTarget.checked)}
    />
  );
}

function Choice(props: SendingProps) {
  const { type, value } = props;
  const chosen = type.choices.findIndex((choice) => choice.value === value);
  const takesNumbers = type.kind === "integer" || type.maximum !== null;
  return (
    <>
      <select
        class="ob-input"
        id={props.id}
        value={String(chosen)}
        disabled={props.disabled}
        onChange={(event) => props.send(type.choices[Number(event.currentTarget.value)]?.value ?? null)}
      >
        {chosen < 0 && (
          <option value="-1" disabled>
            {value === null
              ? props.isMixed
                ? "mixed"
                : "Choose…"
              : takesNumbers
                ? "(no name)"
                : spell(value)}
          </option>
        )}
        {type.choices.map(({ name }, index) => (
          <option key={name} value={String(index)}>
            {name}
          </option>
        ))}
      </select>
      {takesNumbers && (
        <span class="st-narrow">
          <Typed {...props} id={`${props.id}-number`} label="As a number" />
        </span>
      )}
    </>
  );
}

function Flags(props: SendingProps) {
  const bits = BigInt(typeof props.value === "number" || typeof props.value === "string" ? props.value : 0);
  return (
    <div class="st-flags">
      <Typed {...props} />
      {props.type.choices
        .map(({ name, value }) => [name, BigInt(value)] as const)
        .filter(([, bit]) => bit)
        .map(([name, bit]) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={(bits & bit) === bit}
              disabled={props.disabled}
              onChange={(event) => props.send(String(event.currentTarget.checked ? bits | bit : bits & ~bit))}
            />
            {name}
          </label>
        ))}
    </div>
  );
}

function Colour(props: SendingProps) {
  const text = spell(props.value);
  return (
    <>
      <input
        type="color"
        aria-label="Pick a colour"
        value={text.slice(0, 7) || "#000000"}
        disabled={props.disabled}
        onChange={(event) => props.send(event.currentTarget.value + text.slice(7))}
      />
      <Typed {...props} />
    </>
  );
}

/** A text box, and a button that lists what it takes. */
function Offering({ title, load, ...props }: SendingProps & { title: string; load(): Promise<Offer[]> }) {
  const [isPicking, setPicking] = useState(false);
  return (
    <>
      <Typed {...props} isName />
      <IconButton of={Ellipsis} label={title} disabled={props.disabled} onClick={() => setPicking(true)} />
      {isPicking && (
        <Picker
          title={title}
          current={spell(props.value)}
          load={load}
          pick={props.send}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}

function Reference({ list, ...props }: SendingProps & { list: string }) {
  type Item = { index: number; name: string; label: string | null };
  const { asset, type, value } = props;
  const load = async () => {
    const items = await request<Item[]>("referred", { asset: nameOf(asset), path: list });
    return items.map(({ index, name, label }) =>
      type.kind === "text"
        ? { value: name || (label ?? "") }
        : { value: String(index), label: label ?? name },
    );
  };
  const follow = async () => {
    const path = await request<string>("follow", { asset: nameOf(asset), path: list, value });
    open({ asset, view: "bytes", path });
  };
  return (
    <>
      <Offering {...props} title="Choose an item" load={load} />
      <IconButton
        of={ArrowUpRight}
        label="Go to the item"
        detail={`${list}[${spell(value)}]`}
        onClick={follow}
      />
    </>
  );
}

function FileName(props: SendingProps) {
  const names = props.files ?? (() => request<string[]>("files", { patterns: props.type.filePatterns }));
  return (
    <Offering
      {...props}
      title="Choose a file"
      load={async () => (await names()).map((value) => ({ value }))}
    />
  );
}
