/** One file's differences from the original: values by table, and pictures side by side. */
import { ArrowRight } from "lucide";
import { useState } from "preact/hooks";
import { Icon, type Json, plural, reasonOf, spell, useQuery } from "../kit";
import { closeDialog } from "../services/dialog";
import { open } from "../services/route";
import { ask, type ChangedFile, type ChangedPicture, type ChangedValue, type Group } from "./types";

const SHOWN_AT_FIRST = 12;

/** A row as its cells that are not blank. */
function inBrief(value: Json): string {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return spell(value);
  const cells = Object.entries(value).filter(([, cell]) => cell !== null && cell !== "");
  return cells.map(([name, cell]) => `${name} ${spell(cell)}`).join(", ");
}

function ValueRow({ value }: { value: ChangedValue }) {
  const { kind, item, field, detail, place } = value;
  const whole = kind === "changed" ? detail : inBrief(kind === "added" ? value.new : value.old) || detail;
  return (
    <tr>
      <td class="ob-clip">{item}</td>
      <td class="ob-clip ob-mono" title={field}>
        {place ? (
          <button type="button" onClick={() => [closeDialog(), open(place)]}>
            {field}
          </button>
        ) : (
          field
        )}
      </td>
      {kind === "changed" && !detail ? (
        <>
          <td class="ob-muted">{inBrief(value.old)}</td>
          <td>{inBrief(value.new)}</td>
        </>
      ) : (
        <td colSpan={2} class="ob-clip" title={whole}>
          {kind !== "changed" && <span class="ob-badge">{kind}</span>} {whole}
        </td>
      )}
    </tr>
  );
}

function Side(props: { file: string; picture: ChangedPicture; isOriginal: boolean }) {
  const { file, picture, isOriginal } = props;
  const member = isOriginal ? picture.old : picture.new;
  const { value, error } = useQuery(
    async () => (member === null ? "" : ask<string>("picture", { file, member, is_original: isOriginal })),
    [picture],
  );
  const label = `${picture.title || file}, ${isOriginal ? "original" : "now"}`;
  return (
    <div class="st-mod-side ob-checks">
      {value && <img class="ob-pixels" alt={label} src={`data:image/png;base64,${value}`} />}
      {member === null && <span class="ob-badge">{isOriginal ? "new" : "removed"}</span>}
      {!!error && <span class="ob-error">{reasonOf(error)}</span>}
    </div>
  );
}

function GroupOf({ file, group }: { file: string; group: Group }) {
  const [isWhole, setWhole] = useState(false);
  const most = isWhole ? undefined : SHOWN_AT_FIRST;
  const { title, total } = group;
  const [values, pictures] = [group.values?.slice(0, most), group.pictures?.slice(0, most)];
  const hidden = total - (values ?? pictures ?? []).length;
  return (
    <div class="st-mod-group">
      {values && (
        <table aria-label={title || file}>
          <thead>
            <tr>
              <th class="ob-clip">{title}</th>
              <th>Field</th>
              <th>Original</th>
              <th>Now</th>
            </tr>
          </thead>
          <tbody>
            {values.map((value) => (
              <ValueRow key={value.kind + value.field} value={value} />
            ))}
          </tbody>
        </table>
      )}
      {pictures?.map((picture) => (
        <figure key={picture.title}>
          <Side file={file} picture={picture} isOriginal />
          <Icon of={ArrowRight} class="ob-muted" />
          <Side file={file} picture={picture} isOriginal={false} />
          <figcaption class="ob-clip">{picture.title}</figcaption>
        </figure>
      ))}
      {hidden > 0 && (
        <button type="button" class="ob-button ob-quiet" disabled={isWhole} onClick={() => setWhole(true)}>
          and {plural(hidden, values ? "more value" : "more picture")}
        </button>
      )}
    </div>
  );
}

export function FileDifferences(props: { changed: ChangedFile; isTicked: boolean; onTick(): void }) {
  const { file, kind, groups } = props.changed;
  return (
    <section class="st-mod-file" aria-label={file}>
      <label title="Put it in the patch">
        <input type="checkbox" checked={props.isTicked} onChange={props.onTick} />
        <strong class="ob-clip">{file}</strong>
        {kind !== "changed" && <span class="ob-badge">{kind}</span>}
      </label>
      {groups.map((group) => (
        <GroupOf key={`${!group.values}${group.title}`} file={file} group={group} />
      ))}
    </section>
  );
}
