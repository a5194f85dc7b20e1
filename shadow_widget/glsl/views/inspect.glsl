// What the views that colour the scene by its shadow map share.
#include "centred"
#include "kept_surface"
#include "shadow_map"

// A pixel's surface, at the very point where its shadow is tested.
Surface inspected(vec2 pixel) {
  return centred(kept_surface(pixel / u_resolution), pixel);
}

// Just enough shading to make out the shapes.
float relief(Surface surface) {
  return 0.7 + 0.3 * dot(surface.normal, normalize(u_eye - surface.position));
}
