// The camera's depths. The depth buffer itself lacks the ground, which is drawn behind everything.
#include "centred"
#include "kept_surface"

out vec4 color;

void main() {
  Surface surface = centred(kept_surface(v_screen), gl_FragCoord.xy);
  vec4 clip = to_clip(vec4(surface.position, 1));
  color = vec4(surface.id == 0 ? 1.0 : 0.5 * clip.z / clip.w + 0.5);
}
