// The nearest texel alone. Edges show the map's staircase.
#include "tap"

float filtered(Receiver receiver) {
  return tap(receiver, centre_of(receiver.texel));
}
