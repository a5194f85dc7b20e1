// What the views that colour the scene by its shadow map share.
#include "kept_surface"
#include "shadow_map"

uniform vec3 u_eye;

// The first map that covers a point, or -1.
int map_at(vec3 position) {
  for (int map = 0; map < MAPS; map++) {
    if (coverage(map, project(map, position)) > 0.0) return map;
  }
  return -1;
}

// Just enough shading to make out the shapes.
float relief(Surface surface) {
  return 0.7 + 0.3 * dot(surface.normal, normalize(u_eye - surface.position));
}
