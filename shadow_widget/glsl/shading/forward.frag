// The picture of a small scene under one light, straight from its triangles.
#include "drawn_surface"
#include "centred"
#include "visibility"
#include "shade"

flat in vec3 v_tint;

out vec4 color;

void main() {
  Surface surface = drawn_surface();
  color = shade(surface, surface.paint * v_tint, vec4(visibility(centred(surface, gl_FragCoord.xy))));
}
