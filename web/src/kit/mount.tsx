import { type FunctionComponent, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Host, InspectorHandle, InspectorOptions, Mount } from "./host";

/** A `mount` function for a view that is a Preact component. */
export function preactView(View: FunctionComponent<{ host: Host }>): Mount {
  return (element, host) => {
    render(<View host={host} />, element);
    return () => render(null, element);
  };
}

/** The studio's own inspector, as a component. */
export function InspectorPane({ host, ...options }: { host: Host } & InspectorOptions) {
  const element = useRef<HTMLDivElement>(null);
  const handle = useRef<InspectorHandle | undefined>(undefined);
  useLayoutEffect(() => {
    if (handle.current) handle.current.update(options);
    else if (element.current) handle.current = host.inspector(element.current, options);
  });
  useLayoutEffect(() => () => handle.current?.dispose(), []);
  return <div class="ob-pane" ref={element} />;
}
