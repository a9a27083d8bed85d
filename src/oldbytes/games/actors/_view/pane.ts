/** One of the four views: a camera, its mouse controls, and the way between pixels and the scene. */
import { type Box3, MOUSE, OrthographicCamera, PerspectiveCamera, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { AXES, type Triple, toScene, UP } from "./space";

/** Where each camera stands, in the engine's space, from what it looks at. */
const STANDS = {
  Perspective: [0.35, 0.33, -1],
  Top: [0, 1, 0],
  Front: [0, 0, -1],
  Side: [1, 0, 0],
} satisfies Record<string, Triple>;

export type PaneName = keyof typeof STANDS;
export const PANE_NAMES = Object.keys(STANDS) as PaneName[];

const FIELD_DEGREES = 56;
const DEPTH = 5000;

export class Pane {
  readonly camera: PerspectiveCamera | OrthographicCamera;
  readonly controls: OrbitControls;
  readonly isFlat: boolean;
  element: HTMLElement | null = null;
  width = 1;
  height = 1;

  constructor(
    readonly name: PaneName,
    moved: () => void,
  ) {
    this.isFlat = name !== "Perspective";
    this.camera = this.isFlat ? new OrthographicCamera() : new PerspectiveCamera(FIELD_DEGREES);
    this.camera.up.copy(name === "Top" ? AXES[2].direction : UP);
    this.camera.position.copy(toScene(STANDS[name])).setLength(this.isFlat ? DEPTH : 20);
    this.controls = new OrbitControls(this.camera);
    this.controls.enableRotate = !this.isFlat;
    this.controls.zoomToCursor = this.isFlat;
    this.controls.minDistance = 0.5;
    this.controls.addEventListener("change", moved);
  }

  attach(element: HTMLElement | null): void {
    if (this.element) this.controls.disconnect();
    this.element = element;
    if (element) this.controls.connect(element);
  }

  /** The right button and the wheel always move the camera. The left does so only in camera mode. */
  useLeftButton(forCamera: boolean): void {
    const look = this.isFlat ? MOUSE.PAN : MOUSE.ROTATE;
    this.controls.mouseButtons = { LEFT: forCamera ? look : null, MIDDLE: MOUSE.PAN, RIGHT: look };
  }

  /** Fit the camera to the element's size, and its depth to how near it is. */
  fit(): void {
    const { camera } = this;
    this.width = this.element?.clientWidth || this.width;
    this.height = this.element?.clientHeight || this.height;
    const aspect = this.width / this.height;
    if (camera instanceof PerspectiveCamera) {
      const distance = this.controls.getDistance();
      Object.assign(camera, { aspect, near: distance / 40, far: DEPTH + distance * 10 });
    } else {
      Object.assign(camera, { left: -aspect, right: aspect, top: 1, bottom: -1, near: 0, far: 2 * DEPTH });
    }
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  frame(box: Box3): void {
    const { camera, controls } = this;
    const size = box.getSize(new Vector3());
    const radius = Math.max(this.isFlat ? Math.max(size.x, size.y, size.z) * 0.6 : size.length() * 0.5, 2);
    const narrowness = Math.min(this.width / this.height, 1);
    const back = camera.position.clone().sub(controls.target);
    if (this.isFlat) camera.zoom = narrowness / radius;
    else back.setLength((radius / narrowness) * 1.7);
    camera.position.copy(box.getCenter(controls.target)).add(back);
    controls.update();
  }

  /** Look at another point from the same side and distance. */
  lookAt(point: Vector3): void {
    this.camera.position.add(point.clone().sub(this.controls.target));
    this.controls.target.copy(point);
    this.controls.update();
  }

  /** The pixel of a point; undefined if that is behind the camera. */
  project(point: Vector3): Vector2 | undefined {
    const { x, y, z } = point.clone().project(this.camera);
    return Math.abs(z) <= 1
      ? new Vector2(((x + 1) / 2) * this.width, ((1 - y) / 2) * this.height)
      : undefined;
  }

  pixelOf({ clientX, clientY }: MouseEvent): Vector2 {
    const box = this.element?.getBoundingClientRect();
    return new Vector2(clientX - (box?.x ?? 0), clientY - (box?.y ?? 0));
  }

  ray({ x, y }: Vector2): Raycaster {
    const ray = new Raycaster();
    ray.setFromCamera(new Vector2((x / this.width) * 2 - 1, 1 - (y / this.height) * 2), this.camera);
    return ray;
  }

  /** The direction in which the camera sees `point`. */
  sight(point: Vector3): Vector3 {
    return this.isFlat
      ? this.camera.getWorldDirection(new Vector3())
      : point.clone().sub(this.camera.position).normalize();
  }

  unitsPerPixel(point: Vector3): number {
    if (this.isFlat) return 2 / this.camera.zoom / this.height;
    const depth = -point.clone().applyMatrix4(this.camera.matrixWorldInverse).z;
    return (2 * depth * Math.tan((FIELD_DEGREES * Math.PI) / 360)) / this.height;
  }
}
