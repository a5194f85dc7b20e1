import { type Frame, type Pass, type Size, type Step, stepsInUse, type Uniforms } from "../frame";
import type { Programs } from "./programs";

/** Everything that decides a picture. It never changes, so a slow job can finish on it. */
export interface Shot {
  frame: Frame;
  size: Size;
  /** The uniforms that the browser owns: camera and clock. */
  uniforms: Uniforms;
  /** Steps are drawn in up to this many bands, so that idle work can stop between them. */
  bands?: number;
}

const identities = new WeakMap<object, number>();
let lastIdentity = 0;

function identity(thing: object): number {
  if (!identities.has(thing)) identities.set(thing, ++lastIdentity);
  return identities.get(thing) as number;
}

/** Which pass feeds which, found from the uniforms that each linked program really uses. */
export class Graph {
  private writers = new Map<string, Pass>();
  private signatures = new Map<string, string>();
  private values = new Map<Step, { sample: number; values: Uniforms }>();
  private sampled = new Map<Pass, string[]>();

  constructor(
    readonly shot: Shot,
    private programs: Programs,
    /** Repeated passes stop here, so that a half-refined picture can be shown. */
    readonly mostSamples: number,
  ) {
    for (const pass of Object.values(shot.frame.passes)) {
      for (const texture of Object.values(pass.attach)) this.writers.set(texture, pass);
    }
  }

  writer(texture: string): Pass | undefined {
    return this.writers.get(texture);
  }

  samples(pass: Pass): number {
    return Math.min(pass.repeat ?? 1, this.mostSamples);
  }

  steps(pass: Pass): Step[] {
    return stepsInUse(this.shot.frame, pass);
  }

  uniforms(step: Step, sample: number): Uniforms {
    const known = this.values.get(step);
    if (known?.sample === sample) return known.values;
    const groups = step.groups.map((group) => this.shot.frame.uniforms[group]).reverse();
    const values = Object.assign({ u_sample: sample }, this.shot.uniforms, ...groups, step.bind);
    for (const name in values) if (Array.isArray(values[name][0])) values[name] = values[name][sample];
    this.values.set(step, { sample, values });
    return values;
  }

  /** The passes that must be up to date before this one runs. */
  before(pass: Pass): Pass[] {
    const writers = this.inputs(pass).flatMap((texture) => this.writer(texture) ?? []);
    return [...writers, ...(pass.after ?? []).map((name) => this.shot.frame.passes[name])];
  }

  /** The textures that a pass samples. */
  private inputs(pass: Pass): string[] {
    const textures =
      this.sampled.get(pass) ??
      this.steps(pass)
        .flatMap((step) => this.used(step, 0))
        .filter((value) => typeof value === "string");
    this.sampled.set(pass, textures);
    return textures;
  }

  /** A text that changes whenever the pass would draw something else. */
  signature(pass: Pass, sample: number): string {
    const { frame, size } = this.shot;
    const key = `${identity(pass)}/${sample}`;
    let signature = this.signatures.get(key);
    if (signature === undefined) {
      signature = JSON.stringify([
        identity(pass),
        [...Object.values(pass.attach), ...this.inputs(pass)].map((name) => {
          const texture = frame.textures[name];
          return [identity(texture), texture.size ?? size];
        }),
        this.steps(pass).map((step) => [
          identity(this.programs.get(step.program).handle),
          this.used(step, sample),
          step.list && frame.lists[step.list].map((name) => identity(frame.draws[name])),
        ]),
      ]);
      for (const earlier of this.before(pass)) {
        signature += `(${this.samples(earlier)}${this.signature(earlier, earlier.repeat ? 0 : sample)})`;
      }
      this.signatures.set(key, signature);
    }
    return signature;
  }

  private used(step: Step, sample: number): Uniforms[string][] {
    const values = this.uniforms(step, sample);
    const used = this.programs.get(step.program).uniforms.map(({ name }) => values[name]);
    return step.viewer ? [...used, values[step.viewer]] : used;
  }
}
