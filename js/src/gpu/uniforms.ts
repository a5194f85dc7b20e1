import type { Constant, Table } from "../frame";
import { constant } from "./context";
import type { Linked } from "./programs";

type Setter = (gl: WebGL2RenderingContext, location: WebGLUniformLocation | null, numbers: number[]) => void;

const LETTERS = { FLOAT: "f", INT: "i", BOOL: "i", UNSIGNED_INT: "ui" } as const;
/** By the name of a uniform's type: how many numbers it holds, and how they are set. */
const TYPES: Table<[number, Setter]> = {};
for (const width of [1, 2, 3, 4] as const) {
  for (const [kind, letters] of Object.entries(LETTERS)) {
    const set: Setter = (gl, location, numbers) => gl[`uniform${width}${letters}v`](location, numbers);
    TYPES[width > 1 ? `${kind}_VEC${width}` : kind] = [width, set];
  }
  if (width === 1) continue;
  const set: Setter = (gl, location, numbers) => gl[`uniformMatrix${width}fv`](location, false, numbers);
  TYPES[`FLOAT_MAT${width}`] = [width * width, set];
}
let byCode: Map<number, [number, Setter]> | undefined;

/** Sets a numeric uniform. Widgets share programs, so what has no value is set to zero, not left as it was. */
export function setNumbers(
  gl: WebGL2RenderingContext,
  { name, type, size, isArray, location }: Linked["uniforms"][number],
  value: number | number[] | undefined,
): void {
  byCode ??= new Map(Object.entries(TYPES).map(([kind, entry]) => [constant(gl, kind as Constant), entry]));
  const [width, set] = byCode.get(type) ?? [];
  const numbers = value === undefined ? [] : [value].flat();
  if (!width || !set) {
    if (numbers.length) throw new Error(`The uniform ${name} must be a number, a vector or a square matrix.`);
    return;
  }
  if (numbers.length % width || (!isArray && numbers.length > width)) {
    const each = isArray ? " for each element" : "";
    throw new Error(`The uniform ${name} takes ${width} number${width > 1 ? "s" : ""}${each}, not ${numbers.length}.`);
  }
  while (numbers.length < width * size) numbers.push(0);
  set(gl, location, numbers);
}
