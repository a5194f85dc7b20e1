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
