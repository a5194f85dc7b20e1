// The shadow map thrown back onto the scene, like a slide.
#include "inspect"
#include "stretch"

out vec4 color;

void main() {
  Surface surface = inspected(gl_FragCoord.xy);
  int map = first_map(surface.position);
  color = vec4(vec3(0.7 * relief(surface)), 1);
  if (map < MAPS) color.rgb = depth_color(stored_depth(map, project(map, surface.position).xy * float(u_map_size)));
  if (surface.id == 0) color = vec4(0);
}
