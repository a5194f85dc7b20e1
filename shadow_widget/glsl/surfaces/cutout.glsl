// Holes, cut alike in the picture and in the shadow map.
#if PAINTED
in vec2 v_texcoord;
in vec4 v_color;
uniform sampler2D u_texture;
uniform float u_cutoff;
#endif

void cut_holes() {
#if CUTOUT
  // Level 0, because a mipmap's averaged alpha would make the holes depend on the distance.
  if (textureLod(u_texture, v_texcoord, 0.0).a * v_color.a < u_cutoff) discard;
#endif
}
