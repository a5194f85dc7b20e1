// Where a point falls in the shadow map: (u, v, depth) from 0 to 1, and the w that they were divided by.
#include "light_sample"

uniform mat4 u_texture_matrix[MAPS];
uniform vec2 u_map_border[MAPS];

vec4 project(int map, vec3 position) {
  vec4 projected = u_texture_matrix[map] * vec4(position, 1);
  float w = PERSPECTIVE == 1 ? projected.w : 1.0;
  return vec4(projected.xyz / w + vec3(map_shift(), 0), w);
}

// 1 inside the map and 0 outside. Cascades fade in between.
float coverage(int map, vec4 projected) {
  vec2 edges = min(projected.xy, 1.0 - projected.xy), border = MAPS > 1 ? u_map_border[map] : vec2(0);
  float inside = min(edges.x, edges.y) - border.x;
  float share = MAPS > 1 ? min((inside + 1e-9) / (border.y - border.x + 1e-9), 1.0) : 1.0;
  // Behind the light w is negative, and the divide would mirror the point into the map.
  return mix(0.0, share, projected.w > 0.0 && inside >= 0.0);
}

// The first map that covers a point, or MAPS.
int first_map(vec3 position) {
  int map = 0;
  do {
    if (coverage(map, project(map, position)) > 0.0) break;
  } while (++map < MAPS);
  return map;
}
