import type { AnyModel } from "@anywidget/types";
import { cameraUniforms } from "./camera";
import { Clock } from "./clock";
import type { Frame, Size, Uniforms } from "./frame";
import { type Gpu, sharedGpu } from "./gpu/context";
import { Executor } from "./gpu/executor";
import type { Shot } from "./gpu/graph";
import type { Target } from "./gpu/resources";
import { ShaderError } from "./gpu/shader";
import { Link, type Request } from "./link";
import { reply } from "./readback";

/** Milliseconds of stillness before refinement starts, and off screen before GPU memory is given back. */
const STILL = 250;
const ABSENT = 2000;
/** Refinement first shows after this many samples, which is when it looks better than the quick frame. */
const FIRST_SAMPLES = 8;

/** A place in the page that shows the picture. */
export interface Screen {
  /** Device pixels across, or 0 while it has no layout. */
  width: number;
  visible: boolean;
  paint(picture: HTMLCanvasElement, range?: number[]): void;
  complain(problem: string): void;
}

/** Decides when one widget draws: a quick frame on each change, refinement when still, and nothing otherwise. */
export class Player {
  readonly link: Link;
  readonly screens = new Set<Screen>();
  private clock: Clock;
  private executor?: Executor;
  private queued = false;
  private shown?: { target: Target; holds?: string; screens: Screen[]; settled: boolean };
  private shownGeometries?: Frame["geometries"];
  private lastReport = "";
  private timer?: number;
  private animation = 0;

  constructor(
    model: AnyModel<{ _frame: Frame }>,
    private signal: AbortSignal,
  ) {
    this.link = new Link(model, (request) => this.read(request));
    this.clock = new Clock(this.link);
    this.clock.follow();
    this.link.addEventListener("change", () => {
      this.clock.follow();
      this.refresh();
    });
    signal.addEventListener("abort", () => {
      this.screens.clear();
      this.free();
    });
  }

  /** Queues a quick frame. Changes that arrive meanwhile share it, so no backlog can form. */
  refresh(): void {
    if (this.queued) return;
    if (!this.screens.size) {
      this.rest();
      return;
    }
    this.queued = true;
    void this.job(true, async (executor, gpu) => {
      this.queued = false;
      const shot = this.shot();
      const { view } = this.link;
      const target = complete(executor.draw(shot, shot.frame.views[view].texture));
      const { shown } = this;
      const same = shown?.target === target && shown.holds === target.holds;
      if (same && [...this.screens].every((screen) => shown.screens.includes(screen))) return;
      await gpu.finished();
      this.paint(executor, shot, view, target);
      this.shown = { target, holds: target.holds, screens: [...this.screens], settled: false };
      if (shot.frame.geometries !== this.shownGeometries) this.link.send({ type: "shown" });
      this.shownGeometries = shot.frame.geometries;
    }).catch(() => {
      this.queued = false;
    });
  }

  /** Chooses what follows a job: the next frame of an animation, refinement, or giving memory back. */
  rest(): void {
    clearTimeout(this.timer);
    cancelAnimationFrame(this.animation);
    if (![...this.screens].some((screen) => screen.visible)) {
      this.timer = setTimeout(() => this.free(), this.screens.size ? ABSENT : STILL);
    } else if (this.clock.playing) {
      this.animation = requestAnimationFrame((now) => {
        this.clock.tick(now);
        this.refresh();
      });
    } else if (this.shown && !this.shown.settled && this.link.frame.views[this.link.view].settled) {
      this.timer = setTimeout(() => this.refine(), STILL);
    }
  }

  private refine(): void {
    void this.job(false, async (executor, gpu) => {
      const { shown } = this;
      const [shot, view] = [this.shot(), this.link.view];
      const texture = shot.frame.views[view].settled;
      if (!texture || !shown || gpu.waiting) return;
      shown.settled = true; // Also if it fails, so that it is not tried for ever.
      const total = Math.max(...Object.values(shot.frame.passes).map((pass) => pass.repeat ?? 1));
      for (let samples = FIRST_SAMPLES; samples < 2 * total; samples *= 2) {
        const target = await paced(gpu, executor.draw(shot, texture, samples), () => gpu.waiting > 0);
        if (!target) {
          shown.settled = false;
          return;
        }
        this.paint(executor, shot, view, target);
      }
      executor.freeScratch();
    }).catch(() => {});
  }

