/** The rows of the inspector: single values, vectors, and groups that fold. */
import { ArrowUpRight, ChevronLeft, ChevronRight, Copy, Plus, RotateCcw, Trash2 } from "lucide";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import {
  type Asset,
  bytesInWords,
  FileButton,
  hex,
  Icon,
  IconButton,
  type InspectorOptions,
  type NodeInfo,
  plural,
  reasonOf,
  TextBox,
  useQuery,
} from "../kit";
import { edit, request, revision } from "../server/connection";
import { documentApi, nameOf } from "../server/documents";
import type { FormNode } from "../server/types";
import { open } from "../services/route";
import { Control } from "./controls";
import { Field } from "./field";

export type Options = InspectorOptions & { asset: Asset; marked?: string };

interface RowProps {
  node: FormNode;
  options: Options;
}

export const PAGE_SIZE = 64;
/** Undo and the journal would have to hold all the old bytes. */
const LARGEST_REPLACED = 64 << 20;

export function loadForm(asset: Asset, path: string, start: number): Promise<FormNode> {
  return request("form", { asset: nameOf(asset), path, start, count: PAGE_SIZE });
}

export function nameInList(node: Pick<NodeInfo, "name" | "path">): string {
  return node.name || (node.path.match(/\[[^[]*\]$/)?.[0] ?? node.path);
}

/** Sending a node's value, and the reason if that was refused. */
function useCommit(options: Options, shown: unknown) {
  const [error, setError] = useState<unknown>();
  useLayoutEffect(() => setError(undefined), [JSON.stringify(shown)]);
  const bind = (node: NodeInfo) => ({
    type: node.type,
    value: options.isMixed?.(node) ? null : node.value,
    isMixed: options.isMixed?.(node),
    asset: options.asset,
    disabled: !node.writable,
    files: options.files && (async () => options.files?.(node) ?? []),
    abandon: () => setError(undefined),
    async commit(value: unknown) {
      try {
        await (options.set?.(node, value) ?? documentApi(options.asset).set(node.path, value));
        setError(undefined);
      } catch (refused) {
        setError(refused);
        throw refused;
      }
    },
  });
  return { error, bind };
}

function hintOf({ type, writable }: NodeInfo): string {
  const takes = writable ? type.expectation : "read-only";
  return [type.help, [type.name, takes].filter(Boolean).join(": ")].filter(Boolean).join(" · ");
}

function Reset({ node, options }: RowProps) {
  const reset = options.reset?.(node);
  return reset ? (
    <IconButton of={RotateCcw} label={`Reset ${nameInList(node)}`} once onClick={reset} />
  ) : null;
}

function marks({ node, options }: RowProps): string {
  return `${options.marked === node.path ? "st-marked" : ""} ${options.reset?.(node) ? "st-overridden" : ""}`;
}

export function ValueRow({ node, options, item }: RowProps & { item?: ItemOf }) {
  const id = useId();
  const { error, bind } = useCommit(options, node.value);
  const isBytes = node.type.kind === "bytes" || node.type.kind === "gap";
  const saysMore = node.label && !node.type.choices.length && !options.isMixed?.(node);
  return (
    <Field
      id={id}
      name={nameInList(node)}
      hint={hintOf(node)}
      error={error ?? node.error}
      class={`${node.name ? "" : "st-item"} ${marks({ node, options })}`}
    >
      {isBytes ? <BytesControl node={node} id={id} {...bind(node)} /> : <Control id={id} {...bind(node)} />}
      {saysMore && (
        <span class="st-label ob-clip" title={node.label ?? ""}>
          {node.label}
        </span>
      )}
      <Reset node={node} options={options} />
      {item && <ItemButtons {...item} />}
    </Field>
  );
}

function BytesControl(
  props: { node: NodeInfo; id: string } & ReturnType<ReturnType<typeof useCommit>["bind"]>,
) {
  const { node, id, asset, commit, abandon, disabled } = props;
  const digits = String(node.value ?? "");
  const size = node.size ?? 0;
  if (size <= 16) {
    const text = digits.toUpperCase().replace(/..(?=.)/g, "$& ");
    return <TextBox id={id} class="ob-mono" {...{ text, commit, abandon, disabled }} />;
  }
  const member = [asset.member, node.path].filter(Boolean).join(node.path.startsWith("[") ? "" : ".");
  return (
    <>
      <span class="st-size">{bytesInWords(size)}</span>
      {!disabled && size <= LARGEST_REPLACED && (
        <FileButton label="Replace…" onFile={(file) => commit(file).catch(() => {})} />
      )}
      {node.type.kind === "bytes" && !node.count && (
        <IconButton
          of={ArrowUpRight}
          label="Open as a file"
          onClick={() => open({ asset: { file: asset.file, member } })}
        />
      )}
    </>
  );
}

function isVector({ count, children = [], resizable }: FormNode): boolean {
  const fits = count >= 2 && count <= 4 && children.length === count && !resizable;
  return fits && children.every(({ type, error }) => type.kind === "float" && !error);
}

/** For red, green and blue from 0 to 1, which it sets in one edit. */
function ChannelPicker({
  channels,
  commit,
}: {
  channels: NodeInfo[];
  commit(value: unknown): Promise<void>;
}) {
  const digits = channels.map(({ value }) =>
    hex(Math.round(255 * Math.max(0, Math.min(Number(value) || 0, 1))), 2),
  );
  const pick = (colour: string) => {
    const level = (at: number) =>
      Number((Number.parseInt(colour.slice(1 + 2 * at, 3 + 2 * at), 16) / 255).toFixed(3));
    commit(Object.fromEntries(channels.map(({ name }, at) => [name, level(at)]))).catch(() => {});
  };
  return (
    <input
      type="color"
      aria-label="Pick a colour"
      value={`#${digits.join("")}`}
      disabled={!channels[0]?.writable}
      onChange={(event) => pick(event.currentTarget.value)}
    />
  );
}

function VectorRow({ node, options }: RowProps) {
  const id = useId();
  const parts = node.children ?? [];
  const { error, bind } = useCommit(
    options,
    parts.map((part) => part.value),
  );
  const isColour = /^rgba?$/i.test(parts.map((part) => part.name).join(""));
  return (
    <Field
      id={`${id}-0`}
      name={nameInList(node)}
      hint={node.type.help}
      error={error}
      class={`st-vector ${marks({ node, options })}`}
    >
      {isColour && <ChannelPicker channels={parts.slice(0, 3)} commit={bind(node).commit} />}
      {parts.map((part, index) => (
        <span key={part.path} data-axis={(part.name || "xyzw"[index] || "").charAt(0)} title={part.name}>
          <Control id={`${id}-${index}`} label={`${nameInList(node)} ${nameInList(part)}`} {...bind(part)} />
        </span>
      ))}
      <Reset node={node} options={options} />
    </Field>
  );
}

interface ItemOf {
  asset: Asset;
  path: string;
  index: number;
  /** Of the items that were shown. With another, the edit is refused, since they have moved. */
  count: number;
}

function ItemButtons({ asset, ...item }: ItemOf) {
  const { index } = item;
  const args = { asset: nameOf(asset), ...item };
  return (
    <span class="st-item-buttons">
      <IconButton of={Copy} label={`Duplicate item ${index}`} once onClick={() => edit("duplicate", args)} />
      <IconButton of={Trash2} label={`Remove item ${index}`} once onClick={() => edit("remove", args)} />
    </span>
  );
}

function Group({ node, options, item, startsOpen }: RowProps & { item?: ItemOf; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const about = node.label ?? (node.type.kind === "list" ? plural(node.count, "item") : node.type.name);
  return (
    <section class={`st-group ${marks({ node, options })}`} aria-label={nameInList(node)}>
      <header>
        <button type="button" aria-expanded={isOpen} title={node.type.help} onClick={() => setOpen(!isOpen)}>
          <Icon of={ChevronRight} />
          <strong class="ob-clip">{nameInList(node)}</strong>
          <span class={`ob-clip ${node.error ? "ob-error" : "ob-muted"}`}>
            {node.error ? "unreadable" : about}
          </span>
        </button>
        <Reset node={node} options={options} />
        {item && <ItemButtons {...item} />}
      </header>
      {isOpen && <Rows node={node} options={options} />}
    </section>
  );
}

/** The children of a container, a page at a time. Those that did not come with it are fetched. */
export function Rows({ node, options, first = 0 }: RowProps & { first?: number }) {
  const [wanted, setStart] = useState(first);
  useLayoutEffect(() => setStart(first), [first]);
  const start = wanted < node.count ? wanted : 0;
  const given = start === first ? node.children : undefined;
  const fetched = useQuery(
    async () => (given ? undefined : { start, ...(await loadForm(options.asset, node.path, start)) }),
    [!given, start, revision.value],
  );
  const children = given ?? fetched.value?.children ?? [];
  const base = given ? first : (fetched.value?.start ?? 0);
  const isList = node.type.kind === "list";
  const fault = node.error ?? fetched.error;
  return (
    <div class="st-form">
      {children.map((child, offset) => {
        const props = { node: child, options };
        const item = node.resizable
          ? {
              asset: options.asset,
              path: node.path,
              index: base + offset,
              count: given ? node.count : (fetched.value?.count ?? 0),
            }
          : undefined;
        if (options.hide?.(child)) return null;
        if (isVector(child) && !item) return <VectorRow key={child.path} {...props} />;
        if (child.type.kind !== "record" && child.type.kind !== "list") {
          return <ValueRow key={child.path} {...props} item={item} />;
        }
        const startsOpen = !!child.children && (!isList || node.count <= 3);
        return <Group key={child.path} {...props} item={item} startsOpen={startsOpen} />;
      })}
      {!!fault && !children.some((child) => child.error === fault) && (
        <p class="st-reason">{reasonOf(fault)}</p>
      )}
      {node.resizable && !node.count && <FirstItem node={node} options={options} />}
      {node.count > PAGE_SIZE && <Pager start={start} count={node.count} go={setStart} />}
    </div>
  );
}

/** An empty list has no item to duplicate. */
function FirstItem({ node, options }: RowProps) {
  const id = useId();
  const [error, setError] = useState<unknown>();
  const add = async (text: string) => {
    try {
      await documentApi(options.asset).insert(node.path, 0, /^\s*[[{]/.test(text) ? JSON.parse(text) : text);
    } catch (refused) {
      setError(refused);
      throw refused;
    }
  };
  return (
    <Field id={id} name="Add an item" hint='A value, or a record such as {"name": 1}' error={error}>
      <TextBox id={id} text="" commit={add} abandon={() => setError(undefined)} />
      <Icon of={Plus} class="ob-muted" />
    </Field>
  );
}

function Pager({ start, count, go }: { start: number; count: number; go(start: number): void }) {
  const last = Math.min(start + PAGE_SIZE, count) - 1;
  return (
    <div class="st-pager">
      <IconButton
        of={ChevronLeft}
        label="Earlier items"
        disabled={!start}
        onClick={() => go(start - PAGE_SIZE)}
      />
      {start.toLocaleString("en")} to {last.toLocaleString("en")} of {count.toLocaleString("en")}
      <IconButton
        of={ChevronRight}
        label="Later items"
        disabled={last === count - 1}
        onClick={() => go(last + 1)}
      />
    </div>
  );
}
