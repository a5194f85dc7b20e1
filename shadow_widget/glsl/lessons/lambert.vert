// Per vertex, the light is worked out here and the colour is interpolated. Per fragment, the normal is.
#include "camera"
#include "surface"
#include "lambert"

in vec4 a_position;
in vec3 a_normal;
in vec4 a_color;

uniform mat4 u_world;
uniform mat3 u_normal_matrix;
uniform int u_id;

out vec3 v_position;
out vec3 v_normal;
out vec3 v_color;

void main() {
  vec4 world = u_world * a_position;
  gl_Position = to_clip(world);
  v_position = world.xyz;
  v_normal = normalize((WRONG_NORMALS == 1 ? mat3(u_world) : u_normal_matrix) * a_normal);
  v_color = tint(u_id) * a_color.rgb;
#if PER_VERTEX
  v_color = lambert(v_color, v_normal, v_position);
#endif
}
