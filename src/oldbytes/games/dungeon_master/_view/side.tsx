/** The pane beside the map: the selected square, what is on it, and the selected thing's fields. */
import {
  Icon,
  IconButton,
  InspectorPane,
  moveByKey,
  reasonOf,
  SeverityIcon,
  TextBox,
} from "@oldbytes/studio";
import { ArrowLeft, ArrowRight, Crosshair, Move, Settings2, Trash2 } from "lucide";
import { type ComponentChildren, Fragment } from "preact";
import { useId, useState } from "preact/hooks";
import type { Editing } from "./editing";
import {
  type Address,
  cellNames,
  type Fault,
  isBuiltIn,
  isWall,
  type Point,
  type Square,
  type Thing,
  thingsAt,
} from "./model";
import type { Pointer } from "./pointer";
import { signOf, TileIcon, TokenIcon } from "./signs";

const DOOR_STATES = ["open", "quarter shut", "half shut", "three quarters shut", "shut", "destroyed"];
/** Dragging and the list keep these in step; the Bytes tab has them. */
const LINKS = ["next", "slot", "offset", "text", "unused"];

function Choice(props: { label: string; names: string[]; value: number; choose(value: number): unknown }) {
  const { label, names, value, choose } = props;
  return (
    <select
      class="ob-input"
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => choose(Number(event.currentTarget.value))}
    >
      {names.map((name, index) => (
        <option key={name} value={index}>
          {name}
        </option>
      ))}
    </select>
  );
}

function SquareFields({
  editing,
  square: [x, y],
  fields,
}: {
  editing: Editing;
  square: Point;
  fields: Square["fields"];
}) {
  const set = (name: string, value: number | boolean) =>
    editing.host.call("set_square_field", { map: editing.plan.number, x, y, name, value });
  const { has_things: _, state, ...flags } = fields;
  return (
    <div class="dungeon-flags">
      {state !== undefined && (
        <Choice
          label="state"
          names={DOOR_STATES}
          value={Number(state)}
          choose={(value) => set("state", value)}
        />
      )}
      {Object.entries(flags).map(([name, value]) => (
        <label key={name}>
          <input
            type="checkbox"
            checked={!!value}
            onChange={(event) => set(name, event.currentTarget.checked)}
          />
          {name}
        </label>
      ))}
    </div>
  );
}

