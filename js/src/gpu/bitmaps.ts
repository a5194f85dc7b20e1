import { bytesOf, type Frame } from "../frame";

/** As the file has them, but with the bottom row first. */
const PIXELS: ImageBitmapOptions = {
  imageOrientation: "flipY",
  premultiplyAlpha: "none",
  colorSpaceConversion: "none",
};

/** The decoded image for each array that is a file. */
export const bitmaps = new WeakMap<DataView, ImageBitmap>();

export class DecodeError extends Error {}

/** Decodes those of a frame's image files that are new. Returns nothing to wait for if none is. */
export function decodeFiles({ textures, arrays }: Frame): Promise<unknown> | undefined {
  const files = Object.values(textures).flatMap(({ array, file }) => (file && array ? arrays[array] : []));
  const decodings = [...new Set(files)]
    .filter((file) => !bitmaps.has(file))
    .map(async (file) => bitmaps.set(file, await createImageBitmap(new Blob([bytesOf(file) as BlobPart]), PIXELS)));
  if (!decodings.length) return undefined;
  return Promise.all(decodings).catch(() => {
    throw new DecodeError("This browser cannot decode a texture's file.");
  });
}
