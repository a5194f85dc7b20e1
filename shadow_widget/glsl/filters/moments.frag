// Blurs the moments along one axis: first from the shadow map, then from the result of that.
#include "moments"

uniform float u_filter_radius;

out vec4 color;

void main() {
  vec2 tile = MAPS > 1 ? floor(gl_FragCoord.xy / float(u_map_size)) : vec2(0);
  vec2 texel = gl_FragCoord.xy - tile * float(u_map_size);
  int map = min(int(tile.y) * MAP_COLUMNS + int(tile.x), MAPS - 1);
  float reach = ceil(u_filter_radius), width = u_filter_radius + 1.0;
  vec3 sum = vec3(0);
  for (float offset = -reach; offset <= reach; offset++) {
#if ACROSS
    float depth = linear_depth(map, stored_depth(map, texel + vec2(offset, 0)));
    vec2 moments = vec2(depth, depth * depth);
#else
    vec2 moments = moments_at(map, texel + vec2(0, offset));
#endif
    sum += (width - abs(offset)) * vec3(moments, 1);
  }
  color = vec4(sum.xy / sum.z, 0, 1);
}
