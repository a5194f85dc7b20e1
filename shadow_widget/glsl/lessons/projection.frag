// A slide projector: wherever a point falls inside the light's frustum, it takes the slide's colour.
#include "drawn_surface"
#include "project"

uniform sampler2D u_slide;

out vec4 color;

void main() {
  Surface surface = drawn_surface();
  vec4 projected = project(0, surface.position);
  vec4 slide = texture(u_slide, projected.xy);
  color = vec4(mix(albedo(surface), slide.rgb, slide.a * coverage(0, projected)), 1);
}
