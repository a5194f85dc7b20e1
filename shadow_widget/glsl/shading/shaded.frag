// The finished picture. Light adds up linearly; squaring, and the root at the end, stand in for the screen's gamma.
#include "kept_surface"
#include "cone"

uniform sampler2D u_visibility0, u_visibility1, u_visibility2, u_visibility3;
uniform vec3 u_up;
uniform vec4 u_background;
uniform int u_ground_id;
uniform vec3 u_ground_middle;
uniform vec2 u_ground_fade;

out vec4 color;  // Multiplied by its alpha.

vec3 to_eye, direct = vec3(0), unshadowed = vec3(0), gloss = vec3(0);

void add_light(Surface surface, Light light, float visible) {
  vec3 direction = to_light(light, surface.position);
  float lambert = diffuse(surface.normal, direction);
  // Easing into the dark hides the facets that a smooth mesh shows along its own shadow's edge.
  vec3 arriving = light.color * (DIRECT_LIGHT * cone(light, direction) * smoothstep(0.0, 0.2, lambert));
  // Schlick's cheap stand-in for pow(cosine, SHININESS).
  float cosine = diffuse(surface.normal, normalize(direction + to_eye));
  float shine = cosine / (SHININESS - (SHININESS - 1.0) * cosine);
  unshadowed += arriving * lambert;
  direct += arriving * (lambert * visible);
  gloss += arriving * (GLOSS * shine * shine * visible);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord);
  Surface surface = kept_place(pixel);
  add_look(surface, pixel);
  to_eye = normalize(u_eye - surface.position);

  add_light(surface, u_lights[0], texelFetch(u_visibility0, pixel, 0).r);
#if LIGHTS > 1
  add_light(surface, u_lights[1], texelFetch(u_visibility1, pixel, 0).r);
#endif
#if LIGHTS > 2
  add_light(surface, u_lights[2], texelFetch(u_visibility2, pixel, 0).r);
#endif
#if LIGHTS > 3
  add_light(surface, u_lights[3], texelFetch(u_visibility3, pixel, 0).r);
#endif

  // Brighter from above and from the camera, so that shapes can still be read in the shade. The ground is matt.
  float shiny = GROUND == 1 && surface.id == u_ground_id ? 0.0 : 1.0;
  vec3 ambient = u_ambient * (SKY.x + dot(surface.normal, SKY.y * u_up + SKY.z * shiny * to_eye));
  vec3 base = albedo(surface);
  color = vec4(sqrt(min(base * base * (ambient + direct) + shiny * gloss, 1.0)), 1);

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
  if (surface.id == 0) color = u_background;
}
