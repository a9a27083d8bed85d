import { Icon, IconButton, moveByKey, plural, Virtual, type VirtualHandle } from "@oldbytes/studio";
import { Copy, Globe, Search, Trash2, TriangleAlert } from "lucide";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Adder } from "./adder";
import type { Editor } from "./editor";
import { iconOf, type Row, titleOf } from "./rows";

const ROW_HEIGHT = 26;

function matching(editor: Editor, text: string): number[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return editor.order;
  return editor.order.filter((id) => {
    const row = editor.rows.get(id);
    const about = `${row?.name} ${row?.type} ${row?.resource}`.toLowerCase();
    return words.every((word) => about.includes(word));
  });
}

export function ActorList({
  editor,
  archetypes,
  frame,
  duplicate,
}: {
  editor: Editor;
  archetypes: Row[];
  frame(): void;
  duplicate(): unknown;
}) {
  const [search, setSearch] = useState("");
  const ids = useMemo(() => matching(editor, search), [search, editor.version]);
  const list = useRef<VirtualHandle>(null);
  const selected = new Set(editor.selected);
  const cursor = ids.indexOf(editor.selected.at(-1) ?? -1);
  useLayoutEffect(() => {
    if (cursor >= 0) list.current?.reveal(cursor);
  }, [cursor]);

  const choose = (index: number, event: MouseEvent | KeyboardEvent) => {
    const id = ids[index] as number;
    const anchor = ids.indexOf(editor.selected[0] ?? -1);
    if (event.shiftKey && anchor >= 0) {
      const between = ids.slice(Math.min(anchor, index), Math.max(anchor, index) + 1);
      editor.select(anchor > index ? between.reverse() : between);
    } else if (event.ctrlKey || event.metaKey) editor.toggle(id);
    else editor.select([id]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const index = moveByKey(event, cursor, ids.length, list.current?.rowsInView);
    if (index !== undefined) choose(index, event);
  };
  const line = (index: number) => {
    const row = editor.rows.get(ids[index] ?? -1);
    if (!row) return <div />;
    // As in the paths by which problems, the Bytes tab and `oldbytes set` name it.
    const position = ids === editor.order ? index : editor.order.indexOf(row.id);
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the list has the keys
      <div
        class="ob-row level-row"
        role="option"
        tabIndex={-1}
        aria-selected={selected.has(row.id)}
        title={row.fault || row.resource}
        onClick={(event) => {
          choose(index, event);
          list.current?.focus();
        }}
        onDblClick={frame}
      >
        <Icon of={iconOf(row)} class="ob-muted" />
        <span class="ob-grow ob-clip">{titleOf(row)}</span>
        {row.fault && <Icon of={TriangleAlert} class="ob-error" />}
        <span class="level-id" title={`actors[${position}]`}>
          [{position}]
        </span>
      </div>
    );
  };
  return (
    <div class="ob-pane ob-side">
      <div class="ob-toolbar">
        <label class="ob-search ob-grow">
          <Icon of={Search} />
          <input
            class="ob-input"
            type="search"
            aria-label="Search actors"
            placeholder="Search actors"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        </label>
      </div>
      <button
        type="button"
        class="ob-row level-world"
        aria-pressed={!selected.size}
        onClick={() => editor.select([])}
      >
        <Icon of={Globe} class="ob-muted" />
        <span class="ob-grow ob-clip">Level</span>
        <span class="level-id">
          {search.trim() && `${ids.length.toLocaleString("en")} of `}
          {plural(editor.order.length, "actor")}
        </span>
      </button>
      <Virtual
        role="listbox"
        aria-label="Actors"
        aria-multiselectable
        tabIndex={0}
        count={ids.length}
        rowHeight={ROW_HEIGHT}
        row={line}
        handle={list}
        onKeyDown={onKeyDown}
      />
      <div class="ob-toolbar level-foot">
        <Adder
          label="Add actor"
          choices={archetypes.map(({ resource }) => [resource, fileOf(resource)])}
          add={(resource) => editor.create(resource)}
        />
        <IconButton of={Copy} label="Duplicate" disabled={!selected.size} once onClick={duplicate} />
        <IconButton of={Trash2} label="Delete" disabled={!selected.size} onClick={() => editor.remove()} />
      </div>
    </div>
  );
}

/** An archetype's path without what nearly all of them have. */
export function fileOf(resource: string): string {
  return resource.replace(/^actors[\\/]|\.xml$/gi, "");
}
