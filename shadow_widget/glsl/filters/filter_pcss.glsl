// Percentage-closer soft shadows: find how far away the blockers are, and blur by the penumbra that they would cast.
#include "disc"

uniform float u_light_spread;  // The light's radius: a length in perspective, and otherwise a slope.

// In texels, by similar triangles.
vec2 penumbra(Receiver receiver, float blocker) {
  float gap = distance_of(receiver.map, receiver.depth) - blocker;
  float radius = u_light_spread * gap / (PERSPECTIVE == 1 ? blocker : 1.0);
  return clamp(radius / receiver.texel_size, 0.7, PCSS_REACH);
}

float filtered(Receiver receiver) {
  // No blocker is nearer than the near plane, which bounds the search.
  vec2 search = penumbra(receiver, u_map_planes[receiver.map].x), direction = first_direction();
  float sum = 0.0, blockers = 0.0;
  for (int index = 0; index < TAPS; index++, direction = GOLDEN_TURN * direction) {
    // Even steps of radius crowd the middle, where a thin blocker would otherwise be missed.
    vec2 offset = search * float(index) / float(TAPS - 1) * direction;
    float blocked = 1.0 - far_tap(receiver, offset);
    sum += blocked * distance_of(receiver.map, stored_depth(receiver.map, centre_of(receiver.texel + offset)));
    blockers += blocked;
  }
  return blockers > 0.0 ? disc_mean(receiver, penumbra(receiver, sum / blockers)) : 1.0;
}
