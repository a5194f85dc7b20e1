// Places a mesh in front of the camera.
#include "camera"
#include "tint"

in vec4 a_position;
in vec3 a_normal;
in vec2 a_texcoord;
in vec4 a_color;

uniform mat4 u_world;
uniform mat3 u_normal_matrix;

out vec3 v_position;
out vec3 v_normal;
#if PAINTED
out vec2 v_texcoord;
out vec4 v_color;
#endif
#if TINTED
uniform int u_id;
flat out vec3 v_tint;
#endif

void main() {
  vec4 world = u_world * a_position;
  gl_Position = to_clip(world);
  v_position = world.xyz;
  v_normal = u_normal_matrix * a_normal;
#if PAINTED
  v_texcoord = a_texcoord;
  v_color = a_color;
#endif
#if TINTED
  v_tint = tint(u_id);
#endif
}
