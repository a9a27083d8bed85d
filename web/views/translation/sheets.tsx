import { FileButton, Icon, plural, useQuery } from "@oldbytes/studio";
import { Download } from "lucide";
import { useState } from "preact/hooks";
import { Findings } from "./findings";
import type { Finding, PageProps } from "./model";

const FORMATS = { po: "PO, for a PO editor or git", xlsx: "Excel workbook", csv: "CSV" };

interface Conflict {
  id: string;
  source: string;
  ours: string;
  theirs: string;
}

export function FormatChoice({ value, onChange }: { value: string; onChange(format: string): void }) {
  return (
    <select
      class="ob-input"
      aria-label="Format"
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {Object.entries(FORMATS).map(([suffix, title]) => (
        <option key={suffix} value={suffix}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function Sheets({ host, state, change, showMessage }: PageProps) {
  const [format, setFormat] = useState("xlsx");
  const [group, setGroup] = useState("");
  const [taken, setTaken] = useState<{ changed: number; problems: Finding[] }>();
  const conflicts = useQuery(() => host.call<Conflict[]>("conflicts"), [state]).value ?? [];
  const settle = (chosen: Conflict[], take_theirs: boolean) =>
    change("settle", { ids: chosen.map(({ id }) => id), take_theirs });
  const name = [state.project.replace(/^.*[\\/]/, ""), group].filter(Boolean).join("-");
  return (
    <>
      <h2 class="ob-heading">Send</h2>
      <div class="translation-controls">
        <select
          class="ob-input"
          aria-label="Scenes to send"
          onChange={(event) => setGroup(event.currentTarget.value)}
        >
          <option value="">All scenes</option>
          {state.groups.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <FormatChoice value={format} onChange={setFormat} />
        <a class="ob-button" href={host.url("sheet", { format, group })} download={`${name}.${format}`}>
          <Icon of={Download} /> Download the sheet
        </a>
      </div>
      <h2 class="ob-heading">Take back</h2>
      <div class="translation-controls">
        <FileButton
          label="Take a sheet back"
          onFile={async (data) => {
            setTaken(undefined);
            setTaken(await change("take_back", { name: data.name, data }));
          }}
        />
        <span role="status">
          {taken
            ? `Took ${plural(taken.changed, "changed row")}.`
            : "What only your colleague changed goes straight in."}
        </span>
      </div>
      <Findings label="Rows left out" problems={taken?.problems ?? []} showMessage={showMessage} />
      {conflicts.length > 0 && (
        <>
          <h2 class="ob-heading">Changed on both sides</h2>
          <table class="translation-table" aria-label="Conflicts">
            <thead>
              <tr>
                <th>Source</th>
                <th>
                  In the project{" "}
                  <button type="button" class="ob-button ob-quiet" onClick={() => settle(conflicts, false)}>
                    Keep all
                  </button>
                </th>
                <th>
                  In the sheet{" "}
                  <button type="button" class="ob-button ob-quiet" onClick={() => settle(conflicts, true)}>
                    Take all
                  </button>
                </th>
              </tr>
            </thead>
            <tbody>
              {conflicts.slice(0, 200).map((conflict) => (
                <tr key={conflict.id}>
                  <td>
                    <button
                      type="button"
                      class="ob-mono translation-link"
                      onClick={() => showMessage(conflict.id)}
                    >
                      {conflict.id}
                    </button>
                    <p>{conflict.source}</p>
                  </td>
                  {[conflict.ours, conflict.theirs].map((text, isTheirs) => (
                    <td key={isTheirs}>
                      <p>{text}</p>
                      <button type="button" class="ob-button" onClick={() => settle([conflict], !!isTheirs)}>
                        {isTheirs ? "Take this" : "Keep this"}
                      </button>
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          {conflicts.length > 200 && <p class="ob-muted">{conflicts.length - 200} more follow these.</p>}
        </>
      )}
    </>
  );
}
