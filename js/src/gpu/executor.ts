import { isEdited, type Pass, type Size, type Step, type Table, type Uniforms } from "../frame";
import { constant, type Gpu, nameOf, toggle } from "./context";
import { drawList, slicesIn } from "./draws";
import { Graph, type Shot } from "./graph";
import { Programs } from "./programs";
import { Resources, type Target } from "./resources";
import { setNumbers } from "./uniforms";
import { complete, type Work } from "./work";

export interface Pixels {
  data: Uint8Array | Float32Array;
  size: Size;
}

/** Each band draws the meshes again, so heavy steps get fewer. A mean stays whole: cut short, it would be lost. */
function bands({ frame, bands = 1 }: Shot, pass: Pass, step: Step): number {
  if (bands === 1 || pass.repeat) return 1;
  return Math.max(1, Math.min(bands, Math.floor(1 / slicesIn(frame, step))));
}

/** Draws one widget's textures on demand, running only the passes whose inputs have changed. */
export class Executor {
  readonly programs: Programs;
  /** The framebuffer status and GL error of each pass that was checked. */
  reports: Table<{ status: string; error: string }> = {};
  private gl: WebGL2RenderingContext;
  private resources: Resources;
  private latest?: Graph;

  constructor(private gpu: Gpu) {
    this.gl = gpu.gl;
    this.programs = new Programs(gpu);
    this.resources = new Resources(gpu);
  }

  /** Brings a texture up to date, and returns the target that holds it. */
  *draw(shot: Shot, texture: string, mostSamples = Infinity): Work<Target> {
    const graph = this.graph(shot, mostSamples);
    const pass = graph.writer(texture) as Pass;
    yield* this.update(graph, pass, 0);
    return this.resources.target(shot.frame, pass, shot.size);
  }

  /** A text that changes whenever the texture would. */
  signature(shot: Shot, texture: string): string {
    const graph = this.graph(shot, Infinity);
    return graph.signature(graph.writer(texture) as Pass, 0);
  }

