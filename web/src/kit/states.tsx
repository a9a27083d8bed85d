import { FileWarning, type IconNode } from "lucide";
import type { ComponentChildren } from "preact";
import { reasonOf } from "./format";
import type { Refusal } from "./host";
import { Icon } from "./icon";

/** What a pane shows when it has nothing else. */
export function Empty(props: { icon: IconNode; title: string; children?: ComponentChildren }) {
  return (
    <div class="ob-empty">
      <Icon of={props.icon} />
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

export function Failure({ error, title = "This cannot be shown" }: { error: unknown; title?: string }) {
  const place = (error as Partial<Refusal> | undefined)?.place;
  return (
    <Empty icon={FileWarning} title={title}>
      <p role="alert">{reasonOf(error)}</p>
      {place && <p class="ob-mono">{place}</p>}
    </Empty>
  );
}
