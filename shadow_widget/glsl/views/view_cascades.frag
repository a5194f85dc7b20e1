// Tints each pixel by the cascades, or the cube face, that its shadow came from.
#include "inspect"

uniform vec3 u_map_colors[6];
uniform sampler2D u_source;

out vec4 color;

void main() {
  Surface surface = inspected(gl_FragCoord.xy);
  vec3 tint = vec3(0);
  float left = 1.0;
  for (int map = 0; map < MAPS; map++) {
    float share = left * coverage(map, project(map, surface.position));
    tint += share * u_map_colors[map];
    left -= share;
  }
  float lit = 0.55 + 0.45 * texelFetch(u_source, ivec2(gl_FragCoord), 0).r;
  color = surface.id == 0 ? vec4(0) : vec4((tint + 0.8 * left) * lit * relief(surface), 1);
}
