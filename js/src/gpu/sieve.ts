import type { Size } from "../frame";

/** Places on the target are whole numbers, this many to a pixel. The pixels' centres are at its multiples. */
const PIXEL = 256;
/** How far from ours a GPU's vertex may lie: by its grid, which is 1/16 at worst; by float32; and by our rounding. */
const SLACK = PIXEL / 32 + PIXEL / 64 + 1;
/** Marks a vertex with no sure place, off the target or very near the eye. Lower bits name the sides that it is past. */
const UNSURE = 16;
/** Marks a vertex whose place is known only to within the slack. The others are just where the GPU puts them. */
const LOOSE = 32;

/** How a mesh lands on a target. */
export interface Landing {
  /** From the mesh's coordinates to clip space. */
  clip: number[];
  /** The most by which float32 can put x / w or y / w wrong, where w is 1. */
  rounding: number;
  size: Size;
  /** What x and y must pass, over w, to be off the target however it is shifted. */
  widened: number;
  /** The part of a pixel by which the shader shifts everything. */
  shift: number[];
  /** 1 if only counter-clockwise triangles are drawn, -1 if only clockwise ones, and 0 for both. */
  facing: number;
  /** The part of a pixel to whose nearest multiple the GPU rounds vertices, or 0 if that is not known. */
  grid: number;
}

/**
 * Leaves out the triangles that cannot colour a pixel: those out of view, turned away, or between pixels' centres.
 * In a large mesh that is most of them, and a software GPU takes ten times as long to find it out.
 * Whatever is in doubt is kept, so the picture is the same to the last bit.
 */
export class Sieve {
  private places: Int32Array;
  private marks: Uint8Array;

  constructor(
    private positions: Float32Array,
    private indices: Uint32Array,
    /** What is copied for each of those indices. */
    private drawn: Uint32Array,
  ) {
    this.marks = new Uint8Array(positions.length / 3);
    this.places = new Int32Array(2 * this.marks.length);
  }

  /** Places the vertices. Returns a function that copies what matters of a run of indices, and gives its length. */
  land(landing: Landing): (first: number, end: number, kept: Uint32Array) => number {
    const { positions, indices, drawn, places, marks } = this;
    place(positions, landing, places, marks);
    return (first, end, kept) =>
      sift(indices.subarray(first, end), drawn.subarray(first, end), places, marks, landing.facing, kept);
  }
}

// The loops below run millions of times a frame, so they make no arrays and keep to 32-bit integers where they can.
const { abs, imul, max, min } = Math;

function place(positions: Float32Array, landing: Landing, places: Int32Array, marks: Uint8Array): void {
  const { clip, rounding, size, widened, shift, grid } = landing;
  const [xa, ya, za, wa, xb, yb, zb, wb, xc, yc, zc, wc, x1, y1, z1, w1] = clip;
  const [across, up] = size.map((pixels) => (PIXEL * pixels) / 2);
  const [middleX, middleY] = size.map((pixels, axis) => PIXEL * (pixels / 2 + shift[axis] - 0.5));
  // In places: float32's error where w is 1, and in a place itself.
  const [error, lastBits] = [rounding * max(across, up), 2 ** -20 * max(across, up)];
  const nearest = (64 * error) / PIXEL;
  const step = (PIXEL * grid) | 0;
  const [half, room] = [step / 2, step / 2 - lastBits];
  for (let vertex = 0; vertex < marks.length; vertex++) {
    const a = positions[3 * vertex];
    const b = positions[3 * vertex + 1];
    const c = positions[3 * vertex + 2];
    const x = xa * a + xb * b + xc * c + x1;
    const y = ya * a + yb * b + yc * c + y1;
    const z = za * a + zb * b + zc * c + z1;
    const w = wa * a + wb * b + wc * c + w1;
    const edge = widened * w + rounding;
    if (abs(x) > edge || abs(y) > edge || w < nearest) {
      marks[vertex] = UNSURE | +(x > edge) | (+(x < -edge) << 1) | (+(y > edge) << 2) | (+(y < -edge) << 3);
      continue;
    }
    const scale = 1 / w;
    const right = x * scale * across + middleX;
    const high = y * scale * up + middleY;
    const gridRight = (right + half) & -step;
    const gridHigh = (high + half) & -step;
    // It must be clear which way the GPU rounds it, and that the GPU does not clip there, which makes other vertices.
    const clear = room - error * scale;
    const inside = widened * abs(x) < w && widened * abs(y) < w && 1.001 * abs(z) < w;
    const exact = inside && abs(right - gridRight) < clear && abs(high - gridHigh) < clear;
    marks[vertex] = exact ? 0 : LOOSE;
    places[2 * vertex] = exact ? gridRight : right;
    places[2 * vertex + 1] = exact ? gridHigh : high;
  }
}

function sift(
  indices: Uint32Array,
  drawn: Uint32Array,
  places: Int32Array,
  marks: Uint8Array,
  facing: number,
  kept: Uint32Array,
): number {
  let count = 0;
  for (let first = 0; first < indices.length; first += 3) {
    const a = indices[first];
    const b = indices[first + 1];
    const c = indices[first + 2];
    const any = marks[a] | marks[b] | marks[c];
    if (any & UNSURE) {
      if (marks[a] & marks[b] & marks[c] & (UNSURE - 1)) continue;
    } else if (isUnseen(places, 2 * a, 2 * b, 2 * c, facing, any && SLACK)) continue;
    kept[count++] = drawn[first];
    kept[count++] = drawn[first + 1];
    kept[count++] = drawn[first + 2];
  }
  return count;
}

function isUnseen(places: Int32Array, a: number, b: number, c: number, facing: number, slack: number): boolean {
  const ax = places[a];
  const ay = places[a + 1];
  const bx = places[b];
  const by = places[b + 1];
  const cx = places[c];
  const cy = places[c + 1];
  const left = min(ax, bx, cx) - slack;
  const right = max(ax, bx, cx) + slack;
  const bottom = min(ay, by, cy) - slack;
  const top = max(ay, by, cy) + slack;
  const extent = right - left + top - bottom;
  if (extent > 128 * PIXEL) return false; // Its area would overflow.
  const area = imul(bx - ax, cy - ay) - imul(by - ay, cx - ax);
  if (imul(facing, area) < -2 * slack * extent) return true; // Even the GPU's rounding cannot turn it over.
  if (extent > 4 * PIXEL) return false;
  const turn = (area >> 31) | 1;
  for (let y = (bottom + PIXEL - 1) & -PIXEL; y <= top; y += PIXEL) {
    for (let x = (left + PIXEL - 1) & -PIXEL; x <= right; x += PIXEL) {
      const inside =
        within(turn, slack, ax - x, ay - y, bx - ax, by - ay) |
        within(turn, slack, bx - x, by - y, cx - bx, cy - by) |
        within(turn, slack, cx - x, cy - y, ax - cx, ay - cy);
      if (inside >= 0) return false;
    }
  }
  return true;
}

/** Negative if the origin is surely outside the edge that runs (dx, dy) from (x, y). */
function within(turn: number, slack: number, x: number, y: number, dx: number, dy: number): number {
  return imul(turn, imul(x, dy) - imul(y, dx)) + slack * (abs(dx) + abs(dy));
}
