/** The three.js scene of the level, changed one actor at a time. */
import {
  Box3,
  type BufferGeometry,
  Color,
  ColorManagement,
  DirectionalLight,
  DoubleSide,
  Group,
  HemisphereLight,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Raycaster,
  Scene,
  SphereGeometry,
  Vector3,
} from "three";
import { Batch } from "./batch";
import type { Editor } from "./editor";
import { extentOf, type Look, meshLooks, type Row } from "./rows";
import { aimOutline, boxOutline, gridShape, skyShape, sphereOutline, teapotShape } from "./shapes";
import { AXES } from "./space";
import { Textures } from "./textures";

// The engine multiplies colours as they are stored, without making them linear first.
ColorManagement.enabled = false;

const MOST_LIGHTS = 8;

interface Piece {
  key: string;
  group: Group;
  make(): [BufferGeometry, Material];
  size: [number, number, number];
  tint: Color;
}

export class Stage {
  readonly scene = new Scene();
  /** Drawn first, around the perspective camera. */
  readonly sky = new Scene();
  /** The actors that draw nothing, and so get an icon. */
  readonly unseen = new Set<number>();
  private readonly solids = new Group();
  private readonly lines = new Group();
  private readonly fill = new HemisphereLight("#ffffff", "#5c5c5c");
  private readonly suns: DirectionalLight[] = [];
  private readonly batches = new Map<string, Batch>();
  private readonly keysOf = new Map<number, string[]>();
  private readonly lights = new Set<number>();
  private readonly skies = new Set<number>();
  readonly textures: Textures;
  private outlined = new Set<number>();
  private style = "";
  private skyKey = "";
  private tints = { selected: new Color(), moving: new Color(), fixed: new Color(), aim: new Color() };

  constructor(
    private readonly editor: Editor,
    redraw: () => void,
  ) {
    this.textures = new Textures(editor.host, redraw);
    this.scene.add(this.solids, this.lines, this.fill);
  }

  update(ids: Iterable<number> | null): void {
    const { host, rows, selected, settings } = this.editor;
    const style = [host.theme, settings.wireframe, settings.colliders, settings.lights].join();
    if (ids === null) {
      this.textures.clear();
      this.skyKey = "?";
    }
    const isWhole = ids === null || style !== this.style;
    if (isWhole) this.restyle(style);
    const outlined = new Set(selected);
    const toggled = [...outlined, ...this.outlined].filter(
      (id) => outlined.has(id) !== this.outlined.has(id),
    );
    this.outlined = outlined;
    for (const id of isWhole ? rows.keys() : [...ids, ...toggled]) this.place(id, rows.get(id));
    this.light();
    this.showSky();
  }

  private restyle(style: string): void {
    const tint = (token: string) => new Color(this.editor.host.colour(token));
    this.style = style;
    this.tints = {
      selected: new Color("#ff9d1c"),
      moving: tint("--hue-3"),
      fixed: tint("--hue-0"),
      aim: tint("--hue-1"),
    };
    for (const batch of this.batches.values()) batch.dispose();
    for (const kept of [this.batches, this.keysOf, this.unseen, this.lights, this.skies]) kept.clear();
  }

  private place(id: number, row: Row | undefined): void {
    const pieces = row ? this.piecesOf(row) : [];
    const keys = pieces.map(({ key }) => key);
    for (const key of this.keysOf.get(id) ?? []) if (!keys.includes(key)) this.leave(key, id);
    this.keysOf.set(id, keys);
    const has = (kind: Look["kind"]) => !!row?.looks.some((look) => look.kind === kind);
    include(this.unseen, id, !!row && !meshLooks(row).length);
    include(this.lights, id, has("light"));
    include(this.skies, id, has("sky"));
    if (!row) return;
    const { position, quaternion } = this.editor.pose(row);
    for (const { key, group, make, size, tint } of pieces) {
      const batch = this.batches.get(key) ?? new Batch(group, ...make());
      this.batches.set(key, batch);
      batch.put(id, new Matrix4().compose(position, quaternion, new Vector3(...size)), tint);
    }
  }

  private leave(key: string, id: number): void {
    const batch = this.batches.get(key);
    batch?.remove(id);
    if (batch && !batch.owners.length) {
      batch.dispose();
      this.batches.delete(key);
    }
  }

  private piecesOf(row: Row): Piece[] {
    const { colliders, lights } = this.editor.settings;
    const pieces = meshLooks(row).map((look) => this.solid(look));
    const outline = (key: string, shape: () => BufferGeometry, size: Piece["size"], tint: Color) => {
      const material = () =>
        new MeshBasicMaterial({ wireframe: true, transparent: true, depthTest: key !== "selected" });
      pieces.push({ key, group: this.lines, make: () => [shape(), material()], size, tint });
    };
    if (pieces.length && this.outlined.has(row.id))
      outline("selected", boxOutline, extentOf(row), this.tints.selected);
    // Without this, a floor could not be seen in the front and side views.
    if (meshLooks(row)[0]?.kind === "grid") outline("edge", boxOutline, extentOf(row), new Color("#8d9096"));
    if (row.missing && row.position) outline("missing", boxOutline, extentOf(row), new Color("#ff00dc"));
    if (colliders && row.collider) {
      const { shape, size, moves } = row.collider;
      outline(
        shape,
        shape === "Box" ? boxOutline : sphereOutline,
        size,
        this.tints[moves ? "moving" : "fixed"],
      );
    }
    if (lights && this.isLight(row)) outline("aim", aimOutline, [1, 1, 1], this.tints.aim);
    return pieces;
  }

