// The picture, from the kept surfaces and each light's visibility.
#include "kept_surface"
#include "shade"

uniform sampler2D u_visibility0, u_visibility1, u_visibility2, u_visibility3;

out vec4 color;

void main() {
  Surface surface = kept_place(v_screen);
  add_look(surface, v_screen);
  vec4 visible = texture(u_visibility0, v_screen);
#if LIGHTS > 1
  visible.y = texture(u_visibility1, v_screen).r;
#endif
#if LIGHTS > 2
  visible.z = texture(u_visibility2, v_screen).r;
#endif
#if LIGHTS > 3
  visible.w = texture(u_visibility3, v_screen).r;
#endif
  vec4 shaded = shade(surface, albedo(surface), visible);
  color = surface.id == 0 ? u_background : shaded;
}
