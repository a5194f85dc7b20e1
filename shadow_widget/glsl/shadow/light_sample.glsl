// Each refinement sample sees the scene from another point of the light, through a slightly shifted map.
// Moving the light is the same as shearing the world the other way, which lets every sample share one matrix.
#include "sample"

uniform mat3 u_light_axes;  // Scaled to the light's radius.
uniform vec4 u_light_sway;  // For each point, how much of the light's move it follows.
uniform int u_map_size;

vec3 light_offset() {
  return u_light_axes * (MAPS == 6 ? ball_point() : vec3(disc_point(), 0));
}

vec3 sheared_point(vec3 position) {
#if WIDE
  position -= light_offset() * dot(u_light_sway, vec4(position, 1));
#endif
  return position;
}

vec3 sheared_normal(vec3 normal) {
#if WIDE
  normal += u_light_sway.xyz * dot(light_offset(), normal);
#endif
  return normal;
}

// One texel, as a share of a map.
float texel_step() {
  return 1.0 / float(u_map_size);
}

vec2 map_shift() {
#if REFINING
  return texel_shift() * texel_step();
#else
  return vec2(0);
#endif
}
