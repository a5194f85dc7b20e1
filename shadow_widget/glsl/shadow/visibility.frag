// One light's visibility at every pixel, or -1 on the background.
#include "kept_surface"
#include "centred"
#include "visibility"

out vec4 color;

void main() {
  Surface surface = kept_place(v_screen);
  add_shape(surface, v_screen);
  // Rounded, so that a filter's sum of weights leaves exactly 0 and 1.
  color = vec4(surface.id == 0 ? -1.0 : round(4096.0 * visibility(centred(surface, gl_FragCoord.xy))) / 4096.0);
}