  private isLight(row: Row): boolean {
    return !!row.position && row.looks.some(({ kind }) => kind === "light");
  }

  private solid({ kind, colour: [r, g, b, a], size = 1, segments = 50, textures, broken }: Look): Piece {
    const { wireframe } = this.editor.settings;
    const opacity = Math.min(Math.max(Math.round(a * 10) / 10, 0.1), 1);
    const cuts = Math.min(Math.max(segments, 3), 32);
    const make: Piece["make"] = () => {
      const map = textures?.[0] || broken ? this.textures.get(textures?.[0], true) : null;
      const shared = { opacity, transparent: opacity < 1 };
      const material = wireframe
        ? new MeshBasicMaterial({ wireframe, transparent: true, opacity: kind === "grid" ? 0.25 : 0.8 })
        : new MeshLambertMaterial({ ...shared, map, ...(kind !== "sphere" && { side: DoubleSide }) });
      if (kind === "grid") return [gridShape(size, wireframe), material];
      return [
        kind === "teapot" ? teapotShape() : new SphereGeometry(1, cuts, Math.ceil(cuts * 0.66)),
        material,
      ];
    };
    const tint = broken ? new Color(1, 1, 1) : new Color(r, g, b);
    if (wireframe) tint.lerp(new Color(this.editor.host.theme === "dark" ? "#ffffff" : "#000000"), 0.4);
    const key = [kind, opacity, kind === "grid" ? [size, textures, !broken] : cuts].join();
    return { key, group: this.solids, make, tint, size: kind === "sphere" ? [size, size, size] : [1, 1, 1] };
  }

  /** The level's own lights, and enough of ours to see what they leave in the dark. */
  private light(): void {
    const rows = [...this.lights].slice(0, MOST_LIGHTS).flatMap((id) => this.editor.rows.get(id) ?? []);
    while (this.suns.length > rows.length) this.suns.pop()?.removeFromParent();
    rows.forEach((row, index) => {
      const sun = this.suns[index] ?? new DirectionalLight("#ffffff", Math.PI * 0.5);
      const [r, g, b] = row.looks.find(({ kind }) => kind === "light")?.colour ?? [1, 1, 1];
      sun.color.setRGB(r, g, b);
      // The engine's Direct3D 11 shader lights the faces that are turned towards the light's +Z.
      sun.position.copy(AXES[2].direction).applyQuaternion(this.editor.pose(row).quaternion);
      if (!sun.parent) this.scene.add(sun);
      this.suns[index] = sun;
    });
    this.fill.intensity = Math.PI * (rows.length ? 0.72 : 1);
  }

  private showSky(): void {
    const row = this.editor.rows.get([...this.skies].at(-1) ?? -1);
    const look = this.editor.settings.wireframe ? undefined : row?.looks.find(({ kind }) => kind === "sky");
    const key = JSON.stringify(look?.textures) ?? "";
    if (key === this.skyKey) return;
    this.skyKey = key;
    for (const face of this.sky.children.splice(0) as Mesh<BufferGeometry, Material>[]) {
      face.geometry.dispose();
      face.material.dispose();
    }
    for (let side = 0; look && side < 5; side++) {
      const map = this.textures.get(look.textures?.[side], false);
      const material = new MeshBasicMaterial({ map, side: DoubleSide, depthWrite: false, depthTest: false });
      this.sky.add(new Mesh(skyShape(side), material));
    }
  }

  /** The nearest actor on the ray. */
  hit(ray: Raycaster): { id: number; point: Vector3 } | undefined {
    const [nearest] = ray.intersectObjects(this.solids.children, false);
    const id = (nearest?.object.userData.batch as Batch | undefined)?.owners[nearest?.instanceId ?? -1];
    return nearest && id !== undefined ? { id, point: nearest.point } : undefined;
  }

  /** A box around these actors. Of a floor it takes only `reach` on each side of the middle. */
  bounds(rows: Iterable<Row>, reach = Number.POSITIVE_INFINITY): Box3 {
    const box = new Box3();
    for (const row of rows) {
      if (!row.position) continue;
      const { position, quaternion } = this.editor.pose(row);
      const half = new Vector3(...extentOf(row)).clampScalar(0, reach);
      const placed = new Matrix4().compose(position, quaternion, half);
      box.union(new Box3(new Vector3(-1, -1, -1), new Vector3(1, 1, 1)).applyMatrix4(placed));
    }
    return box;
  }

  dispose(): void {
    for (const batch of this.batches.values()) batch.dispose();
    this.textures.clear();
  }
}

function include(set: Set<number>, id: number, belongs: boolean): void {
  if (belongs) set.add(id);
  else set.delete(id);
}
