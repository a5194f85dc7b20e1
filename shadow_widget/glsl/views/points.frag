// The point at which each pixel's shadow is tested, and the number of its mesh.
#include "centred"
#include "kept_surface"

out vec4 color;

void main() {
  Surface surface = kept_place(v_screen);
  add_shape(surface, v_screen);
  color = vec4(centred(surface).position, surface.id);
}
