// Lines over the picture. u_world may be a projection run backwards, which is how a cube becomes a frustum.
#include "camera"

in vec4 a_position;

uniform mat4 u_world;

out vec3 v_position;

void main() {
  vec4 world = u_world * a_position;
  v_position = world.xyz / world.w;
  gl_Position = to_clip(vec4(v_position, 1));
}
