import type { AnyModel } from "@anywidget/types";
import { cameraUniforms } from "./camera";
import { Clock } from "./clock";
import type { Frame, Size, Uniforms } from "./frame";
import { type Gpu, STILL, sharedGpu } from "./gpu/context";
import { DecodeError, decodeArrays } from "./gpu/decoding";
import { Executor } from "./gpu/executor";
import type { Shot } from "./gpu/graph";
import type { Target } from "./gpu/resources";
import { type Risks, risksIn } from "./gpu/risks";
import { ShaderError } from "./gpu/shader";
import { complete, paced } from "./gpu/work";
import { Keepsake } from "./keepsake";
import { Link, type Request } from "./link";
import { reply } from "./readback";

/** Milliseconds off screen after which GPU memory is given back. */
const ABSENT = 2000;
/** Refinement first shows after this many samples, which is when it looks better than the quick frame. */
const FIRST_SAMPLES = 8;
/** Refinement draws each pass in this many bands, so that a change waits for one band and not for a whole pass. */
const BANDS = 4;

/** A place in the page that shows the picture. */
export interface Screen {
  /** CSS pixels across, or 0 while it has no layout. */
  width: number;
  visible: boolean;
  /** Returns its own canvas. */
  paint(picture: ImageBitmap, range?: number[]): HTMLCanvasElement;
  complain(problem: string): void;
}

/** Decides when one widget draws: a quick frame on each change, refinement when still, and nothing otherwise. */
export class Player {
  readonly link: Link;
  readonly screens = new Set<Screen>();
  private clock: Clock;
  private executor?: Executor;
  private queued = false;
  private keepsake: Keepsake;
  /** The signatures of the quick picture and, once it is on screen, of the refined one. */
  private shown?: { quick: string; refined?: string; screens: Screen[]; settled: boolean };
  private shownDraws?: Frame["draws"];
  /** Whether its textures have a file's size, which may be far larger than the screen's. */
  private exported = false;
  /** What it was drawing when the context was lost. After a second loss, Chromium bars the whole site from WebGL. */
  private fatal?: Risks;
  private lastReport = "";
  private timer?: number;
  private animation = 0;

