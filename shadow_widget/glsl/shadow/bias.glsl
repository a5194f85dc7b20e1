// What is added to a point's depth before it is compared with a texel that lies `offset` texels away.
#include "receiver"

uniform float u_bias;

float bias(Receiver receiver, vec2 offset) {
#if AUTO_BIAS
  // Follow the surface's plane out to that texel, then step a little towards the light.
  float texel = 0.5 * (receiver.texel_size.x + receiver.texel_size.y) * receiver.steepness;
  float room = BIAS_TEXELS * texel + BIAS_SLOPE_SHARE * (abs(receiver.slope.x) + abs(receiver.slope.y));
  return dot(receiver.slope, offset) - room * max(1.0, length(offset)) - receiver.rounding;
#else
  return u_bias;
#endif
}
