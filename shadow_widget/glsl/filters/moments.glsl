// Variance maps keep the mean of distance and of its square. Unlike depths, means can be blurred.
#include "shadow_map"

uniform sampler2D u_moments;

vec2 moments_at(int map, vec2 texel) {
  return texture(u_moments, address(map, texel)).xy;
}

// From 0 at the near plane to 1 at the far one.
float linear_depth(int map, float depth) {
#if PERSPECTIVE
  vec2 planes = u_map_planes[map];
  return (distance_of(map, min(depth, 1.0)) - planes.x) / (planes.y - planes.x);
#else
  return min(depth, 1.0);
#endif
}
