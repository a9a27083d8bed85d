import { Icon, plural, type Refusal, reasonOf } from "@oldbytes/studio";
import { Download, Hammer, ListChecks, Package } from "lucide";
import { useState } from "preact/hooks";
import { Findings } from "./findings";
import type { Finding, PageProps } from "./model";

interface Report {
  problems: Finding[];
  errors: number;
  translated: number;
  output: string | null;
  advice: string[];
  patch?: string | null;
}

interface Outcome {
  method: string;
  report?: Report;
  error?: unknown;
}

function sentence({ method, report }: Outcome): string {
  if (!report) return "Working…";
  const messages = plural(report.translated, "translated message");
  if (report.output) return `${report.patch ? "Made" : "Built"} ${report.output}, with ${messages}.`;
  const errors = plural(report.errors, "error");
  return method === "check" ? `${messages}; ${errors}.` : `Nothing was written: ${errors}.`;
}

export function Building({ host, state, change, showMessage }: PageProps) {
  const [skipsErrors, setSkipsErrors] = useState(false);
  const [outcome, setOutcome] = useState<Outcome>();
  const run = async (method: string, args = {}) => {
    setOutcome({ method });
    try {
      setOutcome({ method, report: await change<Report>(method, args) });
    } catch (error) {
      setOutcome({ method, error });
    }
  };
  const build = (overwrite: boolean) => run("build", { skip_errors: skipsErrors, overwrite });
  const { report, error } = outcome ?? {};
  const isBusy = outcome && !report && !error;
  const wasChanged = (error as Partial<Refusal> | undefined)?.problem?.code === "changed-on-both-sides";
  return (
    <>
      <div class="translation-controls">
        <button type="button" class="ob-button" disabled={isBusy} onClick={() => run("check")}>
          <Icon of={ListChecks} /> Check everything
        </button>
        <button type="button" class="ob-button ob-primary" disabled={isBusy} onClick={() => build(false)}>
          <Icon of={Hammer} /> Build the game
        </button>
        <button
          type="button"
          class="ob-button"
          disabled={isBusy}
          onClick={() => run("make_patch", { skip_errors: skipsErrors })}
        >
          <Icon of={Package} /> Make a patch
        </button>
        <label>
          <input type="checkbox" checked={skipsErrors} onChange={() => setSkipsErrors(!skipsErrors)} /> Leave
          out lines with errors
        </label>
      </div>
      {wasChanged ? (
        <div class="translation-controls" role="alert">
          Files of the last build were changed by something else, so nothing was written.
          <button type="button" class="ob-button ob-danger" onClick={() => build(true)}>
            Replace them, keeping backups
          </button>
        </div>
      ) : error ? (
        <p role="alert" class="ob-error">
          {reasonOf(error)}
        </p>
      ) : (
        <p role="status">
          {outcome
            ? sentence(outcome)
            : "A build is a translated copy of the game. A patch holds only your changes."}
          {report && state.undecided > 0 && ` Not counted: ${plural(state.undecided, "doubtful string")}.`}
        </p>
      )}
      {report?.advice.map((advice) => (
        <p key={advice}>{advice}</p>
      ))}
      {report?.patch && (
        <div class="translation-controls">
          <a class="ob-button" href={host.url("patch")} download={report.patch}>
            <Icon of={Download} /> Download the patch
          </a>
        </div>
      )}
      <Findings label="Problems of the project" problems={report?.problems ?? []} showMessage={showMessage} />
    </>
  );
}
