// The shadow test against the one texel that holds `texel`.
#include "shadow_map"
#include "bias"
#include "compare"

float tap(Receiver receiver, vec2 texel) {
  vec2 centre = floor(texel) + 0.5;
  return compare(stored_depth(receiver.map, centre), receiver.depth + bias(receiver, centre - receiver.texel));
}
