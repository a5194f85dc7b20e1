// The shadow test with no lighting: a surface keeps its colour, or is black.
#include "drawn_surface"
#include "visibility"

uniform vec3 u_ambient;

out vec4 color;

void main() {
  Surface surface = drawn_surface();
  color = vec4(albedo(surface) * mix(u_ambient, vec3(1), visibility(surface)), 1);
}
