// What the views that colour the scene by its shadow map share.
#include "eye"
#include "kept_surface"
#include "shadow_map"

// Just enough shading to make out the shapes.
float relief(Surface surface) {
  return 0.7 + 0.3 * dot(surface.normal, normalize(u_eye - surface.position));
}
