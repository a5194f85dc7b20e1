import { aligned, type Frame, type Geometry } from "../frame";
import { inflated } from "./decoding";

const JUMP = -32768;

/** A geometry's 32-bit indices, however they travelled. */
export function indicesOf({ arrays }: Frame, { indices, jumps, count }: Geometry): Uint32Array {
  if (!jumps) return new Uint32Array(aligned(arrays[indices]));
  const steps = new Int16Array(inflated.get(arrays[indices]) ?? aligned(arrays[indices]));
  const whole = new Uint32Array(count);
  for (let place = 0, index = 0, jumped = 0; place < count; place++) {
    index = steps[place] === JUMP ? arrays[jumps].getInt32(4 * jumped++, true) : index + steps[place];
    whole[place] = index;
  }
  return whole;
}

/** The indices to draw with. Faces that have a colour each cannot share vertices, so each corner gets its own. */
export function drawnIndices(frame: Frame, geometry: Geometry): Uint32Array {
  if (!geometry.faceColors) return indicesOf(frame, geometry);
  const corners = new Uint32Array(geometry.count);
  for (let corner = 0; corner < corners.length; corner++) corners[corner] = corner;
  return corners;
}

/** An attribute's values for those indices. */
export function drawnValues(frame: Frame, geometry: Geometry, name: string): ArrayBufferView {
  const { array, size, type, constant } = geometry.attributes[name];
  if (!geometry.faceColors || constant) return frame.arrays[array];
  const indices = name === "a_color" ? undefined : indicesOf(frame, geometry);
  const words = type === "FLOAT" ? size : 1;
  const [shared, own] = [new Int32Array(aligned(frame.arrays[array])), new Int32Array(words * geometry.count)];
  for (let corner = 0; corner < geometry.count; corner++) {
    const row = indices ? indices[corner] : (corner / 3) | 0;
    for (let word = 0; word < words; word++) own[words * corner + word] = shared[words * row + word];
  }
  return own;
}

/** Equal where `drawnValues` are. */
export function valuesKey({ attributes, faceColors, indices, jumps }: Geometry, name: string): string {
  return faceColors ? `${name} ${attributes[name].array} ${indices} ${jumps}` : attributes[name].array;
}
