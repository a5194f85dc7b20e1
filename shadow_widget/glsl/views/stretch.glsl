// Stored depths crowd into a narrow range, so the scale spans only those that the map holds.
#include "ramp"

uniform sampler2D u_range;

vec3 depth_color(float depth) {
  vec2 range = texelFetch(u_range, ivec2(0), 0).xy;
  return depth < 1.0 ? ramp((depth - range.x) / max(range.y - range.x, 1e-7)) : vec3(0.82, 0.84, 0.87);
}
