// Blurs the moments along one axis: first from the shadow map, then from the result of that.
#include "moments"

uniform float u_filter_radius;

out vec4 color;

void main() {
  ivec2 tile = ivec2(gl_FragCoord) / u_map_size;
  int map = min(tile.y * MAP_COLUMNS + tile.x, MAPS - 1), reach = int(ceil(u_filter_radius));
  vec2 texel = gl_FragCoord.xy - vec2(tile * u_map_size);
  vec3 sum = vec3(0);
  for (int offset = -reach; offset <= reach; offset++) {
#if ACROSS
    float depth = linear_depth(map, stored_depth(map, texel + vec2(offset, 0)));
    vec2 moments = vec2(depth, depth * depth);
#else
    vec2 moments = moments_at(map, texel + vec2(0, offset));
#endif
    sum += max(u_filter_radius + 1.0 - abs(float(offset)), 0.0) * vec3(moments, 1);
  }
  color = vec4(sum.xy / sum.z, 0, 1);
}
