/** The studio's map of a dungeon. Its backend is ../_map_backend/. */
import "./style.css";
import { Failure, preactView, Split, useCommands, useQuery, useSettled, useSize } from "@oldbytes/studio";
import { useRef, useState } from "preact/hooks";
import { StatusBar, Toolbar, ZOOM_STEP } from "./bars";
import { Board } from "./board";
import { useCamera } from "./camera";
import { type Editing, useEditing } from "./editing";
import { isWall, type Reach } from "./model";
import { Adder, Finder } from "./naming";
import { usePointer } from "./pointer";
import { DamageBar } from "./repair";
import { Side } from "./side";
import { BRUSHES } from "./signs";
import { Walk } from "./walk";

const SEARCH_PAUSE_MILLISECONDS = 300;

function MapEditor({ editing, walkFrom }: { editing: Editing; walkFrom(start: string | null): void }) {
  const { host, plan, square } = editing;
  const board = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const [wired, setWired] = useState(true);
  const finding = useRef<HTMLInputElement>(null);
  const [shaded, setShaded] = useState(true);
  const [isProposed, propose] = useState(false);
  // A dungeon that cannot be played has no shade; its faults say why.
  const { value: reach } = useQuery(
    async () => (shaded ? host.call<Reach>("reach") : undefined),
    [shaded, useSettled(host.revision, SEARCH_PAUSE_MILLISECONDS)],
  );
  const toggleShade = () => setShaded(!shaded);
  const walk = () => walkFrom(null);
  const walkHere = () =>
    square && !isWall(plan, ...square)
      ? walkFrom(`start ${plan.number}:${square}`)
      : host.notify("Select a square that is no wall first.");
  const camera = useCamera(plan, useSize(board), square);
  const pointer = usePointer(editing, camera, board);
  const focus = () => board.current?.focus();
  const toggleWires = () => setWired(!wired);
  const take: Editing["take"] = (tool) => {
    editing.take(tool);
    focus();
  };
  const begin: Editing["begin"] = (verb) => {
    editing.begin(verb);
    focus();
  };
  useCommands(host, [
    { title: "Select", keys: "v", run: () => take("select") },
    ...BRUSHES.map((brush, index) => ({
      title: `Paint: ${brush.name.toLowerCase()}`,
      keys: String(index + 1),
      run: () => take(brush),
    })),
    { title: "Set the party's start", keys: "9", run: () => take("party") },
    {
      title: "Add a thing",
      keys: "a",
      run: () => (square ? field.current?.focus() : host.notify("Select a square first.")),
    },
    { title: "Move the thing", keys: "m", run: () => begin("move") },
    { title: "Set the target", keys: "t", run: () => begin("aim") },
    { title: "Remove the thing", keys: "Delete", run: editing.remove },
    { title: "Cancel, or select less", keys: "Escape", run: editing.escape },
    { title: "Previous map", keys: "PageUp", run: () => editing.showMap(plan.number - 1) },
    { title: "Next map", keys: "PageDown", run: () => editing.showMap(plan.number + 1) },
    { title: "Show all wiring", keys: "w", run: toggleWires },
    { title: "Zoom in", keys: "=", run: () => camera.zoomBy(ZOOM_STEP) },
    { title: "Zoom out", keys: "-", run: () => camera.zoomBy(1 / ZOOM_STEP) },
    { title: "Fit the map", keys: "0", run: camera.fit },
    { title: "Repair the lists", run: () => propose(true) },
    { title: "Find a thing", keys: "f", run: () => finding.current?.focus() },
    { title: "Shade what cannot be reached", keys: "r", run: toggleShade },
    { title: "Walk", keys: "g", run: walk },
    { title: "Walk from the selected square", keys: "h", run: walkHere },
  ]);
  const adder = square && <Adder editing={editing} square={square} field={field} leave={focus} />;
  return (
    <Split
      name="square"
      side="right"
      size={310}
      pane={<Side {...{ editing, pointer, adder, begin, reach, walkHere }} />}
    >
      <Toolbar
        editing={{ ...editing, take }}
        {...{ wired, toggleWires, shaded, toggleShade, walk }}
        finder={<Finder editing={editing} field={finding} leave={focus} />}
      />
      <DamageBar {...{ editing, isProposed, propose }} />
      <Board {...{ editing, camera, pointer, wired, reach }} element={board} />
      <StatusBar {...{ editing, pointer, camera }} />
    </Split>
  );
}

export const mount = preactView(({ host }) => {
  const { editing, error } = useEditing(host);
  const [start, walkFrom] = useState<string | null>();
  if (error) return <Failure error={error} />;
  if (start !== undefined) return <Walk host={host} start={start} leave={() => walkFrom(undefined)} />;
  return editing ? <MapEditor {...{ editing, walkFrom }} /> : null;
});
