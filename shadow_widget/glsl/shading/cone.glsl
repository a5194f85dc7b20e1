// A spot's fade, linear in the cosine of the angle from its axis.
// It works with 1 - cos, which is half the squared gap between two unit vectors and stays exact in a narrow cone.
#include "light"

float cone(Light light, vec3 direction) {
  vec3 gap = direction - light.axis;
  return clamp((light.cone.y - 0.5 * dot(gap, gap)) / (light.cone.y - light.cone.x), 0.0, 1.0);
}
