// The point at which each pixel's shadow is tested, and the number of its mesh.
#include "centred"
#include "kept_surface"

out vec4 color;

void main() {
  Surface surface = centred(kept_surface(v_screen), gl_FragCoord.xy);
  color = vec4(surface.position, surface.id);
}
