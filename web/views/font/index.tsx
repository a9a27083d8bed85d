import "./style.css";
import { DropZone, Failure, preactView, Split, useQuery, useRevision, useSettled } from "@oldbytes/studio";
import { useState } from "preact/hooks";
import { Gallery } from "../shared/gallery";
import { Stage } from "../shared/media";

export const mount = preactView(({ host }) => {
  const [typed, setTyped] = useState("The quick brown fox jumps over the lazy dog, 0123456789");
  const text = useSettled(typed, 60);
  const { value: line, error } = useQuery(
    async () => ({
      text,
      ...(await host.call<{ width: number; height: number; darkInk: boolean }>("measure", { text })),
    }),
    [text, useRevision(host)],
  );
  const taker = useQuery(() => host.call<[operation: string, argument: string] | null>("adder"), []).value;
  const hasGlyphs = host.asset.views.includes("members");
  return (
    <div class={`ob-pane ${line?.darkInk ? "font-on-light" : "font-on-dark"}`}>
      <Split
        name="glyphs"
        side="bottom"
        size={Math.round(innerHeight / 2)}
        pane={hasGlyphs && <Gallery host={host} tile={72} />}
      >
        <DropZone
          label="Add to the font"
          onFile={taker ? (file) => host.ask(taker[0], { [taker[1]]: file }) : undefined}
        >
          <div class="ob-toolbar">
            <input
              class="ob-input font-sample"
              aria-label="Sample text"
              maxLength={300}
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
            <span class="ob-muted">{line && `${line.width} × ${line.height}`}</span>
          </div>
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
