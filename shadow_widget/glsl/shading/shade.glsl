// A surface's colour. Light adds up linearly; squaring, and the root at the end, stand in for the screen's gamma.
#include "surface"
#include "cone"

uniform vec4 u_background;
uniform int u_ground_id;
uniform vec3 u_ground_middle;
uniform vec2 u_ground_fade;

vec3 to_eye, direct = vec3(0), unshadowed = vec3(0), gloss = vec3(0);

void add_light(Surface surface, int index, float visible) {
#if SUNS_ONLY  // Every number that a shader reads costs a software GPU a tenth of a millisecond a picture.
  vec3 direction = u_lights[index].axis, arriving = u_lights[index].color;
#else
  Light light = u_lights[index];
  vec3 direction = to_light(light, surface.position), arriving = light.color * cone(light, direction);
#endif
  float lambert = diffuse(surface.normal, direction);
  // Easing into the dark hides the facets that a smooth mesh shows along its own shadow's edge.
  arriving *= DIRECT_LIGHT * smoothstep(0.0, 0.2, lambert);
  // Schlick's cheap stand-in for pow(cosine, SHININESS).
  float cosine = diffuse(surface.normal, normalize(direction + to_eye));
  float shine = cosine / (SHININESS - (SHININESS - 1.0) * cosine);
  unshadowed += arriving * lambert;
  direct += arriving * (lambert * visible);
  gloss += arriving * (GLOSS * shine * shine * visible);
}

// `visible` holds each light's visibility. The colour is multiplied by its alpha.
vec4 shade(Surface surface, vec3 base, vec4 visible) {
  to_eye = normalize(u_eye - surface.position);
  add_light(surface, 0, visible[0]);
#if LIGHTS > 1
  add_light(surface, 1, visible[1]);
#endif
#if LIGHTS > 2
  add_light(surface, 2, visible[2]);
#endif
#if LIGHTS > 3
  add_light(surface, 3, visible[3]);
#endif

  // Brighter from above and from the camera, so that shapes can still be read in the shade. The ground is matt.
  float shiny = GROUND == 1 && surface.id == u_ground_id ? 0.0 : 1.0;
  vec3 ambient = u_ambient * (SKY.x + SKY.y * surface.normal[UP] + SKY.z * shiny * dot(surface.normal, to_eye));
  vec4 color = vec4(sqrt(min(base * base * (ambient + direct) + shiny * gloss, 1.0)), 1);

#if GROUND
  if (surface.id == u_ground_id) {
#if CATCHER
    float kept = dot(ambient + direct, vec3(1)) / max(dot(ambient + unshadowed, vec3(1)), 1e-6);
    color = vec4(0, 0, 0, 1.0 - sqrt(kept));
#endif
    color *= 1.0 - smoothstep(u_ground_fade.x, u_ground_fade.y, distance(surface.position, u_ground_middle));
    color += (1.0 - color.a) * u_background;
  }
#endif
  return color;
}
