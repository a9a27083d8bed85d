/** The layers of the drawing. They change with the plan and the selection, never with the camera. */
import {
  cellPoint,
  centre,
  isBuiltIn,
  isHolder,
  isWall,
  type Plan,
  type Point,
  type Reach,
  SIDE,
  type Thing,
  type Wire,
} from "./model";
import { Feature, PARTY, signOf, Token } from "./signs";

type Points = Map<string, Point>;

export const at = ([x, y]: Point) => `translate(${x} ${y})`;

export function Frame({ square, ...props }: { square: Point; class: string }) {
  const [x, y] = square;
  return (
    <rect class={props.class} x={x * SIDE + 1} y={y * SIDE + 1} width={SIDE - 2} height={SIDE - 2} rx="2" />
  );
}

export function Ground({ plan }: { plan: Plan }) {
  const [width, height] = [plan.width * SIDE, plan.height * SIDE];
  const squares = plan.rows.flatMap((row, y) => row.map((square, x) => ({ x, y, ...square })));
  const open = squares.filter(({ element }) => element !== "wall");
  const floor = open.map(({ x, y }) => `M${x * SIDE} ${y * SIDE}h${SIDE}v${SIDE}h${-SIDE}z`);
  const grid = [
    ...Array.from({ length: plan.width + 1 }, (_, x) => `M${x * SIDE} 0v${height}`),
    ...Array.from({ length: plan.height + 1 }, (_, y) => `M0 ${y * SIDE}h${width}`),
  ];
  return (
    <g>
      <rect class="dungeon-rock" data-ground width={width} height={height} />
      <path class="dungeon-floor" d={floor.join("")} />
      <path class="dungeon-grid" d={grid.join("")} />
      {open
        .filter(({ element }) => element !== "corridor")
        .map(({ x, y, element, fields }) => (
          <g key={`${x} ${y}`} transform={at(centre(x, y))}>
            <Feature element={element} fields={fields} />
          </g>
        ))}
      {plan.faults
        .filter(({ severity }) => severity !== "note")
        .sort((one, other) => other.severity.localeCompare(one.severity))
        .map(({ x, y, severity }, index) => (
          <Frame key={index} class={`dungeon-fault ob-${severity}`} square={[x, y]} />
        ))}
    </g>
  );
}

export function Party({ plan: { party } }: { plan: Plan }) {
  return (
    party && (
      <path
        class="dungeon-party"
        d={PARTY}
        transform={`${at(centre(party[0], party[1]))} rotate(${90 * party[2]})`}
      />
    )
  );
}

/** Darkens the squares that the party never enters, and strikes out the items that it never holds. */
export function Shade({ plan, points, reach }: { plan: Plan; points: Points; reach: Reach }) {
  const squares = reach.unreached_areas
    .flatMap((area) => area.squares)
    .filter(([map]) => map === plan.number);
  const lost = new Set(reach.unreached_items.map(({ path }) => path));
  return (
    <g class="dungeon-shade">
      {squares.map(([, x, y]) => (
        <rect
          key={`${x} ${y}`}
          data-unreached={`${x},${y}`}
          x={x * SIDE}
          y={y * SIDE}
          width={SIDE}
          height={SIDE}
        />
      ))}
      {plan.things.map(({ name, path }) => {
        const point = lost.has(path) && points.get(name);
        return point && <path key={name} transform={at(point)} d="M-7 7 7-7" />;
      })}
    </g>
  );
}

export const radiusOf = (thing: Thing) => (thing.type === "group" ? 10.5 : 7.5);

export function Things({ plan, points }: { plan: Plan; points: Points }) {
  const filled = new Set(plan.things.map(({ inside }) => inside));
  const shown = plan.things.filter((thing) => !thing.depth && !isBuiltIn(plan, thing));
  return (
    <g>
      {shown
        .sort((one, other) => radiusOf(other) - radiusOf(one))
        .map((thing) => {
          const corner = radiusOf(thing) * 0.75;
          return (
            <g key={thing.name} data-thing={thing.name} transform={at(points.get(thing.name) ?? [0, 0])}>
              <Token sign={signOf(thing)} radius={radiusOf(thing)} />
              {isHolder(thing) && filled.has(thing.name) && (
                <circle class="dungeon-filled" cx={corner} cy={-corner} r="2.6" />
              )}
            </g>
          );
        })}
    </g>
  );
}

/** Bent to one side, so that wires along a corridor, or there and back, stay apart. */
export function Arrow({ from: [x, y], to }: { from: Point; to: Point }) {
  const [across, down] = [to[0] - x, to[1] - y];
  const length = Math.hypot(across, down);
  const bend = Math.min(0.2, 50 / length);
  const middle: Point =
    length < 1 ? [x + 22, y - 30] : [x + across / 2 - down * bend, y + down / 2 + across * bend];
  const angle = (Math.atan2(to[1] - middle[1], to[0] - middle[0]) * 180) / Math.PI;
  return (
    <>
      <path
        class="dungeon-line"
        d={`M${x} ${y}${length < 1 ? `C${x - 22} ${y - 30} ` : "Q"}${middle} ${to}`}
      />
      <path class="dungeon-head" d="M2 0-8 4.5-6 0-8-4.5z" transform={`${at(to)} rotate(${angle})`} />
    </>
  );
}

function WireSign({ plan, points, wire }: { plan: Plan; points: Points; wire: Wire }) {
  const [fromMap, ...source] = wire.source;
  const [toMap, ...target] = wire.target;
  // A target beyond the map is drawn just past its edge.
  const [x, y] = [Math.min(target[0], plan.width), Math.min(target[1], plan.height)];
  if (fromMap !== toMap) {
    const leaves = fromMap === plan.number;
    return (
      <text transform={at(leaves ? centre(...source) : centre(x, y))} y={leaves ? 3 : 18}>
        {leaves ? `to ${toMap}` : `from ${fromMap}`}
      </text>
    );
  }
  const atSide = wire.target_cell !== null && isWall(plan, x, y);
  const to = atSide ? cellPoint(plan, x, y, wire.target_cell ?? 0) : centre(x, y);
  return <Arrow from={points.get(wire.thing) ?? centre(...source)} to={to} />;
}

export function Wires(props: { plan: Plan; points: Points; wires: Wire[]; class: string }) {
  return (
    <g class={props.class}>
      {props.wires.map((wire) => (
        <g key={wire.thing} class={`dungeon-wire dungeon-${wire.effect}`} data-wire={wire.thing}>
          <WireSign plan={props.plan} points={props.points} wire={wire} />
        </g>
      ))}
    </g>
  );
}
