// Each refinement sample sees the scene from another point of the light, through a slightly shifted map.
// Moving the light is the same as shearing the world the other way, which lets every sample share one matrix.
#include "constants"

uniform vec3 u_light_offset;  // From the light's middle to this sample's point of it.
uniform vec4 u_light_sway;    // For each point, how much of the light's move it follows.
uniform vec2 u_texel_shift;   // From -1/2 to 1/2.
uniform int u_map_size;

vec3 sheared_point(vec3 position) {
#if WIDE
  position -= u_light_offset * dot(u_light_sway, vec4(position, 1));
#endif
  return position;
}

vec3 sheared_normal(vec3 normal) {
#if WIDE
  normal += u_light_sway.xyz * dot(u_light_offset, normal);
#endif
  return normal;
}

// One texel, as a share of a map.
float texel_step() {
  return 1.0 / float(u_map_size);
}

vec2 map_shift() {
#if REFINING
  return u_texel_shift * texel_step();
#else
  return vec2(0);
#endif
}
