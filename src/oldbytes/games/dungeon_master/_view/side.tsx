/** The pane beside the map: the selected square, what is on it, and the selected thing's fields. */
import {
  Icon,
  IconButton,
  InspectorPane,
  moveByKey,
  plural,
  reasonOf,
  SeverityIcon,
  useOnce,
} from "@oldbytes/studio";
import { ArrowLeft, ArrowRight, Footprints, Settings2, Trash2 } from "lucide";
import { type ComponentChildren, Fragment } from "preact";
import type { Editing } from "./editing";
import { type Address, type Fault, type Point, type Reach, type Square, type Thing, thingsAt } from "./model";
import type { Pointer } from "./pointer";
import { signOf, TileIcon, TokenIcon } from "./signs";
import { Choice, ThingFields } from "./thing";

const DOOR_STATES = ["open", "quarter shut", "half shut", "three quarters shut", "shut", "destroyed"];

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

interface SideProps {
  editing: Editing;
  pointer: Pointer;
  adder: ComponentChildren;
  begin: Editing["begin"];
  reach?: Reach;
  walkHere(): void;
}

/** Why the party never gets to the square, or to an item on it. */
function Unreached({ reach, here }: { reach: Reach; here: Address }) {
  const isHere = (square: Address) => String(square) === String(here);
  const area = reach.unreached_areas.find(({ squares }) => squares.some(isHere));
  const items = reach.unreached_items.filter(({ square }) => isHere(square));
  const reasons = area
    ? ["The party never gets here.", ...area.missing.map(reasonOf)]
    : items.map(({ name, missing }) => `The ${name} is never held: ${missing}.`);
  return reasons.length ? (
    <div class="dungeon-card">
      <SeverityIcon severity="note" />
      <p>{reasons.join(" ")}</p>
    </div>
  ) : null;
}

export function Side({ editing, pointer, adder, begin, reach, walkHere }: SideProps) {
  const { host, plan, square, thing } = editing;
  const [removeMap] = useOnce(() => host.run("remove_map", { map: plan.number }));
  const record = square && plan.rows[square[1]]?.[square[0]];
  if (!square || !record) {
    return (
      <div class="ob-pane ob-side">
        {reach && (
          <div class="dungeon-card">
            <SeverityIcon severity={reach.verdict === "impossible" ? "warning" : "note"} />
            <p>
              The party may reach {reach.squares_reached.toLocaleString("en")} of the dungeon's{" "}
              {plural(reach.squares, "square")}, if keys are never used up and time is ignored.
              {reach.verdict && ` Finishing is ${reach.verdict}.`}
            </p>
          </div>
        )}
        <InspectorPane
          host={host}
          path={`maps[${plan.number}]`}
          title={`Map ${plan.number}`}
          hide={({ name, writable, type }) => name === "squares" || (!writable && type.kind !== "list")}
        />
        <div class="ob-toolbar dungeon-actions">
          <button type="button" class="ob-button" onClick={removeMap}>
            <Icon of={Trash2} /> Remove this map
          </button>
        </div>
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
        {record.element !== "wall" && (
          <IconButton of={Footprints} label="Walk from here" detail="H" onClick={walkHere} />
        )}
        <IconButton of={Settings2} label="The map's fields" onClick={() => editing.showMap(plan.number)} />
      </div>
      {plan.faults.map((fault, index) => (
        <Fragment key={index}>{fault.x === x && fault.y === y && <FaultCard fault={fault} />}</Fragment>
      ))}
      {reach && <Unreached reach={reach} here={[plan.number, x, y]} />}
      <SquareFields editing={editing} square={square} fields={record.fields} />
      {adder}
      {things.length > 0 && <Contents editing={editing} pointer={pointer} things={things} />}
      <Links editing={editing} square={square} />
      {thing && <ThingFields editing={editing} thing={thing} begin={begin} />}
    </div>
  );
}
