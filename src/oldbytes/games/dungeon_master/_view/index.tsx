/** The studio's map of a dungeon. Its backend is ../_documents/map_backend.py. */
import "./style.css";
import { type Command, Failure, type Host, preactView, Split, useSize } from "@oldbytes/studio";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Adder } from "./adder";
import { DamageBar, StatusBar, Toolbar, ZOOM_STEP } from "./bars";
import { Board } from "./board";
import { useCamera } from "./camera";
import { type Editing, useEditing } from "./editing";
import { usePointer } from "./pointer";
import { Side } from "./side";
import { BRUSHES } from "./signs";

/** Offer a fixed list of commands, each of which runs as it was last given. */
function useCommands(host: Host, commands: Command[]): void {
  const latest = useRef(commands);
  latest.current = commands;
  useLayoutEffect(() => {
    const offers = commands.map((command, index) =>
      host.command({ ...command, run: () => latest.current[index]?.run() }),
    );
    return () => {
      for (const withdraw of offers) withdraw();
    };
  }, []);
}

function MapEditor({ editing }: { editing: Editing }) {
  const { host, plan, square } = editing;
  const board = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const [wired, setWired] = useState(true);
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
    { title: "Repair the lists", run: editing.repair },
  ]);
  const adder = square && <Adder editing={editing} square={square} field={field} leave={focus} />;
  return (
    <Split name="square" side="right" size={310} pane={<Side {...{ editing, pointer, adder, begin }} />}>
      <Toolbar editing={{ ...editing, take }} {...{ wired, toggleWires }} />
      <DamageBar editing={editing} />
      <Board {...{ editing, camera, pointer, wired }} element={board} />
      <StatusBar editing={editing} pointer={pointer} camera={camera} />
    </Split>
  );
}

export const mount = preactView(({ host }) => {
  const { editing, error } = useEditing(host);
  return error ? <Failure error={error} /> : editing ? <MapEditor editing={editing} /> : null;
});
