import * as mat4 from "gl-matrix/esm/mat4.js";
import * as vec3 from "gl-matrix/esm/vec3.js";
import type { Draw, Geometry } from "../frame";

/** A viewer is a sphere (x, y, z, radius) that holds every place from which a step looks. */
type Viewer = number[] | undefined;

/** Whether one side of a draw's triangles is hidden. It is not if the viewer may be inside. */
export function isCulled({ cull, box }: Draw, viewer: Viewer): boolean {
  if (!cull || !box || !viewer) return !!cull;
  return (
    Math.hypot(...box[0].map((low, axis) => Math.max(low - viewer[axis], viewer[axis] - box[1][axis], 0))) > viewer[3]
  );
}

/** The runs of indices to draw: all of them, less the clusters that wholly face away from the viewer. */
export function runsInView(draw: Draw, { clusters, count }: Geometry, viewer: Viewer): [first: number, end: number][] {
  if (!clusters || !draw.box || !viewer || !isCulled(draw, viewer)) return [[0, count]];
  const toLocal = mat4.invert([], draw.uniforms.u_world as number[]) as number[];
  const eye = vec3.transformMat4([0, 0, 0], viewer, toLocal);
  const radius = viewer[3] * Math.hypot(...toLocal.slice(0, 12));
  const runs: [number, number][] = [];
  let first = 0;
  for (const [faces, x, y, z, spread, height] of clusters) {
    const end = first + 3 * faces;
    // The most that the viewer can be above any of the cluster's planes.
    const above = vec3.length(eye) * Math.cos(Math.max(vec3.angle(eye, [x, y, z]) - spread, 0)) + radius - height;
    const last = runs.at(-1);
    if (above > 0 && last?.[1] === first) last[1] = end;
    else if (above > 0) runs.push([first, end]);
    first = end;
  }
  return runs;
}
