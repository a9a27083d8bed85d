/** The studio's inspector, for the selected actor or for the level itself. */
import { type Field, Icon, IconButton, InspectorPane, plural, reasonOf, useQuery } from "@oldbytes/studio";
import { ArrowUpRight, Globe } from "lucide";
import { Adder } from "./adder";
import type { Editor } from "./editor";
import { iconOf, titleOf } from "./rows";

const OWN_ATTRIBUTE = /^actors\[\d+\]\.(name|type|resource)$/;

function insideActor({ path }: Field): string {
  return path.replace(/^actors\[\d+\]\.?/, "");
}

/** It shows the last actor that was selected, and an edit changes them all. */
export function Details({ editor, components }: { editor: Editor; components: string[] }) {
  const { host, path, selected: ids } = editor;
  const row = editor.rows.get(ids.at(-1) ?? -1);
  const isSeveral = ids.length > 1;
  const differing = useQuery<string[]>(
    async () => (isSeveral ? host.call<string[]>("differing", { ids }) : []),
    [ids.join(), editor.version],
  );
  const isMixed = (node: Field) => !!differing.value?.includes(insideActor(node));
  const isLacking = (component: string) =>
    editor.selectedRows.some(
      (each) => !each.components.some((name) => name.toLowerCase() === component.toLowerCase()),
    );
  // Whatever the level's own bytes hold below an actor is an override.
  const reset = (node: Field) =>
    row?.resource && node.locations.length && !OWN_ATTRIBUTE.test(node.path)
      ? () => host.call("reset", { ids, field: insideActor(node) })
      : undefined;
  const set = (node: Field, value: unknown) =>
    host.call("set_field", { ids, field: insideActor(node), value });
  const openArchetype = async () => {
    host.open({
      asset: { file: await host.call<string>("locate", { reference: row?.resource }) },
      view: "bytes",
    });
  };
  return (
    <div class="ob-pane ob-side level-details">
      <div class="ob-toolbar">
        <Icon of={row ? iconOf(row) : Globe} class="ob-muted" />
        <strong class="ob-clip">
          {isSeveral ? plural(ids.length, "actor") : row ? titleOf(row) : "Level"}
        </strong>
        <span class="ob-grow ob-clip ob-muted">
          {isSeveral ? "An edit changes them all" : row && `${row.name && `${row.type} · `}id ${row.id}`}
        </span>
        {row?.resource && !row.missing && (
          <IconButton
            of={ArrowUpRight}
            label="Open the archetype"
            detail={row.resource}
            onClick={openArchetype}
          />
        )}
      </div>
      {row?.fault && <p class="level-fault ob-error">{reasonOf(row.fault)}</p>}
      <InspectorPane
        host={host}
        path={path}
        title=""
        reset={reset}
        {...(isSeveral && { set, isMixed })}
        hide={(node) => node.path === `${path}.type` && !node.writable}
        files={(node) =>
          host.call<string[]>("files", { patterns: node.type.filePatterns, kind: node.type.name })
        }
      />
      {row && (
        <div class="ob-toolbar level-foot">
          <Adder
            label="Add component"
            choices={components.filter(isLacking).map((name) => [name, name])}
            add={(component) => host.call("add_component", { ids, component })}
          />
        </div>
      )}
    </div>
  );
}