function FaultCard({ fault: { code, severity, message, chain } }: { fault: Fault }) {
  // The chain is drawn below, and the button Repair does what the message advises.
  const text = chain.length ? (message.split(/: /)[0] ?? "") : message.replace("check --fix", "Repair");
  return (
    <div class="dungeon-card">
      <SeverityIcon severity={severity} />
      <p>
        {reasonOf(text)} <span class="ob-badge">{code}</span>
      </p>
      {chain.length > 0 && (
        <ol aria-label="Broken chain">
          {chain.map((name, index) => (
            <li key={index}>
              {index > 0 && <Icon of={ArrowRight} />}
              <span class={`ob-badge ${name === chain.at(-1) ? "ob-error" : ""}`}>{name}</span>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}

/** Where the square leads, and what is wired from or to it. */
function Links({ editing, square }: { editing: Editing; square: Point }) {
  const { plan } = editing;
  const here = String([plan.number, ...square]);
  const leadsTo = plan.rows[square[1]]?.[square[0]]?.leads_to;
  const link = (there: Address, outward: boolean, words: string, effect = "") => (
    <button type="button" key={`${outward} ${words}`} class="ob-row" onClick={() => editing.goTo(there)}>
      <Icon of={outward ? ArrowRight : ArrowLeft} class={`dungeon-link dungeon-${effect}`} />
      <span class="ob-grow ob-clip">
        {there[0] !== plan.number && `map ${there[0]}, `}
        {there[1]}, {there[2]}
      </span>
      <span class="ob-muted">{words}</span>
    </button>
  );
  const links = [
    ...(leadsTo ? [link(leadsTo, true, "leads there")] : []),
    ...plan.wires.flatMap(({ thing, effect, source, target }) => {
      const outward = String(source) === here;
      const words = effect === "teleport" ? thing : `${effect} by ${thing}`;
      return outward || String(target) === here
        ? [link(outward ? target : source, outward, words, effect)]
        : [];
    }),
  ];
  return links.length ? (
    <section class="dungeon-links" aria-label="Wiring">
      {links}
    </section>
  ) : null;
}

function Contents({ editing, pointer, things }: { editing: Editing; pointer: Pointer; things: Thing[] }) {
  const onKeyDown = (event: KeyboardEvent) => {
    const next =
      things[moveByKey(event, editing.thing ? things.indexOf(editing.thing) : -1, things.length) ?? -1];
    if (next) editing.selectThing(next);
  };
  return (
    <div
      class="dungeon-contents"
      role="listbox"
      aria-label="Things on the square"
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {things.map((thing) => (
        <div
          key={thing.name}
          class={`ob-row ${thing === editing.thing || (pointer.carried && thing === pointer.hover?.inside) ? "ob-cursor" : ""}`}
          role="option"
          tabIndex={-1}
          aria-selected={thing === editing.thing}
          data-thing={thing.name}
          style={{ paddingLeft: `${12 + 16 * Math.min(thing.depth, 6)}px` }}
          onPointerDown={(event) => {
            editing.selectThing(thing);
            pointer.carry(event, thing);
          }}
        >
          <TokenIcon sign={signOf(thing)} />
          <span class="ob-grow ob-clip" title={thing.text ?? thing.label}>
            {thing.label}
            {thing.count > 1 && ` × ${thing.count}`}
            {thing.text && <span class="ob-muted"> {thing.text}</span>}
          </span>
          <span class="ob-muted ob-mono">{thing.name}</span>
        </div>
      ))}
    </div>
  );
}

/** A text or a champion's number. These are in the text data, and no fields of the thing's record. */
function Words({
  name,
  text,
  commit,
}: {
  name: string;
  text: string;
  commit(text: string): Promise<unknown>;
}) {
  const id = useId();
  const [error, setError] = useState<unknown>();
  const send = async (typed: string) => {
    try {
      await commit(typed);
      setError(undefined);
    } catch (refused) {
      setError(refused);
      throw refused;
    }
  };
  return (
    <div class="dungeon-row">
      <label for={id} title={name === "text" ? "Shift+Enter starts a new line" : undefined}>
        {name}
      </label>
      <TextBox
        id={id}
        class="ob-mono"
        text={text}
        lines={name === "text"}
        commit={send}
        abandon={() => setError(undefined)}
      />
      {!!error && (
        <p class="ob-error" role="alert">
          {reasonOf(error)}
        </p>
      )}
    </div>
  );
}

function ThingFields({ editing, thing, begin }: { editing: Editing; thing: Thing; begin: Editing["begin"] }) {
  const { host, plan, scene, errand } = editing;
  const { name, x, y } = thing;
  const isLoose = !isBuiltIn(plan, thing);
  const onWall = isWall(plan, x, y);
  const wire = plan.wires.find((it) => it.thing === name);
  const [, targetX = 0, targetY = 0] = wire?.target ?? [];
  return (
    <>
      <div class="ob-toolbar dungeon-actions">
        <h2 class="ob-grow ob-clip">{name}</h2>
        {isLoose && !thing.depth && thing.type !== "group" && (
          <Choice
            label={onWall ? "side" : "cell"}
            names={cellNames(onWall)}
            value={thing.cell}
            choose={(cell) => editing.move(thing, { x, y, cell })}
          />
        )}
        {scene.aimable.includes(name) && (
          <IconButton
            of={Crosshair}
            label="Set the target"
            detail="T"
            pressed={errand?.verb === "aim"}
            onClick={() => begin("aim")}
          />
        )}
        {isLoose && (
          <>
            <IconButton
              of={Move}
              label="Move"
              detail="M"
              pressed={errand?.verb === "move"}
              onClick={() => begin("move")}
            />
            <IconButton of={Trash2} label="Remove" detail="Delete" onClick={editing.remove} />
          </>
        )}
      </div>
      <div class="dungeon-fields">
        {wire && wire.target_cell !== null && isWall(plan, targetX, targetY) && (
          <div class="dungeon-row">
            <span>target side</span>
            <Choice
              label="Side of the target"
              names={cellNames(true)}
              value={wire.target_cell}
              choose={(cell) => host.run("wire", { thing: name, x: targetX, y: targetY, cell })}
            />
          </div>
        )}
        {Object.entries(scene.words[name] ?? {}).map(([field, text]) => (
          <Words
            key={`${name} ${field}`}
            name={field}
            text={text}
            commit={(value) => host.call("set_words", { thing: name, name: field, value })}
          />
        ))}
        <InspectorPane host={host} path={thing.path} title="" hide={(node) => LINKS.includes(node.name)} />
      </div>
    </>
  );
}

interface SideProps {
  editing: Editing;
  pointer: Pointer;
  adder: ComponentChildren;
  begin: Editing["begin"];
}

export function Side({ editing, pointer, adder, begin }: SideProps) {
  const { host, plan, square, thing } = editing;
  const record = square && plan.rows[square[1]]?.[square[0]];
  if (!square || !record) {
    return (
      <div class="ob-pane ob-side">
        <InspectorPane
          host={host}
          path={`maps[${plan.number}]`}
          title={`Map ${plan.number}`}
          hide={({ name, writable, type }) => name === "squares" || (!writable && type.kind !== "list")}
        />
      </div>
    );
  }
  const [x, y] = square;
  const things = thingsAt(plan, x, y);
  return (
    <div class="ob-pane ob-side ob-scroll dungeon-side">
      <div class="ob-toolbar">
        <button
          type="button"
          class="dungeon-title ob-grow"
          title="Select the square"
          onClick={() => editing.selectSquare(x, y)}
        >
          <TileIcon of={record} />
          <strong>
            {x}, {y}
          </strong>
          <span class="ob-muted">{record.element}</span>
        </button>
        <IconButton of={Settings2} label="The map's fields" onClick={() => editing.showMap(plan.number)} />
      </div>
      {plan.faults.map((fault, index) => (
        <Fragment key={index}>{fault.x === x && fault.y === y && <FaultCard fault={fault} />}</Fragment>
      ))}
      <SquareFields editing={editing} square={square} fields={record.fields} />
      {adder}
      {things.length > 0 && <Contents editing={editing} pointer={pointer} things={things} />}
      <Links editing={editing} square={square} />
      {thing && <ThingFields editing={editing} thing={thing} begin={begin} />}
    </div>
  );
}
