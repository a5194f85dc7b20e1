// Tests the four nearest texels and blends the answers. Blending the depths first would invent surfaces.
#include "tap"

float filtered(Receiver receiver) {
  vec2 first = floor(receiver.texel - 0.5), share = receiver.texel - 0.5 - first;
  return mix(
    mix(tap(receiver, first), tap(receiver, first + vec2(1, 0)), share.x),
    mix(tap(receiver, first + vec2(0, 1)), tap(receiver, first + vec2(1, 1)), share.x),
    share.y
  );
}
