// Each mesh's colour is looked up by its number, so that changing it leaves the kept surfaces as they are.
#include "constants"

uniform sampler2D u_tints;

vec3 tint(int id) {
  // In floats, because a software GPU shifts and divides integers one at a time.
  float row = floor(float(id) / float(TINTS_ACROSS));
  return texelFetch(u_tints, ivec2(float(id) - row * float(TINTS_ACROSS), row), 0).rgb;
}
