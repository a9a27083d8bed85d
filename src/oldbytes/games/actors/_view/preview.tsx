/** A project's other assets, shown and never run. */
import { Failure, type Host, useQuery, useRevision } from "@oldbytes/studio";

type Asset =
  | { kind: "picture"; width: number; height: number }
  | { kind: "sound" }
  | { kind: "text"; text: string; isCut: boolean };

export function Preview({ host }: { host: Host }) {
  const { value, error } = useQuery(() => host.call<Asset>("describe"), [useRevision(host)]);
  if (error) return <Failure error={error} />;
  if (!value) return null;
  if (value.kind === "text") {
    return (
      <pre class="ob-pane ob-scroll ob-mono level-source">
        {value.text}
        {value.isCut && "\n…"}
      </pre>
    );
  }
  return (
    <div class="ob-pane level-preview">
      {value.kind === "sound" ? (
        // biome-ignore lint/a11y/useMediaCaption: a game's sounds have no captions
        <audio controls src={host.fileUrl()} />
      ) : (
        <>
          <img class="ob-checks ob-pixels" alt={host.asset.name} src={host.url("picture")} />
          <span class="ob-muted">
            {value.width} × {value.height}
          </span>
        </>
      )}
    </div>
  );
}
