/** What the picture is made of. */
import { useQuery, useSettled } from "@oldbytes/studio";
import type { Area, Point, ScreenObject, Session } from "./types";

export function useObjectAt({ host, runKey }: Session, point?: Point): ScreenObject | undefined {
  const settled = useSettled(point, 40);
  const { value } = useQuery(
    async () => settled && host.call<ScreenObject | null>("object_at", { ...settled }),
    [settled, runKey],
  );
  return (point && value) ?? undefined;
}

interface RowProps extends Pick<Session, "show"> {
  object: ScreenObject;
  mark?(area?: Area): void;
}

export function ObjectRow({ object, show, mark }: RowProps) {
  const { name, kind, area, isShown, details, origin } = object;
  const place = `${area.width}×${area.height} at ${area.x}, ${area.y}${isShown ? "" : ", hidden"}`;
  return (
    <li class="ob-row play-row" onPointerEnter={() => mark?.(area)} onPointerLeave={() => mark?.()}>
      <button
        type="button"
        class={`ob-grow play-object ${isShown ? "" : "play-faint"}`}
        title={[kind, place, details, origin?.place].filter(Boolean).join("\n")}
        onFocus={() => mark?.(area)}
        onClick={() => origin && show(origin.address)}
      >
        <span class="ob-clip">{name}</span>
        <span class="ob-clip ob-muted">{place}</span>
        <span class="ob-clip ob-mono">{origin?.instruction ?? kind}</span>
      </button>
    </li>
  );
}

/** From front to back. */
export function Objects({ host, runKey, show, mark }: Session & Pick<RowProps, "mark">) {
  const { value: objects } = useQuery(() => host.call<ScreenObject[]>("objects"), [runKey]);
  if (objects?.length === 0) return <p class="play-hint">Nothing is loaded.</p>;
  return (
    <ul class="ob-pane ob-scroll" aria-label="Objects">
      {objects?.map((object, at) => (
        <ObjectRow key={at} object={object} show={show} mark={mark} />
      ))}
    </ul>
  );
}
