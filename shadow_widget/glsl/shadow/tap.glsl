// The shadow test against one texel.
#include "shadow_map"
#include "bias"
#include "compare"

vec2 centre_of(vec2 texel) {
  return floor(texel) + 0.5;
}

float tap(Receiver receiver, vec2 centre) {
  return compare(stored_depth(receiver.map, centre), receiver.depth + bias(receiver, centre - receiver.texel));
}
