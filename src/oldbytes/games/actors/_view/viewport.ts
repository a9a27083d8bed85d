/** The canvas. One WebGL context draws all the panes, and only when something has changed. */
import {
  Box3,
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  LinearSRGBColorSpace,
  LineBasicMaterial,
  LineSegments,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Editor } from "./editor";
import { PANE_NAMES, Pane } from "./pane";
import { PLAYER } from "./rows";
import { rulingShape } from "./shapes";
import { AXES, UP } from "./space";
import { Stage } from "./stage";

const FLOOR_REACH = 7;
const LONGEST_FALL = 20;
const RATE_MILLISECONDS = 500;
const LONGEST_QUEUE_MILLISECONDS = 30;

export class Viewport {
  readonly panes = PANE_NAMES.map((name) => new Pane(name, () => this.invalidate()));
  readonly stage: Stage;
  /** The pane that fills the view when there is only one. */
  single = this.panes[0] as Pane;
  status: "drawing" | "lost" | "unavailable" = "drawing";
  stats = { calls: 0, rate: 0 };
  /** Called after each frame, for what is laid over the canvas. */
  drawn = () => {};
  private renderer: WebGLRenderer | undefined;
  private readonly axes = axisLines();
  private readonly ruling = new LineSegments(rulingShape(), new LineBasicMaterial({ depthWrite: false }));
  private readonly backdrop = new Scene().add(this.ruling);
  private request = 0;
  private isFramed = false;
  private hasFollowed = false;
  private readonly timing = {
    spent: 0,
    frames: 0,
    shown: Number.NEGATIVE_INFINITY,
    began: 0,
    isWaiting: false,
  };
  /** What the perspective camera looked at before play mode took it over. */
  private beforePlay: Vector3 | undefined;

  constructor(readonly editor: Editor) {
    this.stage = new Stage(editor, () => this.invalidate());
    this.stage.scene.add(this.axes);
  }

  get shown(): Pane[] {
    return this.editor.settings.quad ? this.panes : [this.single];
  }

  /** Start drawing on `canvas`. Returns a function that stops it. */
  mount(canvas: HTMLCanvasElement): () => void {
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    if (context) {
      this.renderer = new WebGLRenderer({ canvas, context });
      Object.assign(this.renderer, { outputColorSpace: LinearSRGBColorSpace, autoClear: false });
      this.renderer.info.autoReset = false;
    } else this.status = "unavailable";
    // three.js uploads everything again by itself, so all that is needed is another frame.
    canvas.addEventListener("webglcontextlost", () => this.become("lost"));
    canvas.addEventListener("webglcontextrestored", () => this.become("drawing"));
    const sizes = new ResizeObserver(() => this.invalidate());
    sizes.observe(canvas);
    const stops = [
      this.editor.listen((ids) => this.update(ids)),
      this.editor.host.on("theme", () => this.update([])),
    ];
    this.update(null);
    return () => {
      for (const stop of stops) stop();
      sizes.disconnect();
      cancelAnimationFrame(this.request);
      this.stage.dispose();
      this.renderer?.dispose();
    };
  }

  private become(status: Viewport["status"]): void {
    this.status = status;
    this.invalidate();
  }

  private update(ids: Iterable<number> | null): void {
    const { editor } = this;
    this.stage.update(ids);
    for (const pane of this.panes)
      pane.useLeftButton(editor.settings.mode === "camera" && !editor.placingStart);
    this.followPlay(this.panes[0] as Pane);
    this.invalidate();
  }

  /** The camera goes to the start, keeps the player in the middle unless that falls away, and comes back. */
  private followPlay(pane: Pane): void {
    const { editor } = this;
    if (editor.play && !this.beforePlay) {
      this.beforePlay = pane.controls.target.clone();
      if (editor.start) pane.lookAt(editor.start);
    } else if (!editor.play && this.beforePlay) {
      if (editor.start || this.hasFollowed) pane.lookAt(this.beforePlay);
      this.beforePlay = undefined;
    }
    const player = editor.rows.get(PLAYER);
    const position = player && editor.pose(player).position;
    this.hasFollowed = !!position;
    if (position && position.y > (player.position?.[1] ?? 0) - LONGEST_FALL) pane.lookAt(position);
  }

  invalidate(): void {
    this.renderer?.domElement.setAttribute("aria-busy", "true");
    this.request ||= requestAnimationFrame((now) => this.draw(now));
  }

  /** Bring the selection, or else the level, into view. */
  frame(): void {
    const { selectedRows, rows } = this.editor;
    let box = this.stage.bounds(selectedRows);
    if (box.isEmpty()) box = this.stage.bounds(rows.values(), FLOOR_REACH);
    this.frameBox(box);
  }

  /** Copy the selection to beside itself, a whole number of snap steps away. */
  duplicate(): Promise<void> {
    const { selectedRows, settings } = this.editor;
    const width = this.stage.bounds(selectedRows).getSize(new Vector3()).x;
    return this.editor.duplicate(Math.ceil(width / settings.step - 1e-6) * settings.step);
  }

