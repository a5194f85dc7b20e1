// The nearest texel alone. Edges show the map's staircase.
#include "tap"

float filtered(Receiver receiver) {
#if REFINING
  receiver.room *= 0.5;  // It reaches half as far as the default filter, and less room means less leaking.
#endif
  return tap(receiver, centre_of(receiver.texel));
}
