import {
  type BufferGeometry,
  Color,
  InstancedMesh,
  type Material,
  Matrix4,
  type Object3D,
  Sphere,
  Vector3,
} from "three";

const matrix = new Matrix4();
const colour = new Color();

/** All the actors that share a geometry and a material, drawn in one call. Any change costs the same. */
export class Batch {
  mesh: InstancedMesh;
  /** The id of the actor in each instance. */
  readonly owners: number[] = [];
  private readonly slots = new Map<number, number>();

  constructor(
    private readonly parent: Object3D,
    readonly geometry: BufferGeometry,
    readonly material: Material,
  ) {
    this.mesh = this.makeMesh(16);
  }

  private makeMesh(capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(this.geometry, this.material, capacity);
    mesh.setColorAt(0, colour);
    mesh.count = this.owners.length;
    // Keeping true bounds would mean visiting every instance at each edit.
    mesh.boundingSphere = new Sphere(new Vector3(), Number.POSITIVE_INFINITY);
    mesh.frustumCulled = false;
    mesh.userData.batch = this;
    this.parent.add(mesh);
    return mesh;
  }

  put(id: number, placed: Matrix4, tint: Color): void {
    let slot = this.slots.get(id);
    if (slot === undefined) {
      if (this.owners.length === this.mesh.instanceMatrix.count) this.grow();
      slot = this.owners.push(id) - 1;
      this.slots.set(id, slot);
    }
    this.write(slot, placed, tint);
  }

  remove(id: number): void {
    const slot = this.slots.get(id);
    if (slot === undefined) return;
    const last = this.owners.pop() as number;
    this.slots.delete(id);
    this.mesh.count = this.owners.length;
    if (last === id) return;
    this.owners[slot] = last;
    this.slots.set(last, slot);
    this.mesh.getMatrixAt(this.owners.length, matrix);
    this.mesh.getColorAt(this.owners.length, colour);
    this.write(slot, matrix, colour);
  }

  private write(slot: number, placed: Matrix4, tint: Color): void {
    const { mesh } = this;
    mesh.count = this.owners.length;
    mesh.setMatrixAt(slot, placed);
    mesh.setColorAt(slot, tint);
    for (const attribute of [mesh.instanceMatrix, mesh.instanceColor]) {
      if (!attribute) continue;
      if (attribute.updateRanges.length < 64)
        attribute.addUpdateRange(slot * attribute.itemSize, attribute.itemSize);
      else attribute.updateRanges[0] = { start: 0, count: attribute.array.length };
      attribute.needsUpdate = true;
    }
  }

  private grow(): void {
    const old = this.mesh;
    this.mesh = this.makeMesh(old.instanceMatrix.count * 2);
    this.mesh.instanceMatrix.array.set(old.instanceMatrix.array);
    this.mesh.instanceColor?.array.set(old.instanceColor?.array ?? []);
    old.removeFromParent().dispose();
  }

  dispose(): void {
    this.mesh.removeFromParent().dispose();
    this.geometry.dispose();
    this.material.dispose();
  }
}
