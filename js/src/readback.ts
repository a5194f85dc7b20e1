import type { Pixels } from "./gpu/executor";
import type { Link, Request } from "./link";

/** Jupyter's server closes the websocket, silently, on a message over 10 MiB. */
const PIECE = 4 << 20;

/** Sends pixels to Python, without the channels that it does not want. */
export function reply(link: Link, { id, channels }: Request, { data, size }: Pixels): void {
  const length = size[0] * size[1] * channels;
  if (channels === 1) for (let index = 0; index < length; index++) data[index] = data[4 * index];
  const bytes = length * data.BYTES_PER_ELEMENT;
  const dtype = data instanceof Uint8Array ? "u1" : "<f4";
  for (let start = 0; start < bytes; start += PIECE) {
    const piece = data.buffer.slice(start, Math.min(start + PIECE, bytes)) as ArrayBuffer;
    link.send({ type: "pixels", id, size, dtype, start, bytes }, [piece]);
  }
}
