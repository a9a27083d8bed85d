/** The signs for squares and things, each drawn around the origin. */
import {
  Bomb,
  CircleDot,
  DoorClosed,
  Droplets,
  FlaskRound,
  Gem,
  type IconNode,
  KeyRound,
  Scroll,
  Send,
  Shield,
  Skull,
  Sword,
  Type,
  User,
  Zap,
} from "lucide";
import { h } from "preact";
import type { Square, Thing } from "./model";

const CHEST: IconNode = [["path", { d: "M2 20V10a6 6 0 0 1 6-6h8a6 6 0 0 1 6 6v10zM2 12h20M12 10v5" }]];
const LEVER: IconNode = [["path", { d: "M4 21h16M8 21a4 4 0 0 1 8 0M12 17l6-11M17 4h3v3h-3z" }]];
const BUTTON: IconNode = [["path", { d: "M3 3h18v18H3zM9 9h6v6H9z" }]];
const PLATE: IconNode = [["path", { d: "M3 20h18M6 16h12M12 3v9M8 8l4 4 4-4" }]];
const ALCOVE: IconNode = [["path", { d: "M4 21V11a8 8 0 0 1 16 0v10z" }]];
/** A sensor has the sign of the first of these words that its label has. */
const PARTS: Record<string, IconNode> = {
  lever: LEVER,
  button: BUTTON,
  plate: PLATE,
  keyhole: KeyRound,
  slot: KeyRound,
  alcove: ALCOVE,
  altar: ALCOVE,
  fountain: Droplets,
};
const ICONS: Record<string, IconNode> = {
  door: DoorClosed,
  teleporter: CircleDot,
  text: Type,
  champion: User,
  sensor: Zap,
  group: Skull,
  weapon: Sword,
  armour: Shield,
  scroll: Scroll,
  potion: FlaskRound,
  container: CHEST,
  junk: Gem,
  projectile: Send,
  explosion: Bomb,
};
const SHUT = 4;

/** A thing's type and, for a sensor, perhaps which part it is. */
export function signOf({ type, label }: Pick<Thing, "type" | "label">): string {
  const part = type === "sensor" && Object.keys(PARTS).find((word) => label.includes(word));
  return label === "champion" ? "champion" : part ? `${type} ${part}` : type;
}

export function Token({ sign, radius = 7.5 }: { sign: string; radius?: number }) {
  const [type = "", part = ""] = sign.split(" ");
  return (
    <g class={`dungeon-token dungeon-${type}`}>
      <rect
        x={-radius}
        y={-radius}
        width={2 * radius}
        height={2 * radius}
        rx={type === "sensor" || type === "text" ? 3 : radius}
      />
      <g transform={`scale(${radius / 18}) translate(-12 -12)`}>
        {(PARTS[part] ?? ICONS[type])?.map(([tag, attributes]) => h(tag, attributes))}
      </g>
    </g>
  );
}

export function TokenIcon({ sign }: { sign: string }) {
  return (
    <svg class="dungeon-icon" viewBox="-8 -8 16 16" aria-hidden="true">
      <Token sign={sign} />
    </svg>
  );
}

export const PARTY = "M0-12 10 10 0 5-10 10z";

/** What lies on the floor of a square. */
export function Feature({ element, fields }: Pick<Square, "element" | "fields">) {
  const turned = fields.north_south ? undefined : "rotate(90)";
  switch (element) {
    case "door": {
      const state = Number(fields.state);
      const leaf = state > SHUT ? 0 : (15 * state) / SHUT;
      return (
        <g transform={turned}>
          <path class="dungeon-track" d="M-15 0h30" />
          <path class="dungeon-leaf" d={`M-15-4h${leaf}v8h${-leaf}zM15-4h${-leaf}v8h${leaf}z`} />
          <path class="dungeon-ink" d="M-20-7h5v14h-5zM15-7h5v14h-5z" />
        </g>
      );
    }
    case "stairs":
      return (
        <>
          <path
            class="dungeon-steps"
            transform={turned}
            d="M-16-14h32M-16-7h32M-16 0h32M-16 7h32M-16 14h32"
          />
          <path class="dungeon-way" d={fields.up ? "M0-10 11 7h-22z" : "M0 10 11-7h-22z"} />
        </>
      );
    case "pit": {
      const state = !fields.open ? "off" : fields.imaginary || fields.invisible ? "faint" : "on";
      return <rect class="dungeon-pit" data-state={state} x="-13" y="-13" width="26" height="26" rx="3" />;
    }
    case "teleporter": {
      const state = !fields.active ? "off" : fields.visible ? "on" : "faint";
      return <circle class="dungeon-field" data-state={state} r="14" />;
    }
    case "fakewall":
      return (
        <g class="dungeon-fake" data-state={fields.open ? "off" : "on"}>
          <rect x="-20" y="-20" width="40" height="40" />
          <path d="M-20-7-7-20M-20 7 7-20M-20 20 20-20M-7 20 20-7M7 20 20 7" />
        </g>
      );
    case "invalid":
      return <path class="dungeon-cross" d="M-10-10 10 10M10-10-10 10" />;
    default:
      return null;
  }
}

export interface Brush extends Pick<Square, "element" | "fields"> {
  name: string;
}

export const BRUSHES: Brush[] = [
  { name: "Wall", element: "wall", fields: {} },
  { name: "Corridor", element: "corridor", fields: {} },
  { name: "Door", element: "door", fields: { state: SHUT } },
  { name: "Pit", element: "pit", fields: { open: true } },
  { name: "Stairs down", element: "stairs", fields: { up: false } },
  { name: "Stairs up", element: "stairs", fields: { up: true } },
  { name: "Teleporter", element: "teleporter", fields: { active: true, visible: true } },
  { name: "Fake wall", element: "fakewall", fields: {} },
];

/** A whole square, with its ground. */
export function Tile({ element, fields }: Pick<Square, "element" | "fields">) {
  return (
    <>
      <path class={element === "wall" ? "dungeon-rock" : "dungeon-floor"} d="M-20-20h40v40h-40z" />
      <Feature element={element} fields={fields} />
    </>
  );
}

export function TileIcon({ of }: { of: Pick<Square, "element" | "fields"> }) {
  return (
    <svg class="dungeon-icon dungeon-swatch" viewBox="-20 -20 40 40" aria-hidden="true">
      <Tile element={of.element} fields={of.fields} />
    </svg>
  );
}
