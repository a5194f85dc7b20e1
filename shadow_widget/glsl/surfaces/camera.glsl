// The camera. The browser sets these itself, so that an orbit needs no kernel.
#include "guard"
#include "constants"

uniform mat4 u_view;
uniform mat4 u_projection;
uniform vec2 u_resolution;
uniform vec2 u_pixel_shift;  // Each sample of refinement looks through another part of the pixel.

vec4 to_clip(vec4 world) {
  vec4 clip = u_projection * (u_view * world);  // In two steps, or a close-up loses depth precision.
#if JITTER
  clip.xy += 2.0 * u_pixel_shift / u_resolution * clip.w;
#endif
  return guarded(clip, 1e-5);
}
