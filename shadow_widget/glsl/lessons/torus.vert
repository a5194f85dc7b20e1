// Turns the torus about (1, 1, 1) by the browser's own clock.
#include "camera"

in vec4 a_position;
in vec3 a_normal;

uniform mat4 u_world;
uniform float u_frame;
uniform vec3 u_eye;
uniform vec4 u_lens;  // Field of view in radians, aspect, near and far.

out vec3 v_normal;

// Rodrigues' rotation.
vec3 turn(vec3 point, vec3 axis, float angle) {
  return mix(dot(axis, point) * axis, point, cos(angle)) + sin(angle) * cross(axis, point);
}

// What the view and projection matrices do, written out.
vec4 project_by_hand(vec3 point) {
  mat3 axes = transpose(mat3(u_view));  // The camera's right, up and back.
  vec3 offset = point - u_eye;
  vec3 seen = vec3(dot(offset, axes[0]), dot(offset, axes[1]), dot(offset, axes[2]));
  float zoom = 1.0 / tan(0.5 * u_lens.x), aspect = u_lens.y, near = u_lens.z, far = u_lens.w;
  return vec4(zoom / aspect * seen.x, zoom * seen.y, ((near + far) * seen.z + 2.0 * near * far) / (near - far), -seen.z);
}

void main() {
  float angle = radians(DEGREES_PER_FRAME * u_frame);
  vec3 point = turn((u_world * a_position).xyz, normalize(vec3(1)), angle);
  gl_Position = BY_HAND == 1 ? project_by_hand(point) : to_clip(vec4(point, 1));
  v_normal = a_normal;  // Not turned, so each part of the torus keeps its colour.
}
