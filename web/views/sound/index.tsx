import "./style.css";
import {
  DropZone,
  Failure,
  FileButton,
  type Host,
  Icon,
  plural,
  preactView,
  useCommands,
  useQuery,
  useRevision,
} from "@oldbytes/studio";
import { Pause, Play } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { Export } from "../shared/media";

const BARS = 600;

interface Sound {
  wave: Blob;
  seconds: number;
  /** The outline of each channel, as an SVG path. */
  outlines: string[];
}

function outline(samples: Float32Array): string {
  let path = "";
  for (let bar = 0; bar < BARS; bar++) {
    const start = Math.floor((bar * samples.length) / BARS);
    let [low, high] = [0, 0];
    for (const sample of samples.subarray(start, start + Math.ceil(samples.length / BARS))) {
      [low, high] = [Math.min(low, sample), Math.max(high, sample)];
    }
    path += `M${bar} ${(-high - 0.004).toFixed(3)}h1V${(-low + 0.004).toFixed(3)}h-1z`;
  }
  return path;
}

async function load(host: Host): Promise<Sound> {
  await host.call("size"); // Refuses, with the reason, a sound that cannot be read.
  const wave = await (await fetch(host.url("wave"))).blob();
  const decoded = await new OfflineAudioContext(1, 1, 22050)
    .decodeAudioData(await wave.arrayBuffer())
    .catch(() => {
      throw new Error("this browser cannot play its encoding; export it to listen elsewhere");
    });
  const outlines = Array.from({ length: decoded.numberOfChannels }, (_, at) =>
    outline(decoded.getChannelData(at)),
  );
  return { wave, seconds: decoded.duration, outlines };
}

function Player({ host, sound }: { host: Host; sound: Sound }) {
  const audio = useRef(new Audio()).current;
  const [{ time, playing }, setNow] = useState({ time: 0, playing: false });
  const toggle = () => (audio.paused ? audio.play().catch(() => {}) : audio.pause());
  useCommands(host, [{ title: "Play or pause", keys: "Space", run: toggle }]);
  useEffect(() => {
    let frame = 0;
    const follow = () => {
      setNow({ time: audio.currentTime, playing: !audio.paused });
      cancelAnimationFrame(frame);
      if (!audio.paused) frame = requestAnimationFrame(follow);
    };
    const address = URL.createObjectURL(sound.wave);
    Object.assign(audio, {
      src: address,
      onplay: follow,
      onpause: follow,
      onseeking: follow,
      onemptied: follow,
    });
    return () => {
      audio.pause();
      audio.removeAttribute("src");
      audio.load();
      setTimeout(() => URL.revokeObjectURL(address), 1000);
    };
  }, [sound]);
  return (
    <div class="sound-stage">
      <div class="sound-waves">
        {sound.outlines.map((path, channel) => (
          <svg key={channel} viewBox={`0 -1 ${BARS} 2`} preserveAspectRatio="none" aria-hidden="true">
            <path d={path} />
          </svg>
        ))}
        <span style={{ width: `${(100 * time) / sound.seconds}%` }} />
        <input
          type="range"
          aria-label="Position"
          max={sound.seconds}
          step={sound.seconds / 200}
          value={time}
          onInput={(event) => (audio.currentTime = event.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="sound-controls">
        <button type="button" class="ob-button ob-primary" onClick={toggle}>
          <Icon of={playing ? Pause : Play} /> {playing ? "Pause" : "Play"}
        </button>
        <span class="ob-mono ob-muted">
          {time.toFixed(2)} / {sound.seconds.toFixed(2)} s
        </span>
      </div>
    </div>
  );
}

export const mount = preactView(({ host }) => {
  const { value: sound, error } = useQuery(() => load(host), [useRevision(host)]);
  const replace = (file: File) => host.call("replace", { file });
  return (
    <DropZone label="Replace the sound" onFile={replace}>
      <div class="ob-toolbar">
        <span class="ob-muted ob-grow">
          {sound && `${sound.seconds.toFixed(2)} s · ${plural(sound.outlines.length, "channel")}`}
        </span>
        <FileButton label="Replace…" onFile={replace} />
        <Export host={host} href={host.url("wave")} suffix={/\.wav$/i.test(host.asset.name) ? "" : ".wav"} />
      </div>
      {!!error && <Failure error={error} title="This cannot be played" />}
      {sound && <Player host={host} sound={sound} />}
    </DropZone>
  );
});