  private read(request: Request): void {
    const { id } = request;
    this.link.send({ type: "heard", id });
    this.link.flush();
    const [shot, view] = [this.shot(request.size ?? this.link.frame.picture.size, request.uniforms), this.link.view];
    const { settled, texture: quick } = shot.frame.views[view];
    const texture = request.texture ?? settled ?? quick;
    this.job(true, async (executor, gpu) => {
      const target = (await paced(gpu, executor.draw(shot, texture), () => false)) as Target;
      const pixels = executor.read(target, shot.frame.textures[texture].format !== "RGBA8");
      if (gpu.gl.isContextLost()) throw new Error("The browser lost its WebGL context.");
      if (!request.texture && `${shot.size}` === `${this.size()}`) this.paint(executor, shot, view, target);
      executor.freeScratch();
      return pixels;
    }).then(
      (pixels) => reply(this.link, request, pixels),
      (error: Error) => this.link.send({ type: "failed", id, reason: error.message }),
    );
  }

  /** Runs GPU work in its turn. Whatever goes wrong is shown, and the last picture stays. */
  private async job<T>(urgent: boolean, work: (executor: Executor, gpu: Gpu) => Promise<T>): Promise<T> {
    clearTimeout(this.timer);
    let failure: Error | undefined;
    try {
      const gpu = sharedGpu();
      return await gpu.run(() => {
        if (gpu.gl.isContextLost()) throw new Error("The browser lost its WebGL context. Waiting for it to come back.");
        return work(this.ready(gpu), gpu);
      }, urgent);
    } catch (error) {
      failure = error as Error;
      throw error;
    } finally {
      this.report(failure ?? this.executor?.programs.error);
      this.rest();
    }
  }

  private ready(gpu: Gpu): Executor {
    if (!this.executor) {
      const restart = () => {
        this.executor = new Executor(gpu);
        this.refresh();
      };
      gpu.canvas.addEventListener("webglcontextrestored", restart, { signal: this.signal });
      this.executor = new Executor(gpu);
    }
    return this.executor;
  }

  private report(problem?: Error): void {
    const passes = this.executor?.reports ?? {};
    const faults = Object.entries(passes)
      .filter(([name, { error }]) => error !== "NO_ERROR" && !this.link.frame.passes[name]?.report)
      .map(
        ([name, { error }]) =>
          `WebGL gave ${error} in the pass "${name}". Check your outputs and your uniforms' sizes.`,
      );
    for (const screen of this.screens) screen.complain(problem?.message ?? faults[0] ?? "");
    const report = { type: "report", passes, shader: problem instanceof ShaderError ? problem.detail : null };
    const text = JSON.stringify(report);
    if (text !== this.lastReport) this.link.send(report);
    this.lastReport = text;
  }

  private paint(executor: Executor, shot: Shot, view: string, target: Target): void {
    let range = shot.frame.legends[view]?.scale?.range;
    if (typeof range === "string") range = [...executor.read(complete(executor.draw(shot, range)), true).data];
    const picture = executor.show(target);
    if (sharedGpu().gl.isContextLost()) return;
    for (const screen of this.screens) screen.paint(picture, range);
  }

  private free(): void {
    clearTimeout(this.timer);
    const { executor } = this;
    if (executor) void sharedGpu().run(() => executor.free(), false);
  }

  private size(): Size {
    const [width, height] = this.link.frame.picture.size;
    const across = Math.max(0, ...[...this.screens].map((screen) => screen.width)) || width;
    return [across, Math.max(1, Math.round((across * height) / width))];
  }

  private shot(size = this.size(), extra: Uniforms = {}): Shot {
    const { frame, camera } = this.link;
    const uniforms = {
      ...cameraUniforms(camera, frame.picture.size),
      u_resolution: size,
      u_frame: this.clock.frame,
      u_divider: this.link.divider ?? 0,
      ...extra,
    };
    return { frame, size, uniforms };
  }
}

function complete<T>(work: Generator<void, T>): T {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** Feeds the GPU in batches of about 15 ms, so that the page stays responsive and `stop` takes effect at once. */
async function paced<T>(gpu: Gpu, work: Generator<void, T | undefined>, stop: () => boolean): Promise<T | undefined> {
  for (let batch = 1; !stop(); ) {
    const start = performance.now();
    for (let slice = 0; slice < batch; slice++) {
      const { done, value } = work.next();
      if (!done) continue;
      await gpu.finished();
      return stop() ? undefined : value;
    }
    await gpu.finished();
    batch = performance.now() - start < 15 ? batch + 1 : Math.ceil(batch / 2);
  }
  work.return(undefined);
  return undefined;
}
