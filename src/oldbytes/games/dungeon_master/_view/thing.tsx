/** The selected thing: what can be done with it, and its fields in a designer's words. */
import { IconButton, InspectorPane, plural, reasonOf, TextBox, useQuery } from "@oldbytes/studio";
import { ArrowDown, ArrowUp, Crosshair, Move, Trash2 } from "lucide";
import { useId, useState } from "preact/hooks";
import type { Editing } from "./editing";
import { type Controls, cellNames, isBuiltIn, isWall, type Thing, thingsAt } from "./model";

/** Dragging and the list keep these in step; the Bytes tab has them. */
const LINKS = ["next", "slot", "offset", "text", "unused"];
const DELAYS = Array.from({ length: 16 }, (_, ticks) => (ticks ? plural(ticks, "tick") : "none"));

export function Choice(props: {
  label: string;
  names: string[];
  value: number;
  choose(value: number): unknown;
}) {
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

function Gate({ data, set }: { data: number; set(data: number): unknown }) {
  return ["has", "wants"].map((row, nibble) => (
    <div key={row} class="dungeon-row">
      <span>{row}</span>
      <span class="dungeon-bits">
        {cellNames(true).map((side, cell) => (
          <label key={side}>
            <input
              type="checkbox"
              aria-label={`${row} ${side}`}
              checked={!!((data >> (4 * nibble + cell)) & 1)}
              onChange={() => set(data ^ (1 << (4 * nibble + cell)))}
            />
            {side[0]?.toUpperCase()}
          </label>
        ))}
      </span>
    </div>
  ));
}

function Named({
  editing: { host },
  thing,
  controls,
}: {
  editing: Editing;
  thing: Thing;
  controls: Controls;
}) {
  const names = useQuery(() => host.call<Record<string, string[]>>("ornaments"), []).value;
  const ornaments = controls.ornaments && names?.[controls.ornaments];
  return (
    <>
      {ornaments && (
        <div class="dungeon-row">
          <span>ornament</span>
          <Choice
            label="ornament"
            names={["none", ...ornaments]}
            value={(controls.ornament ?? -1) + 1}
            choose={(value) =>
              host.call("set_ornament", { thing: thing.name, ornament: value ? value - 1 : null })
            }
          />
        </div>
      )}
      {controls.gate !== null && (
        <Gate data={controls.gate} set={(data) => host.set(`${thing.path}.data`, data)} />
      )}
      {controls.delay !== null && (
        <div class="dungeon-row">
          <span>delay</span>
          <Choice
            label="delay"
            names={DELAYS}
            value={controls.delay}
            choose={(ticks) => host.set(`${thing.path}.value`, ticks)}
          />
        </div>
      )}
      {controls.most_creatures !== null && (
        <div class="dungeon-row">
          <span>creatures</span>
          <Choice
            label="creatures"
            names={Array.from({ length: controls.most_creatures }, (_, index) => String(index + 1))}
            value={thing.count - 1}
            choose={(index) => host.run("set_count", { thing: thing.name, count: index + 1 })}
          />
        </div>
      )}
    </>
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

export function ThingFields({
  editing,
  thing,
  begin,
}: {
  editing: Editing;
  thing: Thing;
  begin: Editing["begin"];
}) {
  const { host, plan, scene, errand } = editing;
  const { name, x, y } = thing;
  const isLoose = !isBuiltIn(plan, thing);
  const onWall = isWall(plan, x, y);
  const wire = plan.wires.find((it) => it.thing === name);
  const [, targetX = 0, targetY = 0] = wire?.target ?? [];
  const controls = scene.controls[name];
  const sensors = thingsAt(plan, x, y).filter(({ type }) => type === "sensor");
  const here = thingsAt(plan, x, y).filter(({ depth }) => !depth);
  /** Change places with the sensor before or after it. */
  const reorder = (way: number, label: string, icon: typeof Move) => {
    const other = sensors[sensors.indexOf(thing) + way];
    const places = other ? here.indexOf(other) - here.indexOf(thing) : 0;
    return (
      <IconButton
        of={icon}
        label={label}
        disabled={!other}
        onClick={() => host.run("reorder_thing", { thing: name, places })}
      />
    );
  };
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
        {controls?.aimable && (
          <IconButton
            of={Crosshair}
            label="Set the target"
            detail="T"
            pressed={errand?.verb === "aim"}
            onClick={() => begin("aim")}
          />
        )}
        {sensors.length > 1 && sensors.includes(thing) && (
          <>
            {reorder(-1, "Earlier in the list", ArrowUp)}
            {reorder(1, "Later in the list", ArrowDown)}
          </>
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
            <IconButton of={Trash2} label="Remove" detail="Delete" once onClick={editing.remove} />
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
        {controls && <Named {...{ editing, thing, controls }} />}
        {Object.entries(scene.words[name] ?? {}).map(([field, text]) => (
          <Words
            key={`${name} ${field}`}
            name={field}
            text={text}
            commit={(value) => host.call("set_words", { thing: name, name: field, value })}
          />
        ))}
        <InspectorPane
          host={host}
          path={thing.path}
          title=""
          hide={(node) => [...LINKS, ...(controls?.hidden ?? [])].includes(node.name)}
        />
      </div>
    </>
  );
}
