import { reasonOf, SeverityIcon } from "@oldbytes/studio";
import type { Finding } from "./model";

/** Problems as a list. With `showMessage`, each starts with its place, which leads to the message. */
export function Findings(props: { label: string; problems: Finding[]; showMessage?(id: string): void }) {
  const { showMessage } = props;
  return (
    <ul class="translation-findings" aria-label={props.label} aria-live="polite">
      {props.problems.map(({ severity, message, where, file, line }, at) => (
        <li key={at}>
          <SeverityIcon severity={severity} />
          {showMessage && where ? (
            <button type="button" class="ob-mono translation-link" onClick={() => showMessage(where)}>
              {where}
            </button>
          ) : (
            showMessage &&
            file && (
              <span class="ob-mono translation-place" title={file}>
                {file.replace(/^.*[\\/]/, "")}
                {line && `:${line}`}
              </span>
            )
          )}
          <span>{reasonOf(message)}</span>
        </li>
      ))}
    </ul>
  );
}