  constructor(
    model: AnyModel<{ _frame: Frame }>,
    private signal: AbortSignal,
  ) {
    this.link = new Link(model, (request) => this.read(request));
    this.clock = new Clock(this.link);
    this.keepsake = new Keepsake(this.link);
    this.clock.follow();
    this.link.addEventListener("change", () => {
      this.clock.follow();
      this.refresh();
    });
    addEventListener("resize", () => this.refresh(), { signal }); // A zoom changes only the pixels' size.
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
      const [shot, view] = [this.shot(), this.link.view];
      const { texture, settled } = shot.frame.views[view];
      const [quick, { shown }] = [executor.signature(shot, texture), this];
      const same = shown?.quick === quick && [...this.screens].every((screen) => shown.screens.includes(screen));
      if (same && (!shown.refined || shown.refined === (settled && executor.signature(shot, settled)))) {
        shown.settled &&= !!shown.refined;
        return;
      }
      this.paint(executor, shot, view, texture);
      this.shown = { quick, screens: [...this.screens], settled: false };
      await gpu.finished(); // Holds the next frame back until this one is done.
      if (shot.frame.picture.provisional && shot.frame.draws !== this.shownDraws) this.link.send({ type: "shown" });
      this.shownDraws = shot.frame.draws;
    }).catch(() => {
      this.queued = false;
    });
  }

  /** Chooses what follows a job: the next frame of an animation, refinement, or giving memory back. */
  rest(): void {
    clearTimeout(this.timer);
    cancelAnimationFrame(this.animation);
    this.keepsake.schedule(this.queued);
    if (![...this.screens].some((screen) => screen.visible)) {
      this.timer = setTimeout(() => this.free(), this.screens.size ? ABSENT : STILL);
    } else if (this.clock.playing) {
      this.animation = requestAnimationFrame((now) => {
        this.clock.tick(now);
        this.refresh();
      });
    } else if (this.shown && !this.shown.settled && this.link.frame.views[this.link.view].settled) {
      this.timer = setTimeout(() => this.refine(), STILL);
    } else if (this.exported) {
      this.timer = setTimeout(() => this.free(), ABSENT);
    }
  }

  private refine(): void {
    void this.job(false, async (executor, gpu) => {
      const { shown } = this;
      const [shot, view] = [{ ...this.shot(), bands: BANDS }, this.link.view];
      const texture = shot.frame.views[view].settled;
      if (!texture || !shown || shown.settled || gpu.wanted) return;
      shown.settled = true; // Also if it fails, so that it is not tried for ever.
      const total = Math.max(...Object.values(shot.frame.passes).map((pass) => pass.repeat ?? 1));
      for (let samples = FIRST_SAMPLES; samples < 2 * total; samples *= 2) {
        const target = await paced(gpu, executor.draw(shot, texture, samples), true);
        if (!target) {
          shown.settled = false;
          return;
        }
        this.paint(executor, shot, view, texture, samples);
        shown.refined = executor.signature(shot, texture);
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
    const work = async (executor: Executor, gpu: Gpu) => {
      const target = (await paced(gpu, executor.draw(shot, texture), false)) as Target;
      const pixels = executor.read(target, shot.frame.textures[texture].format !== "RGBA8");
      if (texture === settled && this.shown?.quick === executor.signature(shot, quick)) {
        this.paint(executor, shot, view, texture);
        Object.assign(this.shown, { refined: executor.signature(shot, texture), settled: true });
      }
      executor.freeScratch();
      this.exported ||= !!request.size;
      return pixels;
    };
    this.job(true, work, () => shot.frame)
      .then(
        (pixels) => reply(this.link, request, pixels),
        (error: Error) => this.link.send({ type: "failed", id, reason: error.message }),
      )
      .finally(() => this.refresh()); // The picture, and any complaint under it, must be of the present frame.
  }

  /** Runs GPU work in its turn. Whatever goes wrong is shown, and the last picture stays. */
  private async job<T>(
    urgent: boolean,
    work: (executor: Executor, gpu: Gpu) => Promise<T>,
    frame = () => this.link.frame,
  ): Promise<T> {
    clearTimeout(this.timer);
    this.keepsake.schedule(true);
    let failure: Error | undefined;
    try {
      const gpu = sharedGpu(this.size());
      return await gpu.run(async () => {
        // In a loop, because another frame may arrive meanwhile.
        for (let decoding = decodeArrays(frame()); decoding; decoding = decodeArrays(frame())) await decoding;
        const executor = this.ready(gpu); // Also while the context is lost, so that its return is heard.
        return this.unlessFatal(gpu, frame(), () => work(executor, gpu));
      }, urgent);
    } catch (error) {
      failure = error as Error;
      if (error instanceof DecodeError) this.link.send({ type: "undecoded" });
      throw error;
    } finally {
      this.report(failure ?? this.executor?.programs.error);
      this.rest();
    }
  }

  /** Does the work, but not on what has brought the GPU down before. */
  private async unlessFatal<T>({ gl }: Gpu, frame: Frame, work: () => Promise<T>): Promise<T> {
    if (this.fatal && this.fatal.key === risksIn(frame)?.key) throw new Error(this.fatal.complaint);
    if (gl.isContextLost()) throw new Error("The browser lost its WebGL context. Waiting for it to come back.");
    return work().finally(() => {
      if (!gl.isContextLost()) return;
      this.fatal = risksIn(frame);
      throw new Error(this.fatal?.complaint ?? "The browser lost its WebGL context.");
    });
  }

  private ready(gpu: Gpu): Executor {
    if (!this.executor) {
      const restart = () => {
        [this.executor, this.shown] = [new Executor(gpu), undefined];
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
      .map(([name, { error }]) => `WebGL gave ${error} in the pass "${name}". Check your outputs.`);
    for (const screen of this.screens) screen.complain(problem?.message ?? faults[0] ?? "");
    const report = { type: "report", passes, shader: problem instanceof ShaderError ? problem.detail : null };
    const text = JSON.stringify(report);
    if (text !== this.lastReport) this.link.send(report);
    this.lastReport = text;
  }

  private paint(executor: Executor, shot: Shot, view: string, texture: string, samples?: number): void {
    let range = shot.frame.legends[view]?.scale?.range;
    if (typeof range === "string") range = [...executor.read(complete(executor.draw(shot, range)), true).data];
    for (const screen of this.screens) {
      const picture = executor.show(shot, texture, samples);
      if (!sharedGpu().gl.isContextLost()) this.keepsake.painted(screen.paint(picture, range));
    }
  }

  private free(): void {
    clearTimeout(this.timer);
    this.exported = false;
    const { executor } = this;
    if (executor) void sharedGpu().run(() => executor.free(), false);
  }

  private size(): Size {
    const [width, height] = this.link.frame.picture.size;
    const widest = Math.max(0, ...[...this.screens].map((screen) => screen.width)) || width;
    const across = Math.max(1, Math.round(widest * devicePixelRatio));
    return [across, Math.max(1, Math.round((across * height) / width))];
  }

  /** As it is on screen, or at the size that Python asks for. */
  private shot(asked?: Size, extra: Uniforms = {}): Shot {
    const { frame, camera } = this.link;
    const [size, shape] = [asked ?? this.size(), asked ?? frame.picture.size];
    const uniforms = {
      ...cameraUniforms(camera, shape),
      u_resolution: size,
      u_frame: this.clock.frame,
      u_divider: this.link.divider ?? 0,
      ...extra,
    };
    return { frame, size, uniforms };
  }
}
