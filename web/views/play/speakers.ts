/** Plays what the game's channels hold. */
import { type Host, reasonOf } from "@oldbytes/studio";
import type { Playing } from "./types";

const KEPT_SOUNDS = 12;

export class Speakers {
  private context?: AudioContext;
  private wanted: Playing[] = [];
  private readonly sounding = new Map<string, { gain: GainNode; source: AudioBufferSourceNode }>();
  private readonly decoded = new Map<string, Promise<AudioBuffer | undefined>>();

  constructor(
    private readonly host: Host,
    public isMuted: boolean,
  ) {}

  mute(isMuted: boolean): void {
    this.isMuted = isMuted;
    this.follow(this.wanted);
  }

  follow(sounds: Playing[]): void {
    this.wanted = sounds;
    // A browser plays nothing before the user has touched the page.
    const heard = this.isMuted || !navigator.userActivation.hasBeenActive ? [] : sounds;
    const named = new Map(heard.map((each) => [`${each.channel} ${each.serial} ${each.key}`, each]));
    for (const [name, { gain, source }] of this.sounding) {
      if (named.has(name)) continue;
      gain.disconnect();
      if (source.buffer) source.stop();
      this.sounding.delete(name);
    }
    for (const [name, sound] of named) {
      const { gain } = this.sounding.get(name) ?? this.start(name, sound);
      gain.gain.setTargetAtTime(sound.volume, gain.context.currentTime, 0.02);
    }
  }

  dispose(): void {
    void this.context?.close();
  }

  private start(name: string, { key, position_ms, loop_from_ms, volume }: Playing) {
    this.context ??= new AudioContext();
    const channel = {
      gain: new GainNode(this.context, { gain: volume }),
      source: new AudioBufferSourceNode(this.context, {
        loop: loop_from_ms !== null,
        loopStart: (loop_from_ms ?? 0) / 1000,
      }),
    };
    this.sounding.set(name, channel);
    void this.load(key, this.context).then((buffer) => {
      if (!buffer || this.sounding.get(name) !== channel) return;
      channel.source.buffer = buffer;
      channel.source.loopEnd = buffer.duration;
      channel.source.connect(channel.gain).connect(channel.gain.context.destination);
      channel.source.start(0, position_ms / 1000);
    });
    return channel;
  }

  /** Undefined for a sound that the game lacks, of which the log has told. */
  private load(key: string, context: AudioContext): Promise<AudioBuffer | undefined> {
    const address = this.host.url("sound", { key });
    const fetchIt = async () => {
      const response = await fetch(address);
      if (!response.ok) throw new Error(await response.text());
      const file = await response.arrayBuffer();
      return file.byteLength ? context.decodeAudioData(file) : undefined;
    };
    const sound =
      this.decoded.get(address) ??
      fetchIt().catch((error) => void this.host.notify(`${key}: ${reasonOf(error)}`, "warning"));
    this.decoded.delete(address);
    this.decoded.set(address, sound);
    for (const oldest of [...this.decoded.keys()].slice(0, -KEPT_SOUNDS)) this.decoded.delete(oldest);
    return sound;
  }
}
