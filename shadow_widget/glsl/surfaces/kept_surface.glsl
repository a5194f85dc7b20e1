// The surface that surfaces.frag kept for a pixel.
#include "surface"

uniform sampler2D u_positions;
uniform sampler2D u_face_normals;
uniform sampler2D u_normals;
uniform sampler2D u_paints;

// Each read costs a software GPU a millisecond a picture, so there is a way to get each half alone.
Surface kept_place(ivec2 pixel) {
  vec4 position = texelFetch(u_positions, pixel, 0);
  return Surface(position.xyz, vec3(0), vec3(0), vec3(1), int(position.w), UNSHADOWED);
}

// Adds what the shadow test needs.
void add_shape(inout Surface surface, ivec2 pixel) {
  vec4 kept = texelFetch(u_face_normals, pixel, 0);
  surface.face_normal = (1023.0 * kept.xyz - 511.0) / 511.0;
  surface.shadows = int(3.0 * kept.w + 0.5);
}

// Adds what shading needs.
void add_look(inout Surface surface, ivec2 pixel) {
  surface.normal = (1023.0 * texelFetch(u_normals, pixel, 0).xyz - 511.0) / 511.0;
#if PAINTED
  surface.paint = texelFetch(u_paints, pixel, 0).rgb;
#endif
}

Surface kept_surface(ivec2 pixel) {
  Surface surface = kept_place(pixel);
  add_shape(surface, pixel);
  add_look(surface, pixel);
  return surface;
}
