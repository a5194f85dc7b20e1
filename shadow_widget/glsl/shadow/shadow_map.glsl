// Reading the shadow map. Cascades and cube faces lie side by side in one texture.
#include "receiver"

uniform sampler2D u_shadow_map;
uniform vec2 u_map_planes[MAPS];  // Near and far.

ivec2 address(int map, vec2 texel) {
  return ivec2(map % MAP_COLUMNS, map / MAP_COLUMNS) * u_map_size + clamp(ivec2(floor(texel)), 0, u_map_size - 1);
}

float stored_depth(int map, vec2 texel) {
  return texelFetch(u_shadow_map, address(map, texel), 0).r;
}

// How far along the light's axis a depth lies.
float distance_of(int map, float depth) {
  float near = u_map_planes[map].x, far = u_map_planes[map].y;
  return PERSPECTIVE == 1 ? near * far / (near * depth + far * (1.0 - depth)) : mix(near, far, depth);
}
