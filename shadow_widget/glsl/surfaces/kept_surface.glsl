// The surface that surfaces.frag kept for a pixel.
#include "surface"

uniform sampler2D u_positions;
uniform sampler2D u_face_normals;
uniform sampler2D u_normals;
uniform sampler2D u_paints;

// Enough for the shadow test, at half the reads.
Surface kept_shape(ivec2 pixel) {
  vec4 position = texelFetch(u_positions, pixel, 0);
  vec4 face_normal = texelFetch(u_face_normals, pixel, 0);
  return Surface(position.xyz, face_normal.xyz, face_normal.xyz, vec3(1), int(position.w), int(face_normal.w));
}

Surface kept_surface(ivec2 pixel) {
  Surface surface = kept_shape(pixel);
  surface.normal = normalize(2.0 * texelFetch(u_normals, pixel, 0).xyz - 1.0);
  surface.paint = texelFetch(u_paints, pixel, 0).rgb;
  return surface;
}
