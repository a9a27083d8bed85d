/** The engine's space is left-handed and three.js's is right-handed. All conversion happens here. */
import { Euler, MathUtils, Quaternion, Vector3 } from "three";

export type Triple = [number, number, number];

/** In three.js's space. */
export interface Pose {
  position: Vector3;
  quaternion: Quaternion;
}

export function toScene([x, y, z]: Triple): Vector3 {
  return new Vector3(x, y, -z);
}

export function toEngine({ x, y, z }: Vector3): Triple {
  return [x, y, -z];
}

export function turnOf([yaw, pitch, roll]: Triple): Quaternion {
  const radians = MathUtils.degToRad;
  return new Quaternion().setFromEuler(new Euler(radians(-pitch), radians(-yaw), radians(roll), "YXZ"));
}

export function anglesOf(turn: Quaternion): Triple {
  const { x, y, z } = new Euler().setFromQuaternion(turn, "YXZ");
  return [-y, -x, z].map(MathUtils.radToDeg) as Triple;
}

/** From the physics: a position, then a quaternion with w first, both in the engine's space. */
export function simulatedPose([x = 0, y = 0, z = 0, w = 1, i = 0, j = 0, k = 0]: number[]): Pose {
  return { position: toScene([x, y, z]), quaternion: new Quaternion(-i, -j, k, w).normalize() };
}

/** `values` to so many places. One that has not really changed keeps all the digits it had. */
export function rounded(values: Triple, places: number, old?: Triple | null): Triple {
  return values.map((value, index) => {
    const was = old?.[index];
    return was !== undefined && Math.abs(was - value) < 1e-6 ? was : Number(value.toFixed(places));
  }) as Triple;
}

export const AXES = [
  { name: "X", direction: toScene([1, 0, 0]) },
  { name: "Y", direction: toScene([0, 1, 0]) },
  { name: "Z", direction: toScene([0, 0, 1]) },
] as const;

export const UP = AXES[1].direction;
