// The surface of the triangle that is being drawn.
#include "surface"
#include "cutout"

in vec3 v_position;
in vec3 v_normal;

uniform int u_id;
uniform int u_shadows;

Surface drawn_surface() {
  // The steps from pixel to pixel are scaled up, or their product could be too small to square.
  vec3 face_normal = normalize(cross(1e3 * dFdx(v_position), dFdy(v_position)));
  // A sliver seen edge on has no normal. NaN fails every comparison.
  if (!(dot(face_normal, face_normal) > 0.5)) face_normal = vec3(0, 1, 0);
  vec3 normal = v_normal == vec3(0) ? face_normal : normalize(v_normal);
  vec3 paint = vec3(1);
#if PAINTED
  paint = texture(u_texture, v_texcoord).rgb * v_color.rgb;
#endif
  cut_holes();
  return Surface(v_position, dot(normal, face_normal) < 0.0 ? -normal : normal, face_normal, paint, u_id, u_shadows);
}
