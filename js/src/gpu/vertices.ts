import { aligned, type Frame, type Geometry } from "../frame";
import { inflated } from "./decoding";

const JUMP = -32768;

/** For each corner of each triangle: its row in each kind of array that was sent, and the GPU's vertex for it. */
export interface Corners {
  vertices: Uint32Array;
  normals: Uint32Array;
  drawn: Uint32Array;
  /** How many vertices the GPU has, if they are not those that were sent. */
  parted?: number;
}

/** Corners share a vertex on the GPU only if they also share a normal and a colour. */
export function cornersOf(frame: Frame, geometry: Geometry): Corners {
  const { attributes, sides, faceColors, count } = geometry;
  const vertices = indicesOf(frame, geometry);
  const rows = (name: string, bytes: number) => frame.arrays[attributes[name].array].byteLength / bytes;
  const normals = sides ? normalRows(vertices, frame.arrays[sides], rows("a_position", 12)) : vertices;
  if (!faceColors) return { vertices, normals, drawn: normals, parted: sides ? rows("a_normal", 6) : undefined };
  const drawn = new Uint32Array(count);
  for (let corner = 0; corner < count; corner++) drawn[corner] = corner;
  return { vertices, normals, drawn, parted: count };
}

/** An attribute's values for the GPU's vertices. */
export function drawnValues(frame: Frame, geometry: Geometry, name: string, corners: Corners): ArrayBufferView {
  const { array, size, type, constant } = geometry.attributes[name];
  const sent = type === "SHORT" ? unpacked(frame.arrays[array]) : frame.arrays[array];
  const { drawn, parted } = corners;
  const rows = name === "a_normal" ? corners.normals : corners.vertices;
  const perFace = name === "a_color" && geometry.faceColors;
  if (!parted || constant || rows === drawn) return sent;
  const words = type === "UNSIGNED_BYTE" ? 1 : size;
  const [shared, own] = [new Int32Array(aligned(sent)), new Int32Array(words * parted)];
  for (let corner = 0; corner < drawn.length; corner++) {
    const from = words * (perFace ? (corner / 3) | 0 : rows[corner]);
    const to = words * drawn[corner];
    for (let word = 0; word < words; word++) own[to + word] = shared[from + word];
  }
  return own;
}

/** Equal where `drawnValues` are. */
export function valuesKey({ attributes, faceColors, sides, indices, jumps }: Geometry, name: string): string {
  const { array, type } = attributes[name];
  return faceColors || sides ? [name, array, faceColors, sides, indices, jumps].join() : array + type;
}

/** As floats, since many GPUs lack triples of 16-bit numbers. */
function unpacked(array: DataView): DataView {
  const floats = new Float32Array(new Int16Array(aligned(array)));
  for (let place = 0; place < floats.length; place++) floats[place] /= 32767;
  return new DataView(floats.buffer);
}

/** Each vertex has as many normals, one after another, as its corners name. */
function normalRows(vertices: Uint32Array, sent: DataView, count: number): Uint32Array {
  const width = sent.byteLength / vertices.length;
  const rows = new Uint32Array(new (width === 1 ? Uint8Array : width === 2 ? Uint16Array : Uint32Array)(aligned(sent)));
  const firsts = new Uint32Array(count + 1);
  for (let corner = 0; corner < rows.length; corner++) {
    if (rows[corner] > firsts[vertices[corner] + 1]) firsts[vertices[corner] + 1] = rows[corner];
  }
  for (let vertex = 0; vertex < count; vertex++) firsts[vertex + 1] += firsts[vertex] + 1;
  for (let corner = 0; corner < rows.length; corner++) rows[corner] += firsts[vertices[corner]];
  return rows;
}

/** A geometry's 32-bit indices, however they travelled. */
function indicesOf({ arrays }: Frame, { indices, jumps, count }: Geometry): Uint32Array {
  if (!jumps) return new Uint32Array(aligned(arrays[indices]));
  const steps = new Int16Array(inflated.get(arrays[indices]) ?? aligned(arrays[indices]));
  const whole = new Uint32Array(count);
  for (let place = 0, index = 0, jumped = 0; place < count; place++) {
    index = steps[place] === JUMP ? arrays[jumps].getInt32(4 * jumped++, true) : index + steps[place];
    whole[place] = index;
  }
  return whole;
}
