import * as mat4 from "gl-matrix/esm/mat4.js";
import type { Draw, Size, Step, Uniforms } from "../frame";
import type { Landing } from "./sieve";

/** The share of the terms of a sum that a few float32 products in a row can lose. */
const ROUNDING = 7 * 2 ** -24;

const product = (matrices: number[][]) => matrices.reduce((a, b) => mat4.multiply([], a, b) as number[]);

/** What one step can see. */
export class Sight {
  /** A sphere (x, y, z, radius) that holds every place from which the step looks. */
  private viewer?: number[];
  private shift: number[];
  private matrices: number[][];
  private widened: number;
  /** The planes w ± x and w ± y of clip space, moved out by a pixel for the shift. */
  private sides: number[][] = [];

  /** `edited` shaders may move vertices or cut a solid open, so then nothing is taken to be hidden. */
  constructor(
    step: Step,
    values: Uniforms,
    private size: Size,
    private edited: boolean,
  ) {
    this.viewer = values[step.viewer ?? ""] as number[] | undefined;
    this.shift = (values[step.shift ?? ""] ?? [0, 0]) as number[];
    this.matrices = edited ? [] : (step.clip ?? []).map((name) => values[name] as number[]);
    this.widened = 1 + 2 / Math.min(...size);
    if (!this.matrices.length) return;
    if (step.shear) {
      const [a, b] = step.shear.map((name) => values[name] as number[]);
      this.matrices.push(b.flatMap((rate, column) => [...a, 0].map((move, row) => +(row === column) - move * rate)));
    }
    const clip = product(this.matrices);
    const side = (row: number, sign: number) =>
      [0, 4, 8, 12].map((column) => this.widened * clip[column + 3] + sign * clip[column + row]);
    this.sides = [side(0, 1), side(0, -1), side(1, 1), side(1, -1)];
  }

  /** Whether one side of a draw's triangles is hidden. It is not if the viewer may be inside. */
  culls({ cull, box }: Draw): boolean {
    const { viewer } = this;
    if (!cull || !box || !viewer) return !!cull;
    if (this.edited) return false;
    const gaps = box[0].map((low, axis) => Math.max(low - viewer[axis], viewer[axis] - box[1][axis], 0));
    return Math.hypot(...gaps) > viewer[3];
  }

  /** Whether a draw is wholly out of view. */
  misses({ box }: Draw): boolean {
    if (!box) return false;
    const most = (plane: number[], axis: number) => Math.max(plane[axis] * box[0][axis], plane[axis] * box[1][axis]);
    return this.sides.some((plane) => most(plane, 0) + most(plane, 1) + most(plane, 2) + plane[3] < 0);
  }

  /** Where a draw's vertices go, if that is known without running its shader. */
  landing(draw: Draw, grid: number): Landing | undefined {
    if (!draw.box || !this.matrices.length) return undefined;
    const matrices = [...this.matrices, draw.uniforms.u_world as number[]];
    // A mesh's own coordinates are at most 1, so each row of this adds up to the most that a sum's terms can.
    const terms = product(matrices.map((matrix) => matrix.map(Math.abs)));
    const [x, y, w] = [0, 1, 3].map((row) => terms[row] + terms[row + 4] + terms[row + 8] + terms[row + 12]);
    const facing = this.culls(draw) ? (draw.cull === "BACK" ? 1 : -1) : 0;
    const { size, widened, shift } = this;
    return { clip: product(matrices), rounding: ROUNDING * (Math.max(x, y) + w), size, widened, shift, facing, grid };
  }
}
