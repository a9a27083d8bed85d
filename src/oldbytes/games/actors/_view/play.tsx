/** Play mode's part of the tool bar, and steering with the keys. */
import { Icon, IconButton, useCommands } from "@oldbytes/studio";
import { Flag, Play, Square } from "lucide";
import { useLayoutEffect, useState } from "preact/hooks";
import { Vector3 } from "three";
import { fileOf } from "./actor-list";
import { PLAYER, type Row } from "./rows";
import { toEngine, UP } from "./space";
import type { Viewport } from "./viewport";

const STEER_MILLISECONDS = 250;
const KEYS = {
  right: ["ArrowRight", "KeyD"],
  left: ["ArrowLeft", "KeyA"],
  ahead: ["ArrowUp", "KeyW"],
  back: ["ArrowDown", "KeyS"],
};

/** Pushes the player as the camera sees it, and so tells the backend that the run is still watched. */
function steer(viewport: Viewport): () => void {
  const { editor, panes } = viewport;
  const shown = () => viewport.shown[0];
  const down = new Set<string>();
  const send = () => {
    const pressed = (way: keyof typeof KEYS) => Number(KEYS[way].some((code) => down.has(code)));
    const ahead = panes[0]?.camera.getWorldDirection(new Vector3()).setY(0).normalize() ?? new Vector3();
    const push = ahead
      .clone()
      .cross(UP)
      .multiplyScalar(pressed("right") - pressed("left"));
    const [x, , z] = toEngine(push.addScaledVector(ahead, pressed("ahead") - pressed("back")));
    editor.host.call("steer", { x, z }).catch(() => {});
  };
  const onKey = (event: KeyboardEvent) => {
    const isOurs =
      Object.values(KEYS).flat().includes(event.code) && !event.ctrlKey && !event.metaKey && !event.altKey;
    const target = event.target as Element;
    const isTyped = target.matches("input:not([type=checkbox], [type=color]), textarea");
    const view = shown()?.element;
    if (event.type === "keyup") down.delete(event.code);
    else if (!view?.clientWidth || target.closest("dialog")) return;
    // Once a value is sent, the keys steer again.
    else if (isTyped && event.key === "Enter" && target.closest(".level-details"))
      setTimeout(() => view.focus());
    else if (isOurs && !isTyped) {
      event.preventDefault();
      event.stopPropagation();
      down.add(event.code);
    }
    if (isOurs && !event.repeat) send();
  };
  const ended = new AbortController();
  // Before whatever has the focus, such as a list, takes the arrow keys for itself.
  addEventListener("keydown", onKey, { signal: ended.signal, capture: true });
  addEventListener("keyup", onKey, { signal: ended.signal, capture: true });
  shown()?.element?.focus();
  addEventListener("blur", () => down.clear(), { signal: ended.signal });
  const timer = setInterval(send, STEER_MILLISECONDS);
  return () => {
    ended.abort();
    clearInterval(timer);
  };
}

export function PlayControls({ viewport, archetypes }: { viewport: Viewport; archetypes: Row[] }) {
  const { editor } = viewport;
  const bodies = archetypes.filter((row) => row.collider?.moves).map((row) => row.resource);
  const [chosen, choose] = useState<string>();
  const player = chosen ?? bodies.find((resource) => /player/i.test(resource)) ?? "";
  const toggle = () => (editor.play ? editor.stopPlaying(false) : editor.startPlaying(player));
  // Play turns into Stop under the pointer, where a double click would press both.
  const press = (event: MouseEvent) => event.detail < 2 && toggle();
  useCommands(editor.host, [{ title: "Play or stop", keys: "p", run: toggle }]);
  useLayoutEffect(() => (editor.play ? steer(viewport) : undefined), [!editor.play]);

  if (editor.play) {
    return (
      <>
        {editor.rows.has(PLAYER) && <span class="ob-muted ob-clip">Steer with the arrow keys</span>}
        <output class="ob-mono level-clock" aria-label="Time played" aria-live="off">
          {editor.play.seconds.toFixed(1)} s
        </output>
        <button
          type="button"
          class="ob-button"
          title="Stop, and keep the values that were edited while playing"
          onClick={() => editor.stopPlaying(true)}
        >
          Keep edits
        </button>
        <button
          key="toggle"
          type="button"
          class="ob-button ob-primary"
          title="Stop, and restore the level"
          onClick={press}
        >
          <Icon of={Square} />
          Stop
        </button>
      </>
    );
  }
  return (
    <>
      <IconButton
        of={Flag}
        label="Choose the start"
        detail="then click a spot in the level"
        pressed={editor.placingStart}
        onClick={() => {
          editor.placingStart = !editor.placingStart;
          editor.changed();
        }}
      />
      <select
        class="ob-input level-player"
        aria-label="Play as"
        title="The archetype to put down at the start"
        value={player}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="">No player</option>
        {bodies.map((resource) => (
          <option key={resource} value={resource}>
            {fileOf(resource)}
          </option>
        ))}
      </select>
      <button key="toggle" type="button" class="ob-button" title="Run the physics" onClick={press}>
        <Icon of={Play} />
        Play
      </button>
    </>
  );
}
