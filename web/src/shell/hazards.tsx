/** Asking whether to go on with an edit or a save that is known to break the game. */
import { plural, reasonOf, SeverityIcon } from "../kit";
import { hazards } from "../server/connection";
import type { PlacedProblem } from "../server/types";
import { showCause } from "../services/actions";
import { closeDialog, Dialog } from "../services/dialog";

const MOST_SHOWN = 20;

export function Hazards() {
  const [question] = hazards.value;
  if (!question) return null;
  const { problems, isSave, answer } = question;
  const show = (problem: PlacedProblem) => {
    answer(false);
    closeDialog();
    return showCause(problem);
  };
  return (
    <Dialog key={question} title="This would break the game" class="st-hazards" onClose={() => answer(false)}>
      <ul>
        {problems.slice(0, MOST_SHOWN).map((problem, index) => (
          <li key={index}>
            <SeverityIcon severity="error" />
            <div class="ob-grow">
              {reasonOf(problem.message)}
              <div class="ob-mono ob-muted">
                {problem.place} <span class="ob-badge">{problem.code}</span>
              </div>
            </div>
            {isSave && problem.file && (
              <button type="button" class="ob-button" onClick={() => show(problem)}>
                Show
              </button>
            )}
          </li>
        ))}
        {problems.length > MOST_SHOWN && <li>and {plural(problems.length - MOST_SHOWN, "other")}</li>}
      </ul>
      <p class="st-dialog-text">
        {isSave ? "Nothing was written, and your edits are still here." : "Nothing was changed."} Go on only
        if you have changed the game's engine to match.
      </p>
      <footer>
        <button type="button" class="ob-button" onClick={() => answer(false)}>
          Cancel
        </button>
        <button type="button" class="ob-button ob-danger" onClick={() => answer(true)}>
          {isSave ? "Save anyway" : "Change it anyway"}
        </button>
      </footer>
    </Dialog>
  );
}
