import {
  type Arguments,
  Failure,
  type Host,
  Icon,
  preactView,
  reasonOf,
  Split,
  useEvent,
  useQuery,
  useRevision,
} from "@oldbytes/studio";
import { RefreshCw } from "lucide";
import { useLayoutEffect, useState } from "preact/hooks";
import { Breakpoints } from "./breakpoints";
import { Code } from "./code";
import { Controls, Timeline } from "./controls";
import { Game } from "./game";
import type { Address, Session, State } from "./types";
import { Stack, Variables, Watches } from "./values";
import "./style.css";

/** Starts at the message in the address, once: a reload should find the run as it was left. */
function usePlayFromMessage(host: Host): void {
  const play = () => {
    const { message } = host.params;
    if (typeof message !== "string") return;
    void host.call("play_from", { message });
    queueMicrotask(() => host.open({ params: {} }));
  };
  useLayoutEffect(play, []);
  useEvent(host, "params", play);
}

function Stale({ host }: { host: Host }) {
  return (
    <div class="ob-toolbar play-stale">
      <span class="ob-grow ob-clip">The script was edited after this run began.</span>
      <button type="button" class="ob-button" onClick={() => host.call("replay")}>
        <Icon of={RefreshCw} /> Replay with the edits
      </button>
    </div>
  );
}

function Play({ host }: { host: Host }) {
  const [heard, setHeard] = useState(0);
  const [connection, setConnection] = useState(0);
  const [frame, setFrame] = useState(0);
  const [by, setBy] = useState<Session["by"]>("line");
  const [shown, setShown] = useState<{ address: Address }>();
  const revision = useRevision(host);
  usePlayFromMessage(host);
  useEvent(host, "news", () => setHeard((count) => count + 1));
  useEvent(host, "reconnect", () => setConnection((count) => count + 1));
  // A translation's text changes no byte of the game, so its view says when it has changed.
  useLayoutEffect(() => {
    const channel = new BroadcastChannel("translation");
    channel.onmessage = () => setHeard((count) => count + 1);
    return () => channel.close();
  }, []);
  const { value: state, error } = useQuery(
    () => host.call<State>("state", { frame }),
    [heard, connection, revision, frame],
  );
  useLayoutEffect(() => {
    if (!state || state.running) return;
    setFrame(0);
    setShown({ address: state.address });
  }, [state?.step, state?.address.join(), state?.running]);

  if (error) return <Failure error={error} title="This script cannot be run" />;
  if (!state) return null;
  const session: Session = {
    host,
    state,
    by,
    connection,
    runKey: `${connection} ${revision} ${state.version}`,
    codeKey: `${connection} ${revision} ${state.codeVersion}`,
    show: (address) => setShown({ address }),
    send: (method: string, args: Arguments) =>
      host.call(method, args).catch((refusal) => {
        host.notify(reasonOf(refusal), "error");
        throw refusal;
      }),
  };
  const values = (
    <div class="ob-pane ob-side ob-scroll">
      <Variables {...session} frame={frame} />
      <Watches {...session} />
      <Stack {...session} frame={frame} choose={setFrame} />
      <Breakpoints {...session} />
    </div>
  );
  return (
    <>
      <Controls {...session} setBy={setBy} />
      {state.stale && <Stale host={host} />}
      {host.detached ? (
        <Game {...session} />
      ) : (
        <Split name="debugger's values" side="right" size={Math.min(280, innerWidth * 0.22)} pane={values}>
          <Split
            name="game"
            side="left"
            size={Math.min(640, innerWidth * 0.52 - 220)}
            pane={<Game {...session} />}
          >
            <Code {...session} shown={shown ?? { address: state.address }} frame={frame} />
          </Split>
        </Split>
      )}
      <Timeline {...session} />
    </>
  );
}

export const mount = preactView(Play);
