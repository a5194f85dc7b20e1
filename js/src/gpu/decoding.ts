import { bytesOf, type Frame } from "../frame";

/** As the file has them, but with the bottom row first. */
const PIXELS: ImageBitmapOptions = {
  imageOrientation: "flipY",
  premultiplyAlpha: "none",
  colorSpaceConversion: "none",
};

/** The decoded image for each array that is a file. */
export const bitmaps = new WeakMap<DataView, ImageBitmap>();
/** The bytes of each array that is deflated. */
export const inflated = new WeakMap<DataView, ArrayBuffer>();

export class DecodeError extends Error {}

async function decodeImage(file: DataView): Promise<void> {
  try {
    bitmaps.set(file, await createImageBitmap(new Blob([bytesOf(file) as BlobPart]), PIXELS));
  } catch {
    throw new DecodeError("This browser cannot decode a texture's file.");
  }
}

/** Not through a Response, which ends the task: Jupyter's repaint would then get to the GPU ahead of the frame. */
async function inflate(stream: DataView, length: number): Promise<void> {
  const { readable, writable } = new DecompressionStream("deflate-raw");
  const [reader, writer, whole] = [readable.getReader(), writable.getWriter(), new Uint8Array(length)];
  void writer.write(stream as BufferSource);
  void writer.close();
  for (let filled = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    whole.set(next.value, filled);
    filled += next.value.length;
  }
  inflated.set(stream, whole.buffer);
}

/** Has the browser decode those of a frame's arrays that are packed and new. Returns nothing to wait for if none is. */
export function decodeArrays({ textures, geometries, arrays }: Frame): Promise<unknown> | undefined {
  const jobs = new Map<DataView, () => Promise<void>>();
  for (const { array = "", file } of Object.values(textures)) {
    if (file && !bitmaps.has(arrays[array])) jobs.set(arrays[array], () => decodeImage(arrays[array]));
  }
  for (const { indices, deflated, count } of Object.values(geometries)) {
    const stream = arrays[indices];
    if (deflated && !inflated.has(stream)) jobs.set(stream, () => inflate(stream, 2 * count));
  }
  return jobs.size ? Promise.all([...jobs.values()].map((job) => job())) : undefined;
}
