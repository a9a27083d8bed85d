import "./style.css";
import {
  DropZone,
  Failure,
  FileButton,
  hex,
  plural,
  preactView,
  TextBox,
  useParam,
  useQuery,
  useRevision,
} from "@oldbytes/studio";
import { Export } from "../shared/media";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -16, ArrowDown: 16 };

export const mount = preactView(({ host }) => {
  const { value: colours = [], error } = useQuery(() => host.call<string[]>("colours"), [useRevision(host)]);
  const [index, setIndex] = useParam(host, "colour", 0 as number);
  const chosen = colours[index];
  const replace = (file: File) => host.call("replace", { file });
  const set = (colour: string) => host.call("set_colour", { index, colour });
  const onKeyDown = (event: KeyboardEvent) => {
    const next = index + (STEPS[event.key] ?? Number.NaN);
    if (!colours[next]) return;
    event.preventDefault();
    setIndex(next);
    ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
  };
  const typed = (colour: string) =>
    set(colour).catch((refused) => {
      void Promise.reject(refused); // For the studio to show, while the box keeps the text.
      throw refused;
    });
  return (
    <DropZone label="Replace the palette" onFile={replace}>
      <div class="ob-toolbar">
        <span class="ob-muted">{plural(colours.length, "colour")}</span>
        {chosen && (
          <>
            <span class="ob-rule" />
            <label for="colour">
              Colour {index} <span class="ob-mono ob-muted">0x{hex(index, 2)}</span>
            </label>
            <input
              type="color"
              class="palette-picker"
              aria-label="Pick a colour"
              value={chosen}
              onChange={(event) => set(event.currentTarget.value)}
            />
            <TextBox key={index} id="colour" class="ob-mono palette-text" text={chosen} commit={typed} />
          </>
        )}
        <span class="ob-grow" />
        <FileButton label="Replace…" onFile={replace} />
        <Export host={host} href={host.url("file")} suffix=".gpl" />
      </div>
      {error ? (
        <Failure error={error} />
      ) : (
        <div class="palette-stage">
          <div role="toolbar" aria-label="Colours" onKeyDown={onKeyDown}>
            {colours.map((colour, at) => (
              <button
                type="button"
                key={at}
                title={`${at}: ${colour}`}
                aria-pressed={at === index}
                tabIndex={at === index ? 0 : -1}
                style={{ background: colour }}
                onClick={() => setIndex(at)}
              />
            ))}
          </div>
        </div>
      )}
    </DropZone>
  );
});
