import { DropZone, Failure, FileButton, plural, preactView, useQuery, useRevision } from "@oldbytes/studio";
import { Export, Stage, useVariant, type Variant, Variants } from "../shared/media";

interface Facts {
  width: number;
  height: number;
  colours: number;
  variants: Variant[];
}

export const mount = preactView(({ host }) => {
  const { value: facts, error } = useQuery(() => host.call<Facts>("facts"), [useRevision(host)]);
  const [variant, setVariant] = useVariant(facts?.variants);
  const replace = (file: File) => host.call("replace", { file });
  return (
    <DropZone label="Replace the picture" onFile={replace}>
      <div class="ob-toolbar">
        <span class="ob-muted">
          {facts && `${facts.width} × ${facts.height} · ${plural(facts.colours, "colour")}`}
        </span>
        <Variants variants={facts?.variants ?? []} chosen={variant} choose={setVariant} />
        <span class="ob-grow" />
        <FileButton label="Replace…" onFile={replace} />
        {facts && <Export host={host} href={host.url("picture")} suffix=".png" />}
      </div>
      {!!error && <Failure error={error} />}
      {facts && (
        <Stage width={facts.width} height={facts.height}>
          {(zoom) => (
            <img
              src={host.url("picture", { variant })}
              alt={host.asset.name}
              width={facts.width * zoom}
              height={facts.height * zoom}
              draggable={false}
            />
          )}
        </Stage>
      )}
    </DropZone>
  );
});
