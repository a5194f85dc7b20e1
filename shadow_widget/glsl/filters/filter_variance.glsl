// Variance shadow maps: Chebyshev's inequality bounds the share of nearby texels that lie behind the point.
#include "moments"
#include "bias"

uniform float u_bleed_reduction;

float filtered(Receiver receiver) {
  // Blended by hand, because not every GPU filters 32-bit floats.
  vec2 first = floor(receiver.texel - 0.5) + 0.5, share = receiver.texel - first;
  vec2 moments = mix(
    mix(moments_at(receiver.map, first), moments_at(receiver.map, first + vec2(1, 0)), share.x),
    mix(moments_at(receiver.map, first + vec2(0, 1)), moments_at(receiver.map, first + vec2(1, 1)), share.x),
    share.y
  );
  float behind = linear_depth(receiver.map, receiver.depth + bias(receiver, vec2(0))) - moments.x;
  if (behind <= 0.0 || moments.x > 0.9999) return 1.0;
  float variance = max(moments.y - moments.x * moments.x, 2e-7);
  float bound = variance / (variance + behind * behind);
  // Where two blockers overlap the bound is loose, and light bleeds through. Cutting off its tail cures that.
  return clamp((bound - u_bleed_reduction) / (1.0 - u_bleed_reduction), 0.0, 1.0);
}
