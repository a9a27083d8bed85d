import "./style.css";
import {
  DropZone,
  Failure,
  Icon,
  preactView,
  Split,
  useQuery,
  useRevision,
  useSettled,
} from "@oldbytes/studio";
import { Plus, Type } from "lucide";
import { useState } from "preact/hooks";
import { Gallery } from "../shared/gallery";
import { Stage } from "../shared/media";

interface Missing {
  inText: string;
  inFont: string;
}

function Letters({ label, letters }: { label: string; letters: string }) {
  if (!letters) return null;
  return (
    <p>
      <span class="ob-muted">{label}</span> {[...letters].join(" ")}
    </p>
  );
}

export const mount = preactView(({ host }) => {
  const [typed, setTyped] = useState("The quick brown fox jumps over the lazy dog, 0123456789");
  const text = useSettled(typed, 60);
  const revision = useRevision(host);
  const { value: line, error } = useQuery(
    async () => ({
      text,
      ...(await host.call<{ width: number; height: number; darkInk: boolean }>("measure", { text })),
    }),
    [text, revision],
  );
  const missing = useQuery(() => host.call<Missing | null>("missing", { text }), [text, revision]).value;
  const addPicture = (image?: File) => host.ask("add_glyph", { letter: missing?.inText[0], image });
  const addFont = (font?: File) => host.ask("add_glyphs", { letters: missing?.inText || undefined, font });
  const add = (file: File) => (/\.(ttf|ttc|otf)$/i.test(file.name) ? addFont : addPicture)(file);
  const hasGlyphs = host.asset.views.includes("members");
  return (
    <div class={`ob-pane ${line?.darkInk ? "font-on-light" : "font-on-dark"}`}>
      <Split
        name="glyphs"
        side="bottom"
        size={Math.round(innerHeight / 2)}
        pane={hasGlyphs && <Gallery host={host} tile={72} />}
      >
        <DropZone label="Add to the font" onFile={missing ? add : undefined}>
          <div class="ob-toolbar">
            <input
              class="ob-input font-sample"
              aria-label="Sample text"
              maxLength={300}
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
            <span class="ob-muted">{line && `${line.width} × ${line.height}`}</span>
            <span class="ob-grow" />
            {missing && (
              <>
                <button type="button" class="ob-button" onClick={() => addPicture()}>
                  <Icon of={Plus} /> Add a letter…
                </button>
                <button type="button" class="ob-button" onClick={() => addFont()}>
                  <Icon of={Type} /> Add from a TrueType font…
                </button>
              </>
            )}
          </div>
          {missing && (
            <div class="font-missing" role="status" aria-label="Missing letters">
              <Letters label="Missing from this text:" letters={missing.inText} />
              <Letters label="Missing from the font's code page:" letters={missing.inFont} />
              {!missing.inText && !missing.inFont && <span class="ob-muted">No letter is missing.</span>}
            </div>
          )}
          {!!error && <Failure error={error} title="This text cannot be drawn" />}
          {line && (
            <Stage width={line.width} height={line.height}>
              {(zoom) => (
                <img
                  src={host.url("line", { text: line.text })}
                  alt={line.text}
                  fetchpriority="high"
                  width={line.width * zoom}
                  height={line.height * zoom}
                />
              )}
            </Stage>
          )}
        </DropZone>
      </Split>
    </div>
  );
});
