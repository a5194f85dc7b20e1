// Over kept surfaces there is no depth buffer, so a line hides itself behind them.
in vec3 v_position;

uniform vec3 u_color;
uniform vec3 u_eye;
uniform sampler2D u_positions;

out vec4 color;

void main() {
#if KEPT
  vec4 surface = texelFetch(u_positions, ivec2(gl_FragCoord), 0);
  if (surface.w > 0.0 && distance(v_position, u_eye) > 1.005 * distance(surface.xyz, u_eye)) discard;
#endif
  color = vec4(u_color, 1);
}
