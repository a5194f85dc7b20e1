// Tests the nine nearest texels and blends the answers. Blending the depths first would invent surfaces.
// Against ray tracing, this leaves an eighth fewer wrong pixels than four texels do.
#include "tap"

float filtered(Receiver receiver) {
  vec2 middle = centre_of(receiver.texel), offset = receiver.texel - middle, right = vec2(1, 0);
  // The weights form a tent, three texels wide.
  vec3 across = 1.5 - abs(vec3(-1, 0, 1) - offset.x);
  vec2 totals = 2.5 - abs(offset);
  float lit = 0.0, row = -1.0;
  do {  // A software GPU runs the body of a for loop once more, with nothing to show for it.
    vec2 centre = middle + vec2(0, row);
    vec3 taps = vec3(tap(receiver, centre - right), tap(receiver, centre), tap(receiver, centre + right));
    lit += (1.5 - abs(row - offset.y)) * dot(across, taps);
  } while (++row <= 1.0);
  return lit / (totals.x * totals.y);
}
