import * as mat4 from "gl-matrix/esm/mat4.js";
import * as vec3 from "gl-matrix/esm/vec3.js";
import type { Draw, Geometry, Step, Uniforms } from "../frame";

type Run = [first: number, end: number];

/** What one step can see. */
export class Sight {
  /** A sphere (x, y, z, radius) that holds every place from which the step looks. */
  private viewer?: number[];
  private clipFromWorld?: number[];
  private sides: number[][];

  /**
   * `margin` widens the view by a share of itself, for shaders that shift it by part of a pixel.
   * `edited` shaders may move vertices or cut a solid open, so then nothing is taken to be hidden.
   */
  constructor(
    step: Step,
    values: Uniforms,
    private margin: number,
    private edited: boolean,
  ) {
    this.viewer = values[step.viewer ?? ""] as number[] | undefined;
    const matrices = step.clip?.map((name) => values[name] as number[]) ?? [];
    if (matrices.length) this.clipFromWorld = matrices.reduce((a, b) => mat4.multiply([], a, b) as number[]);
    this.sides = this.sidesFor(mat4.identity([]) as number[]);
  }

  /** Whether one side of a draw's triangles is hidden. It is not if the viewer may be inside. */
  culls({ cull, box }: Draw): boolean {
    const { viewer } = this;
    if (!cull || !box || !viewer) return !!cull;
    if (this.edited) return false;
    const gaps = box[0].map((low, axis) => Math.max(low - viewer[axis], viewer[axis] - box[1][axis], 0));
    return Math.hypot(...gaps) > viewer[3];
  }

  /** The runs of indices to draw: all of them, less what is wholly out of view or turned away. */
  runs(draw: Draw, { clusters, count }: Geometry): Run[] {
    if (this.edited || !draw.box) return [[0, count]];
    if (isOutside(this.sides, ...draw.box)) return [];
    if (!clusters || !this.viewer) return [[0, count]];
    const world = draw.uniforms.u_world as number[];
    const [sides, culled] = [this.sidesFor(world), this.culls(draw)];
    const toLocal = mat4.invert([], world) as number[];
    const eye = vec3.transformMat4([0, 0, 0], this.viewer, toLocal);
    const radius = this.viewer[3] * Math.hypot(...toLocal.slice(0, 12));
    const runs: Run[] = [];
    let end = 0;
    for (const [faces, low, high, axis, spread, height] of clusters) {
      const first = end;
      end += 3 * faces;
      // The most that the viewer can be above any of the cluster's planes.
      const above = vec3.length(eye) * Math.cos(Math.max(vec3.angle(eye, axis) - spread, 0)) + radius - height;
      if ((culled && above <= 0) || isOutside(sides, low, high)) continue;
      const last = runs.at(-1);
      if (last?.[1] === first) last[1] = end;
      else runs.push([first, end]);
    }
    return runs;
  }

  /** The planes w ± x and w ± y of clip space, for the points that `world` places. */
  private sidesFor(world: number[]): number[][] {
    if (!this.clipFromWorld) return [];
    const clip = mat4.multiply([], this.clipFromWorld, world);
    const side = (row: number, sign: number) =>
      [0, 4, 8, 12].map((column) => (1 + this.margin) * clip[column + 3] + sign * clip[column + row]);
    return [side(0, 1), side(0, -1), side(1, 1), side(1, -1)];
  }
}

function isOutside(planes: number[][], low: number[], high: number[]): boolean {
  const most = (plane: number[], axis: number) => Math.max(plane[axis] * low[axis], plane[axis] * high[axis]);
  return planes.some((plane) => most(plane, 0) + most(plane, 1) + most(plane, 2) + plane[3] < 0);
}
