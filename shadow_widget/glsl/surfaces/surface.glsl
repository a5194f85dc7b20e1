// What the camera sees at one pixel.
#include "constants"
#include "tint"

struct Surface {
  vec3 position;
  vec3 normal;       // For shading. Both normals are on the camera's side.
  vec3 face_normal;  // The triangle's own.
  vec3 paint;        // Texture times vertex colour.
  int id;            // The mesh, from 1. The background is 0.
  int shadows;       // UNSHADOWED, SHADOWED or SLAB.
};

vec3 albedo(Surface surface) {
  return surface.paint * tint(surface.id);
}
