// Reading the shadow map. Cascades and cube faces lie side by side in one texture.
#include "receiver"

uniform sampler2D u_shadow_map;

vec2 address(int map, vec2 texel) {
#if MAPS > 1
  float size = float(u_map_size);
  texel = (vec2(map % MAP_COLUMNS, map / MAP_COLUMNS) * size + clamp(texel, 0.5, size - 0.5)) / vec2(MAP_COLUMNS, MAP_ROWS);
#endif
  return texel * texel_step();
}

float stored_depth(int map, vec2 texel) {
  return texture(u_shadow_map, address(map, texel)).r;
}

// How far along the light's axis a depth lies.
float distance_of(int map, float depth) {
  float near = u_map_planes[map].x, far = u_map_planes[map].y;
  return PERSPECTIVE == 1 ? near * far / (near * depth + far * (1.0 - depth)) : mix(near, far, depth);
}
