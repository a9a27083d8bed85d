/** What a player expects around any novel: the backlog, skipping, auto mode, saves and sound. */
import { IconButton, useQuery } from "@oldbytes/studio";
import { Volume2, VolumeX, X } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Player } from "./player";
import type { Session } from "./types";

export type MenuName = "Backlog" | "Save game" | "Load game";

const SLOTS = 8;

interface BarProps extends Session {
  player: Player;
  menu?: MenuName;
  open(menu?: MenuName): void;
}

export function MenuBar({ state, player, menu, open }: BarProps) {
  const [isMuted, setMuted] = useState(player.speakers.isMuted);
  const isWaiting = state.screen.wait !== null;
  const opener = (name: MenuName, isPossible: boolean) => (
    <button
      type="button"
      aria-pressed={menu === name}
      disabled={!isPossible && menu !== name}
      onClick={() => open(menu === name ? undefined : name)}
    >
      {name}
    </button>
  );
  const mode = (name: string, title: string) => {
    const isOn = !!state.screen.modes?.includes(name);
    const flip = () => player.give({ kind: "mode", name, number: Number(!isOn), is_deliberate: true });
    return (
      <button type="button" aria-pressed={isOn} disabled={!isWaiting && !state.playing} onClick={flip}>
        {title}
      </button>
    );
  };
  return (
    <div class="ob-toolbar play-player" role="toolbar" aria-label="Player">
      <div class="ob-segments">
        {mode("skip", "Skip")}
        {mode("auto", "Auto")}
      </div>
      <div class="ob-segments">
        {opener("Backlog", true)}
        {opener("Save game", isWaiting)}
        {opener("Load game", isWaiting && state.saves.length > 0)}
      </div>
      <span class="ob-grow" />
      <IconButton
        of={isMuted ? VolumeX : Volume2}
        label="Mute"
        pressed={isMuted}
        onClick={() => [setMuted(!isMuted), player.speakers.mute(!isMuted)]}
      />
    </div>
  );
}

function Backlog({ host, runKey }: Session) {
  const list = useRef<HTMLUListElement>(null);
  const { value: lines } = useQuery(
    () => host.call<{ speaker: string; text: string }[]>("backlog"),
    [runKey],
  );
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [lines?.at(-1)?.text]);
  return (
    <ul ref={list}>
      {lines?.map(({ speaker, text }, at) => (
        <li key={at}>
          {speaker && <strong>{speaker}</strong>}
          {text}
        </li>
      ))}
      {lines?.length === 0 && <li>Nothing has been said yet.</li>}
    </ul>
  );
}

interface MenuProps extends Session {
  name: MenuName;
  player: Player;
  close(): void;
}

function Slots({ name, state: { saves }, player, close }: MenuProps) {
  const kind = name === "Save game" ? "save" : "load";
  const free = kind === "save" ? Array.from({ length: SLOTS }, (_, slot) => slot) : [];
  const slots = [...new Set([...free, ...saves.map(({ slot }) => slot)])].sort((a, b) => a - b);
  const use = (number: number) => [player.give({ kind, number, is_deliberate: true }), close()];
  return (
    <ul>
      {slots.map((slot) => {
        const saved = saves.find((each) => each.slot === slot);
        return (
          <li key={slot}>
            <button type="button" class="play-slot" onClick={() => use(slot)}>
              <span>Slot {slot + 1}</span>
              <span class="ob-grow ob-clip">{saved ? saved.title : "Empty"}</span>
              <span>{saved?.time.slice(11, 19)}</span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}

/** Covers the game's screen. */
export function Menu(props: MenuProps) {
  const { name, close } = props;
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => section.current?.focus(), [name]);
  return (
    <section
      class="play-menu"
      aria-label={name}
      ref={section}
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <header>
        <strong class="ob-grow">{name}</strong>
        <IconButton of={X} label="Back to the game" onClick={close} />
      </header>
      {name === "Backlog" ? <Backlog {...props} /> : <Slots {...props} />}
    </section>
  );
}
