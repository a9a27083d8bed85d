/** The strip that tells of damage, and shows all that a repair would do before it is made. */
import { Icon, plural, reasonOf, SeverityIcon, useQuery } from "@oldbytes/studio";
import { Wrench } from "lucide";
import { useState } from "preact/hooks";
import type { Editing } from "./editing";

interface Repairs {
  changes: string[];
  lost_items: number;
}

function Proposal({ editing: { host, scene }, close }: { editing: Editing; close(): void }) {
  const [putBack, setPutBack] = useState(true);
  const { value, error } = useQuery(
    async () => ({ putBack, ...(await host.call<Repairs>("repairs", { put_back: putBack })) }),
    [putBack, scene],
  );
  const repair = async () => {
    await host.run("repair_lists", { put_back: putBack });
    close();
  };
  return (
    <section class="dungeon-repairs" aria-label="Repairs">
      <ol class="ob-scroll">
        {value?.changes.map((change, index) => (
          <li key={index}>{reasonOf(change)}</li>
        ))}
        {!!error && <li class="ob-error">{reasonOf(error)}</li>}
        {value && !value.changes.length && <li>Nothing has to be repaired.</li>}
      </ol>
      <div class="ob-toolbar">
        {!!value?.lost_items && (
          <label>
            <input type="checkbox" checked={putBack} onChange={() => setPutBack(!putBack)} /> Put back{" "}
            {plural(value.lost_items, "lost item")}
          </label>
        )}
        <span class="ob-grow" />
        <button type="button" class="ob-button" onClick={close}>
          Cancel
        </button>
        <button
          type="button"
          class="ob-button"
          disabled={value?.putBack !== putBack || !value.changes.length}
          onClick={repair}
        >
          Make {plural(value?.changes.length ?? 0, "change")}
        </button>
      </div>
    </section>
  );
}

interface DamageProps {
  editing: Editing;
  isProposed: boolean;
  propose(isProposed: boolean): void;
}

/** The faults may be on any map. */
export function DamageBar({ editing, isProposed, propose }: DamageProps) {
  const { damage } = editing.scene;
  if (isProposed) return <Proposal editing={editing} close={() => propose(false)} />;
  if (!damage.length) return null;
  const squares = [
    ...new Map(damage.flatMap(({ square }) => (square ? [[String(square), square]] : []))).values(),
  ];
  const here = String([editing.plan.number, editing.square]);
  const next = squares[(squares.findIndex((square) => String(square) === here) + 1) % squares.length];
  return (
    <div class="ob-toolbar dungeon-damage" role="status">
      <SeverityIcon severity="error" />
      <span class="ob-grow ob-clip">
        {plural(damage.length, "fault")} that can be repaired:{" "}
        {[...new Set(damage.map(({ code }) => code))].join(", ")}
      </span>
      {next && (
        <button type="button" class="ob-button" onClick={() => editing.goTo(next)}>
          {squares.length > 1 ? "Show the next" : "Show"}
        </button>
      )}
      <button type="button" class="ob-button" onClick={() => propose(true)}>
        <Icon of={Wrench} /> Repair…
      </button>
    </div>
  );
}
