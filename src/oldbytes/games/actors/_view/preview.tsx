/** A project's other assets, shown and never run. */
import {
  Failure,
  type Field,
  type Host,
  InspectorPane,
  Split,
  useQuery,
  useRevision,
} from "@oldbytes/studio";

type Asset =
  | { kind: "picture"; width: number; height: number }
  | { kind: "sound" }
  | { kind: "text"; text: string; isCut: boolean; hasFields: boolean };

export function Preview({ host }: { host: Host }) {
  const { value, error } = useQuery(() => host.call<Asset>("describe"), [useRevision(host)]);
  if (error) return <Failure error={error} />;
  if (!value) return null;
  if (value.kind === "text") {
    const files = ({ type }: Field) =>
      host.call<string[]>("files", { patterns: type.filePatterns, kind: type.name });
    const fields = value.hasFields && (
      <div class="ob-pane ob-side">
        <InspectorPane host={host} path="" title="" files={files} />
      </div>
    );
    return (
      <Split name="file's fields" side="right" size={340} pane={fields}>
        <pre class="ob-pane ob-scroll ob-mono level-source">
          {value.text}
          {value.isCut && "\n…"}
        </pre>
      </Split>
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
