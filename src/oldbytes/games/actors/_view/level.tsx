/** The level editor: a tool bar, the list of actors, the panes and the inspector. */
import { Failure, type Host, plural, Split, useDraft, useEvent, useQuery, useRedraw } from "@oldbytes/studio";
import { useLayoutEffect, useMemo, useReducer } from "preact/hooks";
import { ActorList } from "./actor-list";
import { Details } from "./details";
import { Editor } from "./editor";
import { Panes } from "./panes";
import type { Row } from "./rows";
import { Toolbar } from "./toolbar";
import { Viewport } from "./viewport";

interface Catalogue {
  archetypes: Row[];
  components: string[];
}

export function Level({ host }: { host: Host }) {
  const viewport = useMemo(() => new Viewport(new Editor(host)), []);
  const { editor } = viewport;
  const redraw = useRedraw();
  const [otherChanges, countChange] = useReducer((count: number, _: undefined) => count + 1, 0);
  useLayoutEffect(() => editor.listen(redraw), []);
  useLayoutEffect(() => () => void (editor.play && editor.stopPlaying(false)), []);
  const trial = {
    label: `${plural(editor.play?.edits ?? 0, "edit")} made while playing`,
    isTrial: true,
    apply: () => editor.stopPlaying(true),
    discard: () => editor.stopPlaying(false),
  };
  useDraft(host, editor.play?.edits ? trial : null);
  useEvent(host, "change", ({ files }) => {
    if (!files || files.some((file) => file !== host.asset.file)) countChange(undefined);
  });
  const catalogue = useQuery(() => host.call<Catalogue>("catalogue"), [otherChanges]);
  const { archetypes = [], components = [] } = catalogue.value ?? {};
  const list = (
    <ActorList
      editor={editor}
      archetypes={archetypes}
      frame={() => viewport.frame()}
      duplicate={() => viewport.duplicate()}
    />
  );
  const details = !!editor.version && !editor.error && <Details editor={editor} components={components} />;
  return (
    <>
      {!!editor.error && <Failure error={editor.error} title="This level cannot be read" />}
      <div class={`ob-pane ${editor.play ? "level-playing" : ""}`} hidden={!!editor.error}>
        <Toolbar viewport={viewport} archetypes={archetypes} />
        <Split name="actor list" side="left" size={190} pane={list}>
          <Split name="actor's fields" side="right" size={340} pane={details || <div />}>
            <Panes viewport={viewport} />
          </Split>
        </Split>
      </div>
    </>
  );
}
