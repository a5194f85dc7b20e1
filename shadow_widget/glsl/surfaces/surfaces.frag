// Keeps the camera's surfaces in textures, so that a change of light or colour need not draw them again.
#include "drawn_surface"

layout(location = 0) out vec4 position;
layout(location = 1) out vec4 face_normal;
layout(location = 2) out vec4 normal;
layout(location = 3) out vec4 paint;

void main() {
  Surface surface = drawn_surface();
  position = vec4(surface.position, surface.id);
  face_normal = vec4(surface.face_normal, surface.flags);
  normal = vec4(0.5 + 0.5 * surface.normal, 1);
  paint = vec4(surface.paint, 1);
}
