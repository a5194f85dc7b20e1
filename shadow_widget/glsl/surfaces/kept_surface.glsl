// The surface that surfaces.frag kept for a place on the screen.
#include "surface"

in vec2 v_screen;

uniform sampler2D u_positions;
uniform sampler2D u_face_normals;
uniform sampler2D u_normals;
uniform sampler2D u_paints;

// A software GPU pays for each read, and twice as much for a texelFetch. So there is a way to get each half alone.
Surface kept_place(vec2 place) {
  vec4 position = texture(u_positions, place);
  return Surface(position.xyz, vec3(0), vec3(0), vec3(1), int(position.w), UNSHADOWED);
}

// Adds what the shadow test needs.
void add_shape(inout Surface surface, vec2 place) {
  vec4 kept = texture(u_face_normals, place);
  surface.face_normal = (1023.0 * kept.xyz - 511.0) / 511.0;
  surface.shadows = int(3.0 * kept.w + 0.5);
}

// Adds what shading needs.
void add_look(inout Surface surface, vec2 place) {
  surface.normal = (1023.0 * texture(u_normals, place).xyz - 511.0) / 511.0;
#if PAINTED
  surface.paint = texture(u_paints, place).rgb;
#endif
}

Surface kept_surface(vec2 place) {
  Surface surface = kept_place(place);
  add_shape(surface, place);
  add_look(surface, place);
  return surface;
}
