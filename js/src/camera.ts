/** The camera's maths, which the browser needs so that it can orbit with no kernel. Python's Camera is its twin. */
import * as mat4 from "gl-matrix/esm/mat4.js";
import * as vec3 from "gl-matrix/esm/vec3.js";
import type { Camera, Size, Uniforms, Vector } from "./frame";

export type Pose = Pick<Camera, "position" | "target">;

const RADIANS = Math.PI / 180;
/** An orbit stops this short of the poles, where "up" has no meaning. */
const POLE = 0.01;

// Plain arrays, because gl-matrix's own are float32.
const vector = (): Vector => [0, 0, 0];
const along = (start: Vector, direction: Vector, length: number) =>
  vec3.scaleAndAdd(vector(), start, direction, length) as Vector;

function axes({ position, target, up, spareUp }: Camera): { right: Vector; above: Vector; back: Vector } {
  const back = along(position, target, -1);
  vec3.normalize(back, back);
  const right = vec3.cross(vector(), up, back) as Vector;
  if (vec3.length(right) < 1e-9) vec3.cross(right, spareUp, back);
  vec3.normalize(right, right);
  return { right, above: vec3.cross(vector(), back, right) as Vector, back };
}

export function cameraUniforms(camera: Camera, [width, height]: Size): Uniforms {
  const { position, target, centre, radius } = camera;
  const reach = 2 * (vec3.distance(position, centre) + radius);
  const far = camera.far ?? Math.max(reach, 2 * (camera.near ?? 0));
  const near = camera.near ?? 0.01 * Math.min(vec3.distance(position, target), far / 2);
  const [field, aspect] = [camera.fieldOfView * RADIANS, width / height];
  const { above, back } = axes(camera);
  return {
    u_view: mat4.lookAt([], position, along(position, back, -1), above) as number[],
    u_projection: mat4.perspective([], field, aspect, near, far) as number[],
    u_eye: position,
    u_lens: [field, aspect, near, far],
    // The sphere through the corners of the near plane: nothing outside it is cut open.
    u_viewer: [...position, near * Math.hypot(1, Math.tan(field / 2) * Math.hypot(1, aspect))],
  };
}

/** Screen distances below are in picture heights, x to the right and y up. */
export function orbit(camera: Camera, x: number, y: number): Pose {
  const { right, back } = axes(camera);
  const polar = vec3.angle(back, camera.up);
  const tilt = Math.min(Math.max(polar + Math.PI * y, POLE), Math.PI - POLE) - polar;
  const turn = mat4.fromRotation([], -Math.PI * x, camera.up);
  const offset = along(camera.position, camera.target, -1);
  vec3.transformMat4(offset, offset, mat4.rotate(turn, turn, tilt, right));
  return { position: along(camera.target, offset, 1), target: camera.target };
}

export function pan(camera: Camera, x: number, y: number): Pose {
  const target = slide(camera, camera.target, -x, -y);
  return { position: along(camera.position, along(target, camera.target, -1), 1), target };
}

export function zoom({ position, target, radius }: Camera, factor: number): Pose {
  const distance = vec3.distance(position, target);
  const allowed = Math.min(
    Math.max(factor, Math.min(1, (1e-4 * radius) / distance)),
    Math.max(1, (1e3 * radius) / distance),
  );
  return { position: along(target, along(position, target, -1), allowed), target };
}

/** Moves a point parallel to the screen so that its image moves by (x, y). */
export function slide(camera: Camera, point: Vector, x: number, y: number): Vector {
  const { right, above } = axes(camera);
  const height = heightAt(camera, point);
  return along(along(point, right, x * height), above, y * height);
}

/** Where a point appears, from the middle of the picture. */
export function project(camera: Camera, point: Vector): [number, number] {
  const { right, above } = axes(camera);
  const offset = along(point, camera.position, -1);
  const height = heightAt(camera, point);
  return [vec3.dot(offset, right) / height, vec3.dot(offset, above) / height];
}

/** How much of the world the picture's height spans at a point's depth. Points behind the eye count as close to it. */
function heightAt(camera: Camera, point: Vector): number {
  const depth = vec3.dot(along(camera.position, point, -1), axes(camera).back);
  const least = 0.2 * vec3.distance(camera.position, camera.target);
  return 2 * Math.max(depth, least) * Math.tan((camera.fieldOfView * RADIANS) / 2);
}
