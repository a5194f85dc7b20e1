// The shadow map itself, as large as fits.
#include "stretch"

uniform sampler2D u_shadow_map;
uniform vec2 u_resolution;

out vec4 color;

void main() {
  vec2 size = vec2(textureSize(u_shadow_map, 0)), room = u_resolution / size;
  vec2 texel = (gl_FragCoord.xy - 0.5 * u_resolution) / min(room.x, room.y) + 0.5 * size;
  bool inside = all(greaterThanEqual(texel, vec2(0))) && all(lessThan(texel, size));
  color = inside ? vec4(depth_color(texelFetch(u_shadow_map, ivec2(texel), 0).r), 1) : vec4(0);
}
