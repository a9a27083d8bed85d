import { IconButton, TextBox } from "@oldbytes/studio";
import { CircleOff, Pencil, X } from "lucide";
import { useState } from "preact/hooks";
import { Prompt, Section } from "./parts";
import type { Breakpoint, Session } from "./types";

const KINDS = {
  place: ["At", "A label or an address"],
  write: ["Write", "A variable"],
  text: ["Text", "Words of a message"],
  opcode: ["Opcode", "An opcode's name"],
} as const;

const OPTIONS = [
  ["condition", "Condition", "Condition, such as $depth > 1"],
  ["hits", "Hit count", "Hit count: 3, >=3 or %3"],
  ["log", "Log message", "Log this and go on: {expression}"],
] as const;

function Item({ host, send, show, point }: Session & { point: Breakpoint }) {
  const [isOpen, setOpen] = useState(false);
  const { id, kind, target, address, enabled, count } = point;
  const options = { condition: point.condition ?? "", hits: point.hits ?? "", log: point.log ?? "" };
  const summary = Object.values(options).filter(Boolean).join(", ");
  return (
    <li>
      <div class="ob-row play-row">
        <input
          type="checkbox"
          aria-label={`Stop at ${target}`}
          checked={enabled}
          onChange={() => host.call("enable_breakpoints", { ids: [id], on: !enabled })}
        />
        <button
          type="button"
          class="ob-grow ob-clip ob-mono"
          title={target}
          onClick={() => address && show(address)}
        >
          {kind !== "place" && <span class="ob-muted">{kind} </span>}
          {target} <span class="ob-muted">{summary}</span>
        </button>
        {count > 0 && (
          <span class="ob-badge" title="Hits">
            {count.toLocaleString("en")}
          </span>
        )}
        <IconButton
          of={Pencil}
          label="Edit the breakpoint"
          pressed={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
        <IconButton
          of={X}
          label="Remove the breakpoint"
          onClick={() => host.call("remove_breakpoint", { id })}
        />
      </div>
      {isOpen && (
        <div class="play-fields">
          {OPTIONS.map(([name, label, placeholder]) => (
            <TextBox
              key={name}
              id={`play-breakpoint-${id}-${name}`}
              label={label}
              placeholder={placeholder}
              text={options[name]}
              commit={(text) => send("edit_breakpoint", { id, ...options, [name]: text })}
            />
          ))}
        </div>
      )}
    </li>
  );
}

export function Breakpoints(session: Session) {
  const { host, state, send } = session;
  const [kind, setKind] = useState<Breakpoint["kind"]>("place");
  const points = state.breakpoints;
  const areOff = points.length > 0 && !points.some((each) => each.enabled);
  const all = (
    <IconButton
      of={CircleOff}
      label="Switch all off"
      pressed={areOff}
      disabled={!points.length}
      onClick={() => host.call("enable_breakpoints", { ids: points.map((each) => each.id), on: areOff })}
    />
  );
  return (
    <Section title="Breakpoints" tools={all}>
      <ul>
        {points.map((point) => (
          // An edit gives a breakpoint a new id, and its fields should stay open.
          <Item key={`${point.kind} ${point.target}`} {...session} point={point} />
        ))}
      </ul>
      <div class="play-add">
        <select
          class="ob-input"
          aria-label="Kind of breakpoint"
          value={kind}
          onChange={(event) => setKind(event.currentTarget.value as Breakpoint["kind"])}
        >
          {Object.entries(KINDS).map(([name, [title]]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
        <Prompt
          label="Add a breakpoint"
          placeholder={KINDS[kind][1]}
          take={(target) => send("add_breakpoint", { kind, target })}
        />
      </div>
    </Section>
  );
}
