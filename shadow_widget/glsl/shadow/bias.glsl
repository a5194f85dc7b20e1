// What is added to a point's depth before it is compared with a texel that lies `offset` texels away.
#include "receiver"

uniform float u_bias;

float bias(Receiver receiver, vec2 offset) {
#if AUTO_BIAS
  // Follow the surface's plane out to that texel, then step a little towards the light.
  return dot(receiver.slope, offset) - receiver.room;
#else
  return u_bias;
#endif
}