  private frameBox(box: Box3): void {
    const shown = box.isEmpty()
      ? new Box3().setFromCenterAndSize(new Vector3(), new Vector3(10, 2, 10))
      : box;
    for (const pane of this.panes) pane.frame(shown);
    this.invalidate();
  }

  private draw(now: number): void {
    this.request = 0;
    const { renderer, editor } = this;
    if (this.timing.isWaiting && now - this.timing.began > LONGEST_QUEUE_MILLISECONDS) {
      this.invalidate(); // More frames for a GPU that is behind would only delay the mouse.
      return;
    }
    const isVisible = !!this.shown[0]?.element?.clientWidth;
    for (const pane of this.shown) pane.fit();
    if (isVisible && editor.version && !this.isFramed) {
      this.isFramed = true;
      this.frameBox(this.stage.bounds(editor.rows.values(), FLOOR_REACH));
      return;
    }
    if (!editor.play) editor.focus.copy((this.shown[0] as Pane).controls.target);
    if (renderer && isVisible && this.status === "drawing") {
      this.resize(renderer);
      renderer.info.reset();
      this.axes.visible = editor.settings.axes;
      this.ruling.material.color.set(editor.host.colour("--line"));
      for (const pane of this.shown) this.drawPane(renderer, pane);
      this.stats.calls = renderer.info.render.calls;
      this.time(renderer.getContext() as WebGL2RenderingContext, now);
    }
    const isComplete = (editor.version || editor.error) && !this.request && !this.stage.textures.awaited;
    if (isComplete) renderer?.domElement.setAttribute("aria-busy", "false");
    this.drawn();
  }

  private resize(renderer: WebGLRenderer): void {
    const { clientWidth, clientHeight, width, height } = renderer.domElement;
    const ratio = Math.min(devicePixelRatio, 2);
    if (width !== Math.floor(clientWidth * ratio) || height !== Math.floor(clientHeight * ratio)) {
      renderer.setDrawingBufferSize(clientWidth, clientHeight, ratio);
    }
  }

  private drawPane(renderer: WebGLRenderer, pane: Pane): void {
    const { camera, element, width, height } = pane;
    if (!element) return;
    const bottom = renderer.domElement.clientHeight - element.offsetTop - height;
    renderer.setViewport(element.offsetLeft, bottom, width, height);
    renderer.setScissor(element.offsetLeft, bottom, width, height);
    renderer.setScissorTest(true);
    renderer.setClearColor(new Color(this.editor.host.colour("--surface-sunken")));
    renderer.clear();
    const { sky, scene } = this.stage;
    if (sky.children.length && !pane.isFlat) {
      sky.position.copy(camera.position);
      sky.scale.setScalar(camera.near * 10);
      renderer.render(sky, camera);
    } else {
      this.rule(pane);
      renderer.render(this.backdrop, camera);
    }
    renderer.render(scene, camera);
  }

  /** Lines behind the level, a power of ten apart, that face a flat view and lie on the ground otherwise. */
  private rule(pane: Pane): void {
    const { target } = pane.controls;
    const step = 10 ** Math.ceil(Math.log10(pane.unitsPerPixel(target) * 16));
    this.ruling.scale.setScalar(step);
    this.ruling.position.copy(target).divideScalar(step).round().multiplyScalar(step);
    if (!pane.isFlat) this.ruling.position.y = 0;
    this.ruling.quaternion.setFromUnitVectors(UP, pane.isFlat ? pane.sight(target).round() : UP);
  }

  /** Frames are drawn only on demand, so the rate comes from how long the GPU takes to finish one. */
  private time(gl: WebGL2RenderingContext, began: number): void {
    const { timing } = this;
    const fence = !timing.isWaiting && gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!fence) return;
    Object.assign(timing, { isWaiting: true, began });
    const poll = (now: number) => {
      if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) {
        requestAnimationFrame(poll);
        return;
      }
      gl.deleteSync(fence);
      Object.assign(timing, {
        isWaiting: false,
        spent: timing.spent + now - began,
        frames: timing.frames + 1,
      });
      if (now - timing.shown < RATE_MILLISECONDS) return;
      this.stats.rate = (timing.frames * 1000) / Math.max(timing.spent, 1);
      Object.assign(timing, { spent: 0, frames: 0, shown: now });
      this.drawn();
    };
    requestAnimationFrame(poll);
  }
}

/** X red, Y green and Z blue, from the origin in their positive directions. */
function axisLines(): LineSegments {
  const ends = AXES.flatMap(({ direction }) => [new Vector3(), direction.clone().multiplyScalar(10)]);
  const geometry = new BufferGeometry().setFromPoints(ends).translate(0, 0.02, 0);
  const colours = ["#e5484d", "#30a46c", "#3e7bfa"].flatMap((name) => new Color(name).toArray());
  const doubled = [0, 0, 3, 3, 6, 6].flatMap((at) => colours.slice(at, at + 3));
  geometry.setAttribute("color", new Float32BufferAttribute(doubled, 3));
  return new LineSegments(geometry, new LineBasicMaterial({ vertexColors: true }));
}
