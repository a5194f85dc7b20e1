import { type Frame, isEdited, type Size, type Step, type Uniforms } from "../frame";
import { constant, type Gpu, toggle } from "./context";
import { Sight } from "./culling";
import type { Resources } from "./resources";
import type { Work } from "./work";

/** Work comes in slices of about this many indices, so that input can interrupt a large mesh. */
const SLICE = 75_000;
/** What a draw costs apart from its triangles, in indices; and what sifting one index costs. */
const DRAW = 500;
const SIFTING = 0.1;
/** A mesh with fewer indices is drawn sooner than it is sifted. */
const WORTH_SIFTING = 6000;
/** The last float32 that passes against an empty pixel. A depth of 1 would need another test, and another compile. */
const LAST_DEPTH = 1 - 2 ** -24;

const kept = new Uint32Array(SLICE);

/** About how many slices of work a step's meshes are. */
export function slicesIn(frame: Frame, { list }: Step): number {
  const draws = list ? frame.lists[list] : [];
  return draws.reduce((sum, name) => sum + DRAW + frame.geometries[frame.draws[name].geometry].count, 0) / SLICE;
}

/** Draws a step's list with the program in use. `set` gives that program one draw's own uniforms. */
export function* drawList(
  gpu: Gpu,
  resources: Resources,
  frame: Frame,
  step: Step,
  values: Uniforms,
  size: Size,
  set: (uniforms: Uniforms) => void,
): Work {
  const { gl } = gpu;
  const sight = new Sight(step, values, size, isEdited(frame));
  let [queued, behind] = [0, false];
  gl.polygonOffset(1, 4);
  gl.vertexAttrib4f(frame.locations.a_color, 1, 1, 1, 1); // For meshes without colours.
  gl.depthRange(0, 1);
  for (const name of frame.lists[step.list as string]) {
    const draw = frame.draws[name];
    if (sight.misses(draw)) continue;
    set(draw.uniforms);
    toggle(gl, gl.POLYGON_OFFSET_FILL, draw.behind === "ties");
    if (behind !== (draw.behind === "all")) {
      behind = !behind;
      gl.depthRange(behind ? LAST_DEPTH : 0, behind ? LAST_DEPTH : 1);
    }
    toggle(gl, gl.CULL_FACE, sight.culls(draw));
    if (draw.cull) gl.cullFace(constant(gl, draw.cull));

    const geometry = frame.geometries[draw.geometry];
    const landing = geometry.count > WORTH_SIFTING && gpu.software && sight.landing(draw, gpu.grid);
    const sift = landing && resources.sieve(frame, geometry).land(landing);
    gl.bindVertexArray(resources.vertexArray(frame, geometry));
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, sift ? resources.stream() : resources.indices(frame, geometry));
    for (let first = 0; first < geometry.count; first += SLICE) {
      const end = Math.min(first + SLICE, geometry.count);
      const count = sift ? sift(first, end, kept) : end - first;
      if (count) {
        if (sift) gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, kept, gl.STREAM_DRAW, 0, count);
        gl.drawElements(constant(gl, geometry.mode), count, gl.UNSIGNED_INT, sift ? 0 : 4 * first);
      }
      queued += DRAW + count + (sift ? SIFTING * (end - first) : 0);
      if (queued < SLICE) continue;
      queued = 0;
      if (sift) gpu.start(); // So that another core draws these while this one sifts the next.
      yield;
    }
  }
}
