// Light and shadow together. The shadow test only scales the light that would have arrived.
#include "drawn_surface"
#include "visibility"
#include "cone"

uniform float u_shininess;

out vec4 color;

void main() {
  Surface surface = drawn_surface();
  Light light = u_lights[0];
  vec3 direction = to_light(light, surface.position);
  vec3 arriving = light.color * cone(light, direction) * visibility(surface);
  vec3 reflected = albedo(surface) * (u_ambient + arriving * diffuse(surface.normal, direction));
  if (!light.parallel) reflected += arriving * highlight(surface.normal, direction, surface.position, u_shininess);
  color = vec4(reflected, 1);
}
