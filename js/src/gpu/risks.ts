import type { Frame } from "../frame";

/** A texture of more texels than this may be more than a GPU has memory for. */
export const LARGE_TEXTURE = 4096 ** 2;

/** What in a frame could bring a GPU down: a user's shader may never end, and a texture may not fit. */
export interface Risks {
  /** Changes whenever they do. */
  key: string;
  complaint: string;
}

export function risksIn({ edits, textures }: Frame): Risks | undefined {
  const causes = Object.keys(edits).map((name) => `your "${name}" may never end`);
  const large = Object.entries(textures).find(([, { size }]) => size && size[0] * size[1] > LARGE_TEXTURE);
  if (large) causes.push(`the texture "${large[0]}" (${large[1].size?.join(" x ")}) may not fit in memory`);
  if (!causes.length) return undefined;
  return {
    key: JSON.stringify([edits, causes]),
    complaint: `The GPU gave up on this picture: ${causes.join(", or ")}. Change that to try again.`,
  };
}
