// One light's visibility at every pixel, or -1 on the background.
#include "kept_surface"
#include "visibility"

out vec4 color;

void main() {
  Surface surface = kept_shape(ivec2(gl_FragCoord));
  color = vec4(-1);
  if (surface.id > 0) color = vec4(visibility(surface));
}
