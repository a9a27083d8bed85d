import { CircleCheck, Pencil, Undo2 } from "lucide";
import { Empty, Icon, IconButton, plural } from "../kit";
import { state } from "../server/connection";
import { revert, revertAll } from "../services/actions";
import { open } from "../services/route";

/** The edits that lie between the files on disk and what the studio shows. */
export function Changes() {
  const { unsaved = [], unsavedCount = 0, editedFiles = [] } = state.value ?? {};
  if (!unsavedCount) return <Empty icon={CircleCheck} title="There are no changes to save" />;
  return (
    <div class="st-changes">
      <ol aria-label="Unsaved changes">
        {unsaved.toReversed().map(({ label, files }, age) => (
          <li class="ob-row" key={unsavedCount - age}>
            <Icon of={Pencil} class="ob-muted" />
            <span class="ob-clip st-name">{label}</span>
            <span class="st-aside ob-clip">{files.filter((file) => !label.includes(file)).join(", ")}</span>
          </li>
        ))}
        {unsavedCount > unsaved.length && (
          <li class="ob-row ob-muted">and {plural(unsavedCount - unsaved.length, "earlier change")}</li>
        )}
      </ol>
      <section aria-label="Edited files">
        <div class="ob-toolbar">
          <h3 class="ob-heading ob-grow">{plural(editedFiles.length, "file")} to save</h3>
          <button type="button" class="ob-button" onClick={revertAll}>
            Discard all…
          </button>
        </div>
        {editedFiles.map((file) => (
          <div class="ob-row" key={file}>
            <span class="st-dot" />
            <button type="button" class="ob-clip ob-grow" onClick={() => open({ asset: { file } })}>
              {file}
            </button>
            <IconButton of={Undo2} label="Discard the changes" detail={file} onClick={() => revert([file])} />
          </div>
        ))}
      </section>
    </div>
  );
}
