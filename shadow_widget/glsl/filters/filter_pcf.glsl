// Percentage-closer filtering: one blur, of a fixed number of texels, for every shadow.
#include "disc"

uniform float u_filter_radius;

float filtered(Receiver receiver) {
  return disc_mean(receiver, vec2(u_filter_radius));
}
