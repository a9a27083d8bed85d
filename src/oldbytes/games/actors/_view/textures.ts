import type { Host } from "@oldbytes/studio";
import { ClampToEdgeWrapping, DataTexture, RepeatWrapping, type Texture, TextureLoader } from "three";

/** Textures by the backend's keys, each fetched once. */
export class Textures {
  private readonly known = new Map<string, Texture>();
  /** How many are on their way. */
  awaited = 0;
  /** Magenta and black squares, for a texture that is missing. */
  readonly placeholder = new DataTexture(
    Uint8Array.from([1, 0, 0, 1].flatMap((on) => (on ? [255, 0, 220, 255] : [30, 30, 30, 255]))),
    2,
    2,
  );

  constructor(
    private readonly host: Host,
    private readonly arrived: () => void,
  ) {
    this.placeholder.wrapS = this.placeholder.wrapT = RepeatWrapping;
    this.placeholder.needsUpdate = true;
  }

  get(key: string | null | undefined, repeats: boolean): Texture {
    if (!key) return this.placeholder;
    const name = `${key} ${repeats}`;
    let texture = this.known.get(name);
    if (!texture) {
      const done = () => {
        this.awaited--;
        this.arrived();
      };
      this.awaited++;
      texture = new TextureLoader().load(this.host.url("texture", { key }), done, undefined, done);
      texture.flipY = false; // Direct3D counts rows from the top.
      texture.wrapS = texture.wrapT = repeats ? RepeatWrapping : ClampToEdgeWrapping;
      texture.anisotropy = repeats ? 4 : 1;
      this.known.set(name, texture);
    }
    return texture;
  }

  clear(): void {
    for (const texture of this.known.values()) texture.dispose();
    this.known.clear();
  }
}
