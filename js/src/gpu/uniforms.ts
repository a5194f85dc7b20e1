import type { Linked } from "./programs";

/** Sets a numeric uniform. Widgets share programs, so one without a value is set to zero, not left as it was. */
export function setNumbers(
  gl: WebGL2RenderingContext,
  { type, size, location }: Linked["uniforms"][number],
  value: number | number[] | undefined,
): void {
  const data = (width: number) => (value === undefined ? new Array<number>(width * size).fill(0) : [value].flat());
  if (type === gl.FLOAT) gl.uniform1fv(location, data(1));
  else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, data(2));
  else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, data(3));
  else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, data(4));
  else if (type === gl.FLOAT_MAT2) gl.uniformMatrix2fv(location, false, data(4));
  else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(location, false, data(9));
  else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, data(16));
  else if (type === gl.INT_VEC2) gl.uniform2iv(location, data(2));
  else if (type === gl.INT_VEC3) gl.uniform3iv(location, data(3));
  else if (type === gl.INT_VEC4) gl.uniform4iv(location, data(4));
  else if (type === gl.UNSIGNED_INT) gl.uniform1uiv(location, data(1));
  else gl.uniform1iv(location, data(1));
}
