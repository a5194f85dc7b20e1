import { inflateSync } from "fflate";
import { aligned, bytesOf, type Frame, type Geometry } from "../frame";

const JUMP = -32768;

/** A geometry's 32-bit indices, however they travelled. */
export function indicesOf({ arrays }: Frame, { indices, jumps, count, deflated }: Geometry): Uint32Array {
  if (!jumps) return new Uint32Array(aligned(arrays[indices]));
  const [steps, whole] = [new Int16Array(count), new Uint32Array(count)];
  const [sent, out] = [bytesOf(arrays[indices]), new Uint8Array(steps.buffer)];
  if (deflated) inflateSync(sent, { out });
  else out.set(sent);
  for (let place = 0, index = 0, jumped = 0; place < count; place++) {
    index = steps[place] === JUMP ? arrays[jumps].getInt32(4 * jumped++, true) : index + steps[place];
    whole[place] = index;
  }
  return whole;
}
