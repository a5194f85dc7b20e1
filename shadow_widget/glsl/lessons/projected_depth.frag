// The same projector, with the shadow map as its slide. Dark is near the light, and white is far from it.
#include "drawn_surface"
#include "shadow_map"

out vec4 color;

void main() {
  Surface surface = drawn_surface();
  vec4 projected = project(0, surface.position);
  float stored = stored_depth(0, projected.xy * float(u_map_size));
  color = vec4(mix(albedo(surface), vec3(stored), coverage(0, projected)), 1);
}
