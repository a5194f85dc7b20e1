/** The frame description that Python sends. docs/how-it-works.md explains each section. */

export type Table<T> = Record<string, T>;
export type Vector = [number, number, number];
export type Size = [width: number, height: number];
/** The name of a WebGL constant, such as "TRIANGLES". */
export type Constant = keyof WebGL2RenderingContext;
/** A sampler's value is the name of a texture. */
export type Uniforms = Table<number | number[] | string>;

export interface Geometry {
  /** A `constant` array holds one value for every vertex. */
  attributes: Table<{ array: string; size: number; type: Constant; constant?: boolean }>;
  /** 32-bit indices or, with `jumps`, 16-bit steps from each to the next, where -32768 stands for the next jump. */
  indices: string;
  jumps?: string;
  /** The steps are a raw DEFLATE stream. */
  deflated?: boolean;
  /** `a_color` holds a value for each triangle, and not for each vertex. */
  faceColors?: boolean;
  /** For each corner, which of its vertex's normals it has. `a_normal` then holds each vertex's in turn. */
  sides?: string;
  count: number;
  mode: Constant;
}

export interface Texture {
  format: Constant;
  /** Absent: as large as the picture. */
  size?: Size;
  /** RGBA pixels, top row first. Absent: a pass draws them. */
  array?: string;
  /** The array is a JPEG or PNG of those pixels. */
  file?: boolean;
  renderbuffer?: boolean;
  min?: Constant;
  mag?: Constant;
  wrap?: Constant;
  /** Needed only while samples are being accumulated. */
  scratch?: boolean;
  /** Holds a mean. A GPU that cannot blend 32-bit floats gets 16, which a software one blends at half the speed. */
  blended?: boolean;
}

export interface Program {
  header: string;
  /** Names of sources. */
  vertex: string;
  fragment: string;
  /** Sources that are included under another name. */
  aliases: Table<string>;
}

export interface Draw {
  geometry: string;
  uniforms: Uniforms;
  cull?: Constant;
  /** Holds the draw. Culling is off while the step's viewer touches it, since it may be looking from inside. */
  box?: [Vector, Vector];
  /** Loses depth ties with other draws; or fills only the pixels that earlier draws have left empty. */
  behind?: "ties" | "all";
}

export interface Step {
  program: string;
  /** Absent: one triangle that covers the target. */
  list?: string;
  /** Uniforms come from the draw, then `bind`, then these groups in order, then the browser. */
  groups: string[];
  bind: Uniforms;
  depth?: Constant;
  /** The uniform that holds the viewer as a sphere (x, y, z, radius). */
  viewer?: string;
  /** The uniforms whose product takes the world to clip space. What lies outside that is skipped. */
  clip?: string[];
  /** Uniforms a and b, if the shader first moves each point p by -a times b·(p, 1). */
  shear?: [string, string];
  /** The uniform that holds the part of a pixel by which the shader then shifts everything. */
  shift?: string;
  maskColor?: boolean;
  viewport?: [x: number, y: number, ...Size];
}

export interface Pass {
  attach: Partial<Record<Constant, string>>;
  drawBuffers: Constant[];
  clear?: [number, number, number, number];
  steps: Step[];
  /** Passes that run first although this one reads nothing of theirs. */
  after?: string[];
  /** The target holds the mean of this many runs, numbered by u_sample. */
  repeat?: number;
  /** Tell Python the framebuffer status and the GL error. */
  report?: boolean;
}

export interface Legend {
  title: string;
  /** A colour scale, with its end values or the name of a one-pixel texture that holds them. */
  scale?: { colors: string[]; range: number[] | string };
  keys?: { color: string; label: string }[];
  /** Others that are shown beneath it. */
  more?: Legend[];
}

export interface View {
  label: string;
  texture: string;
  /** Replaces `texture` once nothing moves. */
  settled?: string;
}

export interface Camera {
  position: Vector;
  target: Vector;
  up: Vector;
  /** Stands in for `up` when the camera looks along it. */
  spareUp: Vector;
  fieldOfView: number;
  near?: number;
  far?: number;
  /** The scene's bounding sphere, for the planes that are not given. */
  centre: Vector;
  radius: number;
}

export interface Picture {
  size: Size;
  view: string;
  menu: string[];
  notes: string[];
  /** Points that the user can drag. */
  handles: { label: string; position: Vector }[];
  /** A draggable line at u_divider, with a label on each side. */
  divider?: { at: number; labels: string[] };
  /** Markup made, and escaped, by Python. */
  panel?: string;
  /** `epoch` changes whenever Python sets the frame. */
  clock?: { frame: number; epoch: number; playing: boolean; rate: number; period: number };
  /** Text in the saved PNG's base64, by which the live picture hides it. Absent: no PNG is wanted. */
  mark?: string;
  /** Some mesh is flat for now. Python works its normals out once it hears that this has been shown. */
  provisional: boolean;
  /** The token of the last input that Python has taken in. */
  heard?: string;
}

export interface Frame {
  version: number;
  arrays: Table<DataView>;
  locations: Table<number>;
  geometries: Table<Geometry>;
  textures: Table<Texture>;
  sources: Table<string>;
  edits: Table<string>;
  programs: Table<Program>;
  /** In these groups, a list of lists holds one value for each sample of a repeated pass. */
  uniforms: Table<Table<Uniforms[string] | number[][]>>;
  draws: Table<Draw>;
  lists: Table<string[]>;
  passes: Table<Pass>;
  views: Table<View>;
  legends: Table<Legend>;
  camera: Camera;
  picture: Picture;
}

export function isEdited(frame: Frame): boolean {
  return Object.keys(frame.edits).length > 0;
}

/** Steps with nothing to draw are left out, and their programs never compiled. */
export function stepsInUse(frame: Frame, pass: Pass): Step[] {
  return pass.steps.filter(({ list }) => !list || frame.lists[list]?.length);
}

export function bytesOf({ buffer, byteOffset, byteLength }: DataView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** A copy that can be read as wider numbers. A message's buffers start at any offset. */
export function aligned(view: DataView): ArrayBuffer {
  return bytesOf(view).slice().buffer;
}

/** Applies a JSON merge patch (RFC 7386). What it leaves alone keeps its identity, which the caches rely on. */
export function merge<T>(old: T, patch: unknown): T {
  if (Object.getPrototypeOf(patch) !== Object.prototype) return patch as T;
  const merged: Table<unknown> = typeof old === "object" && !Array.isArray(old) ? { ...(old as object) } : {};
  for (const [key, value] of Object.entries(patch as object)) {
    if (value === null) delete merged[key];
    else merged[key] = merge(merged[key], value);
  }
  return merged as T;
}
