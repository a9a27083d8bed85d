/** The studio's inspector, for the selected actor or for the level itself. */
import { type Field, Icon, IconButton, InspectorPane, plural, reasonOf } from "@oldbytes/studio";
import { ArrowUpRight, Globe } from "lucide";
import { Adder } from "./adder";
import type { Editor } from "./editor";
import { iconOf, titleOf } from "./rows";

const OWN_ATTRIBUTE = /^actors\[\d+\]\.(name|type|resource)$/;

export function Details({ editor, components }: { editor: Editor; components: string[] }) {
  const { host, path, selected } = editor;
  const row = editor.rows.get(selected.at(-1) ?? -1);
  const has = new Set(row?.components.map((name) => name.toLowerCase()));
  // Whatever the level's own bytes hold below an actor is an override.
  const reset = (node: Field) =>
    row?.resource && node.locations.length && !OWN_ATTRIBUTE.test(node.path)
      ? () => host.call("reset", { path: node.path })
      : undefined;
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
        <strong class="ob-clip">{row ? titleOf(row) : "Level"}</strong>
        <span class="ob-grow ob-clip ob-muted">
          {selected.length > 1 ? `and ${plural(selected.length - 1, "other")}` : row?.name && row.type}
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
        hide={(node) => node.path === `${path}.type` && !node.writable}
        files={(node) =>
          host.call<string[]>("files", { patterns: node.type.filePatterns, kind: node.type.name })
        }
      />
      {row && (
        <div class="ob-toolbar level-foot">
          <Adder
            label="Add component"
            choices={components.filter((name) => !has.has(name.toLowerCase())).map((name) => [name, name])}
            add={(component) => host.run("add_component", { id: row.id, component })}
          />
        </div>
      )}
    </div>
  );
}
