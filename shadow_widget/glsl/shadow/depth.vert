// Places a mesh in front of the light.
#include "guard"
#include "light_sample"

in vec4 a_position;
in vec2 a_texcoord;
in vec4 a_color;

uniform mat4 u_world;
uniform mat4 u_light_matrix;  // The light's projection times its view.

#if PAINTED
out vec2 v_texcoord;
out vec4 v_color;
#endif

void main() {
  gl_Position = u_light_matrix * vec4(sheared_point((u_world * a_position).xyz), 1);
  gl_Position.xy += 2.0 * map_shift() * gl_Position.w;
#if PERSPECTIVE
  gl_Position = guarded(gl_Position, CUTOUT == 1 ? 1e-4 : 1e-2);
#endif
#if PAINTED
  v_texcoord = a_texcoord;
  v_color = a_color;
#endif
}
