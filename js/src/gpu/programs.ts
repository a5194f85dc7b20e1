import { type Frame, type Program, stepsInUse, type Table } from "../frame";
import type { Gpu } from "./context";
import { Shader, ShaderError } from "./shader";

const MOST_PROGRAMS = 128;

export interface Linked {
  handle: WebGLProgram;
  /** Only those that the program uses. They decide when a pass has to run again. */
  uniforms: { name: string; type: number; size: number; isArray: boolean; location: WebGLUniformLocation | null }[];
}

function programsInUse(frame: Frame): Set<string> {
  const steps = Object.values(frame.passes).flatMap((pass) => stepsInUse(frame, pass));
  return new Set(steps.map(({ program }) => program));
}

/** One widget's programs. The user's edits are taken all together or not at all. */
export class Programs {
  /** Why the current edits were turned down. */
  error?: ShaderError;
  private accepted: Table<string> = {};
  private linked = new Map<string, Linked>();
  private frame?: Frame;

  constructor(private gpu: Gpu) {}

  follow(frame: Frame): void {
    const old = this.frame;
    this.frame = frame;
    this.evict();
    const same = (["edits", "programs", "sources", "lists"] as const).every((key) => old?.[key] === frame[key]);
    if (same && [...this.linked.values()].every(({ handle }) => this.isCached(handle))) return;
    this.linked.clear();
    this.error = undefined;
    for (const edits of [frame.edits, this.accepted, {}]) {
      try {
        for (const name of Object.keys(edits).length ? programsInUse(frame) : []) {
          const shaders = this.shaders(frame.programs[name], edits);
          if (shaders.some((shader) => shader.edited)) this.link(shaders);
        }
        this.accepted = edits;
        return;
      } catch (error) {
        if (!(error instanceof ShaderError)) throw error;
        this.error ??= error;
      }
    }
  }

  get(name: string): Linked {
    const { gl } = this.gpu;
    let linked = this.linked.get(name);
    if (!linked) {
      const handle = this.link(this.shaders((this.frame as Frame).programs[name], this.accepted));
      const uniforms = Array.from({ length: gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS) }, (_, index) => {
        const { name, type, size } = gl.getActiveUniform(handle, index) as WebGLActiveInfo;
        const bare = name.replace(/\[0\]$/, "");
        return { name: bare, type, size, isArray: bare !== name, location: gl.getUniformLocation(handle, name) };
      });
      linked = { handle, uniforms };
      this.linked.set(name, linked);
    }
    return linked;
  }

  /** Never while linking: a picture that is half drawn would lose a program that it still needs. */
  private evict(): void {
    const { gl, programs } = this.gpu;
    for (const [key, handle] of programs) {
      if (programs.size <= MOST_PROGRAMS) return;
      programs.delete(key);
      gl.deleteProgram(handle);
    }
  }

  private isCached(handle: WebGLProgram): boolean {
    return [...this.gpu.programs.values()].includes(handle);
  }

  private shaders(program: Program, edits: Table<string>): Shader[] {
    const { sources } = this.frame as Frame;
    return [program.vertex, program.fragment].map((name) => new Shader(name, program, sources, edits));
  }

  private link(shaders: Shader[]): WebGLProgram {
    const { programs } = this.gpu;
    const key = shaders.map(({ text }) => text).join();
    const handle = programs.get(key) ?? this.compile(shaders);
    programs.delete(key);
    programs.set(key, handle);
    return handle;
  }

  private compile(shaders: Shader[]): WebGLProgram {
    const { gl } = this.gpu;
    const handle = gl.createProgram();
    const stages = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, index) => {
      const stage = gl.createShader(type) as WebGLShader;
      gl.shaderSource(stage, shaders[index].text);
      gl.compileShader(stage);
      gl.attachShader(handle, stage);
      return stage;
    });
    // One vertex array serves every program, so all of them must find each attribute in the same place.
    for (const [name, location] of Object.entries((this.frame as Frame).locations)) {
      gl.bindAttribLocation(handle, location, name);
    }
    gl.linkProgram(handle);
    try {
      if (gl.getProgramParameter(handle, gl.LINK_STATUS)) return handle;
      const logs = [...stages.map((stage) => gl.getShaderInfoLog(stage) ?? ""), gl.getProgramInfoLog(handle)];
      gl.deleteProgram(handle);
      const shader = shaders.find(({ edited }) => edited)?.edited ?? shaders[1].names[0];
      const message = logs.join(" ").replaceAll("\0", "").trim();
      const located = shaders.map((shader, index) => shader.locate(logs[index] ?? "")).find(Boolean);
      throw located ?? new ShaderError({ shader, line: null, text: "", message });
    } finally {
      for (const stage of stages) gl.deleteShader(stage);
    }
  }
}
