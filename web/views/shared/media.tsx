/** What the views of pictures, animations, fonts and sounds have in common. */
import "./media.css";
import { type Host, Icon, IconButton, useSize } from "@oldbytes/studio";
import { Download, Minus, Plus } from "lucide";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

export interface Variant {
  name: string;
  colour: string;
}

const ZOOMS = [0.125, 0.25, 0.5, 0.75, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
const MARGIN = 48;
const LARGEST_FIT = 12;

interface StageProps {
  width: number;
  height: number;
  /** Draws at a scale. */
  children(zoom: number): ComponentChildren;
}

/** Shows something at a whole zoom, at first the largest that fits. */
export function Stage({ width, height, children }: StageProps) {
  const pane = useRef<HTMLDivElement>(null);
  const room = useSize(pane);
  const [chosen, choose] = useState<number | null>(null);
  const most = Math.min((room.width - MARGIN) / width, (room.height - MARGIN) / height, LARGEST_FIT);
  const zoom = chosen ?? ZOOMS.findLast((level) => level <= most) ?? 0.125;
  const step = (by: number) => choose(ZOOMS[ZOOMS.indexOf(zoom) + by] ?? zoom);
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    step(event.deltaY < 0 ? 1 : -1);
  };
  return (
    <div class="ob-pane" ref={pane} onWheel={onWheel}>
      <div class="media-stage">
        <div
          class={zoom < 1 ? "ob-checks" : "ob-checks ob-pixels"}
          style={{ width: `${width * zoom}px`, height: `${height * zoom}px` }}
        >
          {children(zoom)}
        </div>
      </div>
      <div class="media-zoom">
        <IconButton of={Minus} label="Zoom out" onClick={() => step(-1)} />
        <button type="button" title="Fit" onClick={() => choose(null)}>
          {zoom * 100}%
        </button>
        <IconButton of={Plus} label="Zoom in" onClick={() => step(1)} />
      </div>
    </div>
  );
}

/** The chosen look: at first the first team's, and null for the colours as they are stored. */
export function useVariant(variants: Variant[] = []): [string | null, (name: string | null) => void] {
  const [chosen, choose] = useState<string | null | undefined>(undefined);
  return [chosen === undefined ? (variants[0]?.name ?? null) : chosen, choose];
}

export function Variants(props: {
  variants: Variant[];
  chosen: string | null;
  choose(name: string | null): void;
}) {
  if (!props.variants.length) return null;
  return (
    <div class="media-variants" role="group" aria-label="Team colours">
      <span class="ob-rule" />
      <span class="ob-muted">Team</span>
      {props.variants.map(({ name, colour }) => (
        <button
          type="button"
          key={name}
          title={name}
          aria-label={name}
          aria-pressed={name === props.chosen}
          style={{ background: colour }}
          onClick={() => props.choose(name === props.chosen ? null : name)}
        />
      ))}
    </div>
  );
}

export function Export(props: { host: Host; href: string; suffix: string; label?: string }) {
  const { host, href, suffix, label = "Export" } = props;
  return (
    <a class="ob-button" href={href} download={host.asset.name.replace(/^.*\//, "") + suffix}>
      <Icon of={Download} /> {label}
    </a>
  );
}
