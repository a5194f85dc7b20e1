// The share of a light that reaches a surface. What no map covers counts as lit.
#include "surface"
#include "receiver"
#include "filter"

uniform bool u_casts;

float visibility(Surface surface) {
  vec3 position = sheared_point(surface.position), normal = sheared_normal(surface.face_normal);
  vec4 projected = project(0, position);
  Receiver receiver = receive(0, projected, normal);
#if MAPS == 1
  float lit = coverage(0, projected) > 0.0 ? filtered(receiver) : 1.0;
#else
  // Each map takes its share of what the finer ones have left.
  float lit = 1.0, left = 1.0;
  int map = min(first_map(position), MAPS - 1);
  do {
    projected = project(map, position);
    float share = left * coverage(map, projected);
    if (share > 0.0) lit -= share * (1.0 - filtered(receive(map, projected, normal)));
    left -= share;
  } while (++map < MAPS && left > 0.0);
#endif
  // The maps are fitted to what stands on a slab, so they may miss the side of it that is turned away.
  lit = mix(lit, 0.0, surface.shadows == SLAB && receiver.facing < 0.0 && MAPS < 6);
  return mix(1.0, lit, u_casts && surface.shadows != UNSHADOWED);
}
