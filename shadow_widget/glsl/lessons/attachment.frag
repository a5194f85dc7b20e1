// Shows one of the off-screen textures.
in vec2 v_screen;

uniform sampler2D u_source;
uniform bool u_flip;
uniform int u_channel;  // -1 shows all of them.
uniform vec4 u_lens;
uniform vec2 u_distances;  // What black and white stand for in linear depth.

out vec4 color;

void main() {
  // Counted from the top left, as images are. A framebuffer's first row is its bottom one, hence the flip.
  vec2 uv = vec2(v_screen.x, 1.0 - v_screen.y);
  if (u_flip) uv.y = 1.0 - uv.y;
  vec4 texel = texture(u_source, uv);
#if LINEARISE
  float near = u_lens.z, far = u_lens.w;
  float away = near * far / (far - texel.r * (far - near));
  texel = vec4((away - u_distances.x) / (u_distances.y - u_distances.x));
#endif
  color = vec4(u_channel < 0 ? texel.rgb : vec3(texel[max(u_channel, 0)]), 1);
}
