// Tests the nine nearest texels and blends the answers. Blending the depths first would invent surfaces.
// Against ray tracing, this leaves an eighth fewer wrong pixels than four texels do.
#include "tap"

float row(Receiver receiver, vec2 middle, vec3 weights) {
  vec2 right = vec2(1, 0);
  return dot(weights, vec3(tap(receiver, middle - right), tap(receiver, middle), tap(receiver, middle + right)));
}

// A tent, three texels wide.
vec3 tent(float offset) {
  vec3 weights = 1.5 - abs(vec3(-1, 0, 1) - offset);
  return weights / (weights.x + weights.y + weights.z);
}

float filtered(Receiver receiver) {
  vec2 middle = centre_of(receiver.texel), offset = receiver.texel - middle, up = vec2(0, 1);
  vec3 across = tent(offset.x);
  vec3 rows = vec3(row(receiver, middle - up, across), row(receiver, middle, across), row(receiver, middle + up, across));
  return dot(tent(offset.y), rows);
}
