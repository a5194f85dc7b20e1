// What the views that colour the scene by its shadow map share.
#include "kept_surface"
#include "shadow_map"

uniform vec3 u_eye;

// Just enough shading to make out the shapes.
float relief(Surface surface) {
  return 0.7 + 0.3 * dot(surface.normal, normalize(u_eye - surface.position));
}
