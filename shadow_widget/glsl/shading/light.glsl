// The lights, and how much of each a surface reflects.
#include "eye"

struct Light {
  vec3 position;
  vec3 axis;  // From the target towards the light.
  vec3 color;
  vec2 cone;  // Where the fade starts and ends. See cone.
  bool parallel;
};

uniform Light u_lights[LIGHTS];
uniform vec3 u_ambient;

vec3 to_light(Light light, vec3 position) {
  return light.parallel ? light.axis : normalize(light.position - position);
}

float diffuse(vec3 normal, vec3 direction) {
  return max(dot(normal, direction), 0.0);
}

// Blinn-Phong. pow is undefined below 0, and a surface that is turned away has no highlight.
float highlight(vec3 normal, vec3 direction, vec3 position, float shininess) {
  vec3 halfway = normalize(direction + normalize(u_eye - position));
  return dot(normal, direction) > 0.0 ? pow(max(dot(normal, halfway), 0.0), shininess) : 0.0;
}
