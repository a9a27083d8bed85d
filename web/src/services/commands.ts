/** Everything that can be done from the palette or by a shortcut. */
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Command } from "../kit";

export interface Offered extends Command {
  group: string;
  /** More keys for the same, which are not shown. */
  also?: string;
  available?(): boolean;
}

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const offered = signal<Offered[]>([]);

export function availableCommands(): Offered[] {
  return offered.value.filter((command) => command.available?.() ?? true);
}

export function offer(command: Offered): () => void {
  offered.value = [...offered.peek(), command];
  return () => {
    offered.value = offered.peek().filter((other) => other !== command);
  };
}

/** Offer a command for as long as the component is there. */
export function useCommand(command: Offered): void {
  const latest = useRef(command);
  latest.current = command;
  useLayoutEffect(() => offer({ ...command, run: () => latest.current.run() }), []);
}

export function keyNames(keys: string): string[] {
  return keys
    .split("+")
    .map((key) => (key === "Mod" ? (IS_MAC ? "⌘" : "Ctrl") : key.replace(/^.$/, capital)));
}

function capital(letter: string): string {
  return letter.toUpperCase();
}

function fits(keys: string | undefined, event: KeyboardEvent): boolean {
  const modifiers = keys?.split("+") ?? [];
  const key = modifiers.pop()?.toLowerCase();
  const pressed = event.key === " " ? "space" : event.key?.toLowerCase();
  const isSymbol = key?.length === 1 && !/[a-z0-9]/.test(key);
  return (
    key !== undefined &&
    // With Alt on a Mac, or in a layout that is not Latin, the key has another name.
    (key === pressed ||
      (!/^[a-z0-9]$/.test(pressed) && event.code?.replace(/^(Key|Digit)/, "") === capital(key))) &&
    modifiers.includes("Mod") === (IS_MAC ? event.metaKey : event.ctrlKey) &&
    modifiers.includes("Alt") === event.altKey &&
    (isSymbol || modifiers.includes("Shift") === event.shiftKey)
  );
}

/** A field keeps the keys that type and edit. Undo is its own only while it holds unsent text. */
function belongsToField(event: KeyboardEvent): boolean {
  const target = event.target as HTMLElement;
  const plain = !event.ctrlKey && !event.metaKey && !event.altKey && !/^F\d/.test(event.key);
  if (target.matches?.("button, summary, [type=checkbox]"))
    return plain && [" ", "Enter"].includes(event.key);
  if (!target.matches?.("input, textarea, select")) return false;
  if (plain || target.matches("select, [type=color]")) return plain;
  if (event.altKey) return false;
  return (target.matches("[data-clean]") ? /^[acvx]$/i : /^[acvxyz]$/i).test(event.key);
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || belongsToField(event) || document.querySelector("dialog[open]")) return;
  const command = availableCommands().findLast(({ keys, also }) => fits(keys, event) || fits(also, event));
  if (command) {
    event.preventDefault();
    command.run();
  }
});
