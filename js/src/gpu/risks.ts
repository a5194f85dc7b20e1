import type { Frame, Size, Texture } from "../frame";

/** What in a frame could bring a GPU down: a user's shader may never end, and a texture may not fit. */
export interface Risks {
  /** Changes whenever they do. */
  key: string;
  complaint: string;
}

/** Whether a texture of this size may be more than a GPU has memory for. */
export function isLarge([width, height]: Size): boolean {
  return width * height > 4096 ** 2;
}

/** A texture as its user knows it. */
export function label({ array, size: fixed }: Texture, size: Size): string {
  return `${array ? "a mesh's texture" : fixed ? "a shadow map" : "a picture"} of ${size.join(" x ")}`;
}

export function risksIn({ edits, sources, textures, uniforms }: Frame): Risks | undefined {
  const edited = Object.entries(edits).filter(([name]) => name in sources);
  const large = Object.values(textures).flatMap((one) => (one.size && isLarge(one.size) ? label(one, one.size) : []));
  const causes = [
    ...edited.map(([name]) => `your "${name}" may never end`),
    ...[...new Set(large)].map((texture) => `${texture} may not fit in memory`),
  ];
  if (!causes.length) return undefined;
  return {
    key: JSON.stringify([edited, edited.length && uniforms.user, large]),
    complaint: `The GPU gave up on this picture: ${causes.join(", or ")}. Change that to try again.`,
  };
}
