#include "lambert"

in vec3 v_position;
in vec3 v_normal;
in vec3 v_color;

out vec4 color;

void main() {
#if PER_VERTEX
  color = vec4(v_color, 1);
#else
  color = vec4(lambert(v_color, v_normal, v_position), 1);
#endif
}
