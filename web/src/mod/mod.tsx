import { signal } from "@preact/signals";
import { CircleCheck } from "lucide";
import { useState } from "preact/hooks";
import { Empty, Failure, useQuery } from "../kit";
import { request, revision } from "../server/connection";
import { Dialog } from "../services/dialog";
import { FileDifferences } from "./differences";
import { AppliedPatches, MakePatch } from "./patches";
import { ask, type Changes } from "./types";

const newFiles = signal<string[]>([]);
const leftOut = signal<string[]>([]);

function toggle(file: string): void {
  const others = leftOut.value.filter((other) => other !== file);
  leftOut.value = others.length < leftOut.value.length ? others : [...others, file];
}

/** No backup tells a file that was copied into the folder from one that the game came with. */
function NewFile() {
  const { value: files = [] } = useQuery(
    () => request<string[]>("files", { patterns: [] }),
    [revision.value],
  );
  const chosen = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (!files.includes(input.value)) return;
    newFiles.value = [...newFiles.value, input.value];
    input.value = "";
  };
  return (
    <label class="st-mod-new">
      <span class="ob-muted">A file that you added to the folder:</span>
      <input class="ob-input ob-grow" list="mod-files" onChange={chosen} />
      <datalist id="mod-files">
        {files.map((file) => (
          <option key={file} value={file} />
        ))}
      </datalist>
    </label>
  );
}

/** What differs from the original, and patches. */
export function Mod() {
  const [patched, setPatched] = useState(0);
  const { value, error } = useQuery(
    () => ask<Changes>("changes", { new_files: newFiles.value }),
    [revision.value, patched, newFiles.value],
  );
  return (
    <Dialog title="Your mod" class="st-mod">
      <p class="st-dialog-text">
        What differs from the files as they were before oldbytes first changed them in this folder.
      </p>
      {!!error && <Failure error={error} />}
      {!value && !error && <p class="st-dialog-text">Comparing…</p>}
      {value && (
        <div class="st-mod-body">
          <div class="st-mod-files">
            {value.files.map((changed) => (
              <FileDifferences
                key={changed.file}
                changed={changed}
                isTicked={!leftOut.value.includes(changed.file)}
                onTick={() => toggle(changed.file)}
              />
            ))}
            {!value.files.length && <Empty icon={CircleCheck} title="Nothing differs yet" />}
            <NewFile />
          </div>
          <aside>
            <MakePatch newFiles={newFiles.value} leftOut={leftOut.value} others={value.patches} />
            <AppliedPatches patches={value.patches} onChange={() => setPatched((count) => count + 1)} />
          </aside>
        </div>
      )}
    </Dialog>
  );
}
