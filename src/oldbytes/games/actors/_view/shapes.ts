/** The geometry of what the engine draws, and of the lines that the editor lays over it. */
import { BoxGeometry, BufferGeometry, EdgesGeometry, PlaneGeometry, Vector3 } from "three";
import { TeapotGeometry } from "three/addons/geometries/TeapotGeometry.js";
import { type Triple, toScene } from "./space";

/** The engine's texture coordinates are its own X and Z. Only a wireframe needs every square. */
export function gridShape(squares: number, everySquare: boolean): BufferGeometry {
  const cuts = everySquare ? squares : Math.ceil(squares / 16);
  const geometry = new PlaneGeometry(squares, squares, cuts, cuts).rotateX(-Math.PI / 2);
  const [position, uv] = [geometry.getAttribute("position"), geometry.getAttribute("uv")];
  for (let index = 0; index < uv.count; index++) uv.setXY(index, position.getX(index), -position.getZ(index));
  return geometry;
}

/** The size of the engine's, with the spout forward. */
export function teapotShape(): BufferGeometry {
  return new TeapotGeometry(0.7875, 6).rotateY(Math.PI / 2);
}

/** Corners from top left to bottom right, as the engine's n, e, s, w and u are seen from inside. */
const SKY_FACES = [
  "+++ ++- +-+ +--",
  "++- -+- +-- ---",
  "-+- -++ --- --+",
  "-++ +++ --+ +-+",
  "-++ -+- +++ ++-",
];

export function skyShape(side: number): BufferGeometry {
  const geometry = new PlaneGeometry();
  SKY_FACES[side]?.split(" ").forEach((signs, index) => {
    const { x, y, z } = toScene([...signs].map((sign) => (sign === "+" ? 1 : -1)) as Triple);
    geometry.getAttribute("position").setXYZ(index, x, y, z);
    geometry.getAttribute("uv").setXY(index, index % 2, index >> 1);
  });
  return geometry;
}

/** Unit squares around the origin, in short lines: some drivers drop one that passes behind the camera. */
export function rulingShape(): BufferGeometry {
  const [reach, piece] = [60, 6];
  const ends: Vector3[] = [];
  for (let line = -reach; line <= reach; line++) {
    for (let from = -reach; from < reach; from += piece) {
      ends.push(new Vector3(line, 0, from), new Vector3(line, 0, from + piece));
      ends.push(new Vector3(from, 0, line), new Vector3(from + piece, 0, line));
    }
  }
  return new BufferGeometry().setFromPoints(ends);
}

/** three.js instances only meshes, so each line is a triangle without area, to be drawn as a wireframe. */
function lines(ends: Vector3[]): BufferGeometry {
  return new BufferGeometry().setFromPoints(ends.flatMap((end, index) => (index % 2 ? [end, end] : [end])));
}

export function boxOutline(): BufferGeometry {
  const ends = new EdgesGeometry(new BoxGeometry(2, 2, 2)).getAttribute("position");
  return lines(
    Array.from({ length: ends.count }, (_, index) => new Vector3().fromBufferAttribute(ends, index)),
  );
}

export function sphereOutline(): BufferGeometry {
  const turns = Array.from({ length: 64 }, (_, index) => (((index + 1) >> 1) * Math.PI) / 16);
  const circle = turns.map((turn) => [Math.cos(turn), Math.sin(turn)] as const);
  return lines([
    ...circle.map(([a, b]) => new Vector3(a, b, 0)),
    ...circle.map(([a, b]) => new Vector3(a, 0, b)),
    ...circle.map(([a, b]) => new Vector3(0, a, b)),
  ]);
}

/** An arrow along the actor's own +Z. */
export function aimOutline(): BufferGeometry {
  const tip: Triple = [0, 0, 4];
  const from: Triple[] = [
    [0, 0, 0],
    [0.2, 0, 3.4],
    [-0.2, 0, 3.4],
    [0, 0.2, 3.4],
    [0, -0.2, 3.4],
  ];
  return lines(from.flatMap((point) => [toScene(point), toScene(tip)]));
}
