/** The strips above and below the map. */
import { Icon, IconButton, plural } from "@oldbytes/studio";
import {
  EyeOff,
  Footprints,
  Maximize,
  MousePointer2,
  Navigation2,
  Plus,
  Spline,
  ZoomIn,
  ZoomOut,
} from "lucide";
import type { ComponentChildren } from "preact";
import type { Camera } from "./camera";
import type { Editing } from "./editing";
import type { Pointer } from "./pointer";
import { BRUSHES, TileIcon } from "./signs";

export const ZOOM_STEP = Math.SQRT2;
const EFFECTS = ["set", "clear", "toggle", "hold", "teleport"];

interface ToolbarProps {
  editing: Editing;
  wired: boolean;
  toggleWires(): void;
  shaded: boolean;
  toggleShade(): void;
  walk(): unknown;
  finder: ComponentChildren;
}

export function Toolbar({ editing, wired, toggleWires, shaded, toggleShade, walk, finder }: ToolbarProps) {
  const { host, scene, plan, tool, take } = editing;
  const level = Math.max(...scene.maps.map((map) => map.level)) + 1;
  return (
    <div class="ob-toolbar dungeon-toolbar">
      <select
        class="ob-input"
        aria-label="Map shown"
        value={plan.number}
        onChange={(event) => editing.showMap(Number(event.currentTarget.value))}
      >
        {scene.maps.map(({ level, width, height, errors }, number) => (
          <option key={number} value={number}>
            {`Map ${number} · level ${level} · ${width} × ${height}${errors ? ` · ${plural(errors, "error")}` : ""}`}
          </option>
        ))}
      </select>
      <IconButton
        of={Plus}
        label="Add a map"
        once
        onClick={() => host.ask("add_map", { width: 16, height: 16, level })}
      />
      <span class="ob-rule" />
      <IconButton
        of={MousePointer2}
        label="Select"
        detail="V"
        pressed={tool === "select"}
        onClick={() => take("select")}
      />
      {BRUSHES.map((brush, index) => (
        <button
          type="button"
          key={brush.name}
          class="ob-button ob-quiet ob-square"
          aria-label={brush.name}
          aria-pressed={tool === brush}
          title={`${brush.name}: ${index + 1}`}
          onClick={() => take(brush)}
        >
          <TileIcon of={brush} />
        </button>
      ))}
      <IconButton
        of={Navigation2}
        label="Party start"
        detail="9"
        disabled={!plan.party}
        pressed={tool === "party"}
        onClick={() => take("party")}
      />
      <span class="ob-grow" />
      {finder}
      <IconButton
        of={EyeOff}
        label="Shade what cannot be reached"
        detail="R"
        pressed={shaded}
        onClick={toggleShade}
      />
      <IconButton of={Spline} label="Show all wiring" detail="W" pressed={wired} onClick={toggleWires} />
      <button type="button" class="ob-button" title="Walk: G" onClick={walk}>
        <Icon of={Footprints} /> Walk
      </button>
    </div>
  );
}

function hintOf({ tool, errand }: Editing, { carried, hover }: Pointer): string {
  if (carried)
    return hover?.inside
      ? `Drop it into the ${hover.inside.label}`
      : "Drop it on a square, a chest or a creature";
  if (errand?.verb === "aim") return `Choose the target of the ${errand.thing.label} · Esc cancels`;
  if (errand)
    return `Choose a place for the ${errand.thing.label} · Shift+Enter puts it inside · Esc cancels`;
  if (tool === "party") return "Click where the party starts, and again to turn it";
  return tool === "select" ? "" : `${tool.name}: drag to paint, with Shift for a rectangle`;
}

export function StatusBar({
  editing,
  pointer,
  camera,
}: {
  editing: Editing;
  pointer: Pointer;
  camera: Camera;
}) {
  const { plan, square } = editing;
  const { hover } = pointer;
  const [x, y] = hover ? [hover.x, hover.y] : (square ?? []);
  const thing = hover ? hover.thing : editing.thing;
  const hint = hintOf(editing, pointer);
  const effects = EFFECTS.filter((effect) => plan.wires.some((wire) => wire.effect === effect));
  return (
    <div class="ob-toolbar dungeon-status">
      <span class="ob-grow ob-clip" aria-live={hover ? "off" : "polite"}>
        {x !== undefined && y !== undefined && `${x}, ${y} · ${thing?.label ?? plan.rows[y]?.[x]?.element}`}
      </span>
      {hint ? (
        <span class="dungeon-hint ob-clip">{hint}</span>
      ) : (
        effects.map((effect) => (
          <span key={effect} class="dungeon-key">
            <i class={`dungeon-${effect}`} /> {effect}
          </span>
        ))
      )}
      <span class="ob-rule" />
      <IconButton of={ZoomOut} label="Zoom out" detail="-" onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
      <span class="dungeon-zoom">{Math.round(camera.zoom * 100)}%</span>
      <IconButton of={ZoomIn} label="Zoom in" detail="=" onClick={() => camera.zoomBy(ZOOM_STEP)} />
      <IconButton of={Maximize} label="Fit the map" detail="0" onClick={camera.fit} />
    </div>
  );
}
