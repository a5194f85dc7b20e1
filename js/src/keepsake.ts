import { sharedGpu } from "./gpu/context";
import type { Link } from "./link";

/** Milliseconds that a picture must stand before it is kept. */
const DELAY = 600;

/** Sends Python a PNG of the picture for the saved notebook, once it has stopped changing. */
export class Keepsake {
  private timer?: number;
  private unsent?: HTMLCanvasElement;

  constructor(private link: Link) {}

  /** A new picture is on this canvas. */
  painted(canvas: HTMLCanvasElement): void {
    this.unsent = canvas;
  }

  /** Call this whenever work ends, saying whether more will follow. */
  schedule(busy: boolean): void {
    clearTimeout(this.timer);
    if (!busy && this.unsent && this.link.frame.picture.mark) this.timer = setTimeout(() => this.send(), DELAY);
  }

  private async send(): Promise<void> {
    if (sharedGpu().gl.isContextLost()) return; // The picture still shows, but would be read as a blank.
    const copy = new OffscreenCanvas(...this.link.frame.picture.size);
    copy.getContext("2d")?.drawImage(this.unsent as HTMLCanvasElement, 0, 0, copy.width, copy.height);
    this.unsent = undefined;
    const png = await (await copy.convertToBlob()).arrayBuffer();
    if (png.byteLength < 8 << 20) this.link.send({ type: "picture" }, [png]); // A larger one would cut the link.
  }
}