  /** Draws a texture on the shared canvas, and takes the canvas's pixels away without a copy. */
  show(shot: Shot, texture: string, mostSamples = Infinity): ImageBitmap {
    const { gl, canvas } = this.gpu;
    // First, because resizing waits for the GPU.
    if (`${[canvas.width, canvas.height]}` !== `${shot.size}`) [canvas.width, canvas.height] = shot.size;
    const graph = this.graph(shot, mostSamples);
    const pass = graph.writer(texture) as Pass;
    const [first, ...others] = graph.steps(pass);
    // A pass that is one plain step over the whole picture can draw on the canvas itself, which saves a copy.
    const direct = !(pass.clear || pass.repeat || others.length || isEdited(shot.frame));
    for (const needed of direct ? graph.before(pass) : [pass]) complete(this.update(graph, needed, 0));
    const step = direct ? first : { program: "show", groups: [], bind: { u_source: texture } };
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, ...shot.size);
    gl.disable(gl.BLEND);
    complete(this.step(shot, step, graph.uniforms(step, 0), shot.size));
    return canvas.transferToImageBitmap();
  }

  /** RGBA pixels, bottom row first. */
  read({ framebuffer, size }: Target, float: boolean): Pixels {
    const { gl } = this;
    const data = new (float ? Float32Array : Uint8Array)(4 * size[0] * size[1]);
    // Never for reading alone: when its texture is deleted, Chromium blanks the one that is bound for drawing, for good.
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.readPixels(0, 0, ...size, gl.RGBA, float ? gl.FLOAT : gl.UNSIGNED_BYTE, data);
    return { data, size };
  }

  freeScratch(): void {
    this.resources.keep(this.latest?.shot.frame, false);
  }

  free(): void {
    this.resources.keep();
  }

  private graph(shot: Shot, mostSamples: number): Graph {
    const { latest } = this;
    if (latest?.shot === shot && latest.mostSamples === mostSamples) return latest;
    if (latest?.shot.frame !== shot.frame) this.resources.keep(shot.frame);
    if (latest?.shot.frame.edits !== shot.frame.edits) this.reports = {};
    this.programs.follow(shot.frame);
    this.latest = new Graph(shot, this.programs, mostSamples);
    return this.latest;
  }

  private *update(graph: Graph, pass: Pass, outerSample: number): Work {
    const target = this.resources.target(graph.shot.frame, pass, graph.shot.size);
    const signature = graph.signature(pass, pass.repeat ? 0 : outerSample);
    if (target.holds !== signature) target.samples = 0;
    while (target.samples < graph.samples(pass)) {
      const sample = pass.repeat ? target.samples : outerSample;
      for (const earlier of graph.before(pass)) yield* this.update(graph, earlier, sample);
      const isNew = !target.holds;
      target.holds = undefined; // If the work is abandoned halfway, the target holds nothing of use.
      yield* this.run(graph, pass, target, sample);
      target.holds = signature;
      target.samples++;
      if (isNew) this.gpu.start(); // So that it compiles this pass's shaders while the next one's are being linked.
      yield;
    }
  }

  private *run(graph: Graph, pass: Pass, target: Target, sample: number): Work {
    const { gl } = this;
    const { frame } = graph.shot;
    // Asking for errors stalls the GPU, so ask only where the user can cause them.
    const check = pass.report || isEdited(frame);
    while (check && gl.getError() !== gl.NO_ERROR);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer);
    if (pass.clear) {
      gl.clearColor(...pass.clear);
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    }
    toggle(gl, gl.BLEND, target.samples > 0);
    gl.blendColor(0, 0, 0, 1 / (target.samples + 1)); // A running mean.
    gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
    for (const step of graph.steps(pass)) {
      const [x, y, width, height] = step.viewport ?? [0, 0, ...target.size];
      const band = Math.ceil(height / bands(graph.shot, pass, step));
      gl.viewport(x, y, width, height);
      if (step.maskColor) gl.colorMask(false, false, false, false);
      toggle(gl, gl.SCISSOR_TEST, band < height);
      try {
        for (let row = 0; row < height; row += band) {
          if (row) yield;
          gl.scissor(x, y + row, width, band);
          yield* this.step(graph.shot, step, graph.uniforms(step, sample), [width, height]);
        }
      } finally {
        // These are global: they would blank every other widget.
        gl.colorMask(true, true, true, true);
        gl.disable(gl.SCISSOR_TEST);
      }
    }
    if (check) {
      const name = Object.keys(frame.passes).find((name) => frame.passes[name] === pass) as string;
      const status = nameOf(gl, gl.checkFramebufferStatus(gl.FRAMEBUFFER));
      this.reports[name] = { status, error: nameOf(gl, gl.getError()) };
    }
  }

  private *step(shot: Shot, step: Step, values: Uniforms, size: Size): Work {
    const { gl } = this;
    const { frame } = shot;
    const program = this.programs.get(step.program);
    const samplers = program.uniforms.filter(({ type }) => type === gl.SAMPLER_2D);
    const set = (uniform: (typeof samplers)[number], value: Uniforms[string] | undefined) => {
      const unit = samplers.indexOf(uniform);
      if (unit < 0) return setNumbers(gl, uniform, value as number[]);
      gl.activeTexture(gl.TEXTURE0 + unit);
      const image = typeof value === "string" ? this.resources.image(frame, value, shot.size) : undefined;
      gl.bindTexture(gl.TEXTURE_2D, image?.handle ?? null);
      gl.uniform1i(uniform.location, unit);
    };
    gl.useProgram(program.handle);
    for (const uniform of program.uniforms) set(uniform, values[uniform.name]);
    toggle(gl, gl.DEPTH_TEST, !!step.depth);
    gl.depthFunc(constant(gl, step.depth ?? "LESS"));
    if (!step.list) {
      gl.disable(gl.CULL_FACE);
      gl.bindVertexArray(null);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      return;
    }
    yield* drawList(this.gpu, this.resources, frame, step, values, size, (own) => {
      for (const uniform of program.uniforms) if (uniform.name in own) set(uniform, own[uniform.name]);
    });
  }
}
