// gl-matrix has types only for its index, and importing that would double the bundle.
declare module "gl-matrix/esm/mat4.js" {
  import { mat4 } from "gl-matrix";
  export = mat4;
}

declare module "gl-matrix/esm/vec3.js" {
  import { vec3 } from "gl-matrix";
  export = vec3;
}
