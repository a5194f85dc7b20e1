// What the camera sees at one pixel.
#include "constants"

struct Surface {
  vec3 position;
  vec3 normal;       // For shading. Both normals are on the camera's side.
  vec3 face_normal;  // The triangle's own.
  vec3 paint;        // Texture times vertex colour.
  int id;            // The mesh, from 1. The background is 0.
  int shadows;       // UNSHADOWED, SHADOWED or SLAB.
};

// Each mesh's colour is looked up late, so that changing it draws no geometry.
uniform sampler2D u_tints;

vec3 tint(int id) {
  return texelFetch(u_tints, ivec2(id & ((1 << TINT_BITS) - 1), id >> TINT_BITS), 0).rgb;
}

vec3 albedo(Surface surface) {
  return surface.paint * tint(surface.id);
}
