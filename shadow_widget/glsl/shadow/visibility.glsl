// The share of a light that reaches a surface. What no map covers counts as lit.
#include "surface"
#include "receiver"
#include "filter"

uniform bool u_casts;

float visibility(Surface surface) {
  if ((surface.flags & RECEIVES) == 0 || !u_casts) return 1.0;
  vec3 position = sheared_point(surface.position), normal = sheared_normal(surface.face_normal);
  // The maps are fitted to what stands on a slab, so they may miss the side of it that is turned away.
  if ((surface.flags & SLAB) != 0 && MAPS < 6 && receive(0, position, normal).facing < 0.0) return 0.0;
#if MAPS == 1
  return coverage(0, project(0, position)) > 0.0 ? filtered(receive(0, position, normal)) : 1.0;
#else
  float lit = 0.0, left = 1.0;
  for (int map = 0; map < MAPS && left > 0.0; map++) {
    float share = left * coverage(map, project(map, position));
    if (share > 0.0) lit += share * filtered(receive(map, position, normal));
    left -= share;
  }
  return lit + left;
#endif
}
