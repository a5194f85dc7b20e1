// The camera. The browser sets these itself, so that an orbit needs no kernel.
#include "guard"
#include "sample"

uniform mat4 u_view;
uniform mat4 u_projection;
uniform mat4 u_camera_matrix;  // The projection times the view.
uniform vec2 u_resolution;

vec4 to_clip(vec4 world) {
  vec4 clip = u_camera_matrix * world;
#if JITTER
  clip.xy += 2.0 * pixel_shift() / u_resolution * clip.w;
#endif
  return guarded(clip);
}
