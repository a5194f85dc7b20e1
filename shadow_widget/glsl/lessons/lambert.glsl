// Diffuse plus ambient light. The vertex shader or the fragment shader calls it.
#include "light"

vec3 lambert(vec3 base, vec3 normal, vec3 position) {
  Light light = u_lights[0];
  return base * (light.color * diffuse(normalize(normal), to_light(light, position)) + u_ambient);
}
