import { type Command, Icon, IconButton, useCommands, useOnce } from "@oldbytes/studio";
import {
  ArrowDownToLine,
  Axis3d,
  Box,
  Focus,
  Grid2x2,
  type IconNode,
  Magnet,
  Move,
  Package,
  Pyramid,
  RotateCw,
  Sun,
} from "lucide";
import { SNAP_DEGREES } from "./drags";
import type { Settings } from "./editor";
import { PlayControls } from "./play";
import type { Row } from "./rows";
import type { Viewport } from "./viewport";

type Switch = { [Name in keyof Settings]: Settings[Name] extends boolean ? Name : never }[keyof Settings];

const STEPS = [0.1, 0.25, 0.5, 1, 2, 5];
const SWITCHES: [Switch, IconNode, string, string][] = [
  ["quad", Grid2x2, "Four views", "4"],
  ["wireframe", Pyramid, "Wireframe", "z"],
  ["axes", Axis3d, "Axes", "x"],
  ["colliders", Box, "Colliders", "b"],
  ["lights", Sun, "Where lights aim", "l"],
];

function commandsOf(viewport: Viewport): Command[] {
  const { editor } = viewport;
  const flip = (name: Switch) => () => editor.configure({ [name]: !editor.settings[name] });
  const commands: [string, string | undefined, () => unknown][] = [
    ["Object mode", "o", () => editor.configure({ mode: "object" })],
    ["Camera mode", "c", () => editor.configure({ mode: "camera" })],
    ["Move tool", "m", () => editor.configure({ mode: "object", tool: "move" })],
    ["Rotate tool", "r", () => editor.configure({ mode: "object", tool: "rotate" })],
    ["Snap", "n", flip("snap")],
    ["Frame the selection", "f", () => viewport.frame()],
    ["Select all actors", "Mod+A", () => editor.select(editor.order)],
    ["Select no actor", "Escape", () => editor.cancel()],
    ["Duplicate actors", "Mod+D", () => viewport.duplicate()],
    ["Delete actors", "Delete", () => editor.remove()],
    ["Settle", "g", () => editor.settle()],
    ["Build Assets.zip", undefined, () => editor.build()],
    ...SWITCHES.map(([name, , title, keys]): [string, string, () => void] => [title, keys, flip(name)]),
  ];
  return commands.map(([title, keys, run]) => ({ title, keys, run }));
}

export function Toolbar({ viewport, archetypes }: { viewport: Viewport; archetypes: Row[] }) {
  const { editor } = viewport;
  const { settings } = editor;
  useCommands(editor.host, commandsOf(viewport));
  const [settle, isSettling] = useOnce(() => editor.settle());
  const [build, isBuilding] = useOnce(() => editor.build());
  const tool = (name: Settings["tool"], icon: IconNode, label: string, key: string) => (
    <IconButton
      of={icon}
      label={label}
      detail={key}
      pressed={settings.mode === "object" && settings.tool === name}
      onClick={() => editor.configure({ mode: "object", tool: name })}
    />
  );
  return (
    <div class="ob-toolbar level-toolbar" role="toolbar" aria-label="Level tools">
      <div class="ob-segments">
        {(["object", "camera"] as const).map((mode) => (
          <button
            key={mode}
            type="button"
            aria-pressed={settings.mode === mode}
            title={`The left button moves ${mode === "object" ? "actors" : "the camera"}`}
            onClick={() => editor.configure({ mode })}
          >
            {mode === "object" ? "Object" : "Camera"}
          </button>
        ))}
      </div>
      <span class="ob-rule" />
      {tool("move", Move, "Move", "M")}
      {tool("rotate", RotateCw, "Rotate", "R")}
      <IconButton
        of={Magnet}
        label="Snap"
        detail={`to the step, and to ${SNAP_DEGREES}°. Ctrl does the opposite while dragging`}
        pressed={settings.snap}
        onClick={() => editor.configure({ snap: !settings.snap })}
      />
      <select
        class="ob-input"
        aria-label="Snap step"
        title="Snap step"
        value={settings.step}
        onChange={(event) => editor.configure({ snap: true, step: Number(event.currentTarget.value) })}
      >
        {STEPS.map((step) => (
          <option key={step}>{step}</option>
        ))}
      </select>
      <span class="ob-rule" />
      <IconButton of={Focus} label="Frame the selection" detail="F" onClick={() => viewport.frame()} />
      {SWITCHES.map(([name, icon, label, key]) => (
        <IconButton
          key={name}
          of={icon}
          label={label}
          detail={key.toUpperCase()}
          pressed={settings[name]}
          onClick={() => editor.configure({ [name]: !settings[name] })}
        />
      ))}
      <span class="ob-grow" />
      {!editor.play && (
        <button
          type="button"
          class="ob-button ob-quiet"
          title="Drop the selection, or else all that physics moves, until it rests"
          aria-disabled={isSettling}
          onClick={settle}
        >
          <Icon of={ArrowDownToLine} />
          Settle
        </button>
      )}
      <span class="ob-rule" />
      <PlayControls viewport={viewport} archetypes={archetypes} />
      <span class="ob-rule" />
      <button
        type="button"
        class="ob-button"
        title="Save, and pack Game/Assets.zip"
        disabled={!!editor.play}
        aria-disabled={isBuilding}
        onClick={build}
      >
        <Icon of={Package} />
        Build
      </button>
    </div>
  );
}
