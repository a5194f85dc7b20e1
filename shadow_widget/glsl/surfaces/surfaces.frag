// Keeps the camera's surfaces in textures, so that a change of light or colour need not draw them again.
#include "drawn_surface"

layout(location = 0) out vec4 position;
layout(location = 1) out vec4 face_normal;
layout(location = 2) out vec4 normal;
layout(location = 3) out vec4 paint;

// Ten bits each, in steps that hold -1, 0 and 1 exactly.
vec3 packed_normal(vec3 direction) {
  return (511.0 * direction + 511.0) / 1023.0;
}

void main() {
  Surface surface = drawn_surface();
  position = vec4(surface.position, surface.id);
  face_normal = vec4(packed_normal(surface.face_normal), float(surface.shadows) / 3.0);
  normal = vec4(packed_normal(surface.normal), 1);
  paint = vec4(surface.paint, 1);
}
