import type { Constant, Size } from "../frame";

/** Milliseconds without input or change after which idle work starts. */
export const STILL = 250;

/** The page's one WebGL context. Browsers evict old contexts, which would blank a notebook's first figures. */
export class Gpu {
  /** Linked programs by their text, least recently used first. */
  readonly programs = new Map<string, WebGLProgram>();
  /** Whether the processor stands in for a graphics card, as on most servers and virtual machines. */
  software = false;
  /** The part of a pixel that it rounds vertices to. 0 unless that is known: drivers may report a coarser one. */
  grid = 0;
  largestTexture = 0;
  blends32Bits = false;
  /** Urgent jobs in the queue. */
  private waiting = 0;
  private lastInput = -Infinity;
  private interrupt?: () => void;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly canvas: OffscreenCanvas,
    readonly gl: WebGL2RenderingContext,
  ) {
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // Without this the browser never restores it.
      this.programs.clear();
    });
    canvas.addEventListener("webglcontextrestored", () => this.setUp());
    this.setUp();
    // A slider's change takes a while to come back from the kernel. Idle work stops now, not then.
    const notice = (event: Event) => {
      if ((event as PointerEvent).buttons !== 0) this.lastInput = performance.now();
    };
    for (const type of ["keydown", "pointerdown", "pointermove"]) addEventListener(type, notice, true);
  }

  /** Whether idle work should give way. */
  get wanted(): boolean {
    return this.waiting > 0 || performance.now() - this.lastInput < STILL;
  }

  /** Again after a loss, since the browser may then do without the graphics card. */
  private setUp(): void {
    const { gl } = this;
    if (!gl.getExtension("EXT_color_buffer_float")) {
      throw new Error("This browser's WebGL2 cannot draw into float textures (EXT_color_buffer_float).");
    }
    const renderer = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
    const name = gl.getParameter(renderer);
    this.software = /SwiftShader|llvmpipe|Basic Render/.test(name);
    this.grid = /Vulkan.*SwiftShader/.test(name) ? 2 ** -gl.getParameter(gl.SUBPIXEL_BITS) : 0;
    this.blends32Bits = !!gl.getExtension("EXT_float_blend");
    this.largestTexture = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  }

  /** Runs jobs one at a time, so that each can keep GL state across its awaits. */
  run<T>(job: () => Promise<T> | T, urgent = true): Promise<T> {
    this.waiting += Number(urgent);
    if (urgent) this.interrupt?.();
    const result = this.queue.then(() => {
      this.waiting -= Number(urgent);
      return job();
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** Has the GPU begin on what it has been given. Without a fence, Chromium puts a flush off until the pass ends. */
  start(): void {
    const { gl } = this;
    gl.deleteSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl.flush();
  }

  /** Waits for the GPU without blocking the page. Idle work stops waiting as soon as an urgent job arrives. */
  async finished(idle = false): Promise<void> {
    const { gl } = this;
    if (document.hidden) return; // A hidden tab's timers tick once a second.
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!fence) return;
    gl.flush();
    do {
      await new Promise<void>((resolve) => {
        setTimeout(resolve);
        this.interrupt = idle ? resolve : undefined;
      });
    } while (!(idle && this.waiting) && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED);
    gl.deleteSync(fence);
  }
}

/** Named by its code, because a saved notebook may bring another version of this module to the same page. */
const SHARED = Symbol.for(String(Gpu));

/** Each widget loads its own copy of this module, so the context hangs on the window. A first `size` saves a resize. */
export function sharedGpu(size: Size = [1, 1]): Gpu {
  const page = window as { [SHARED]?: Gpu };
  if (!page[SHARED]) {
    const canvas = new OffscreenCanvas(...size);
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
    if (!gl) throw new Error("This picture needs WebGL2, which this browser lacks or has switched off.");
    page[SHARED] = new Gpu(canvas, gl);
  }
  return page[SHARED];
}

export function constant(gl: WebGL2RenderingContext, name: Constant): number {
  return gl[name] as number;
}

export function toggle(gl: WebGL2RenderingContext, capability: number, on: boolean): void {
  if (on) gl.enable(capability);
  else gl.disable(capability);
}

/** The name of a framebuffer status or of an error. */
export function nameOf(gl: WebGL2RenderingContext, value: number): string {
  if (value === gl.NO_ERROR) return "NO_ERROR"; // Several constants are 0.
  const names = Object.keys(WebGL2RenderingContext) as Constant[];
  return names.find((name) => gl[name] === value) ?? String(value);
}
