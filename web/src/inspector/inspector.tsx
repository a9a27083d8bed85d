import { useLayoutEffect, useRef } from "preact/hooks";
import { Failure, useQuery } from "../kit";
import { revision } from "../server/connection";
import { keyOf } from "../server/documents";
import { loadForm, nameInList, type Options, PAGE_SIZE, Rows, ValueRow } from "./rows";

/** A form for a node, made from its type and those of its children. `marked` is the child at `position`. */
export function Inspector({ position = 0, ...options }: Options & { position?: number }) {
  const { asset, path, title, marked } = options;
  const first = position - (position % PAGE_SIZE);
  const element = useRef<HTMLElement>(null);
  const { value, error } = useQuery(
    async () => ({ asset, path, first, node: await loadForm(asset, path, first) }),
    [keyOf(asset), path, first, revision.value],
  );
  useLayoutEffect(
    () => element.current?.querySelector(".st-marked")?.scrollIntoView({ block: "nearest" }),
    [marked, value?.node.path, value?.first],
  );
  if (error) return <Failure error={error} />;
  if (!value) return null;
  const { node } = value;
  const shown = { ...options, asset: value.asset };
  const key = keyOf(value.asset) + node.path;
  return (
    // Until the next form has come the last one stays, but what is typed is no longer meant for it.
    <section
      class="st-inspector"
      aria-label="Inspector"
      aria-disabled={value.path !== path || undefined}
      ref={element}
    >
      {title !== "" && (
        <header>
          <h2 class="ob-clip" title={node.path}>
            {title ?? (node.name || node.path || nameInList(node) || "Fields")}
          </h2>
          <span class="ob-clip ob-muted">{node.label ?? node.type.name}</span>
        </header>
      )}
      {node.type.kind === "record" || node.type.kind === "list" ? (
        <Rows key={key} node={node} options={shown} first={value.first} />
      ) : (
        <div class="st-form">
          <ValueRow key={key} node={node} options={shown} />
        </div>
      )}
    </section>
  );
}
