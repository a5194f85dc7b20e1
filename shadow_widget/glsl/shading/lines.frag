// Kept surfaces have no depth buffer, and the ground is not in the one that there is. So a line hides itself.
in vec3 v_position;

uniform vec3 u_color;
uniform vec3 u_eye, u_ground_middle;
uniform sampler2D u_positions;

out vec4 color;

void main() {
#if KEPT
  vec4 surface = texelFetch(u_positions, ivec2(gl_FragCoord), 0);
  if (surface.w > 0.0 && distance(v_position, u_eye) > 1.005 * distance(surface.xyz, u_eye)) discard;
#elif GROUND
  float eye_height = (u_eye - u_ground_middle)[UP];
  if (eye_height > 0.0 && (v_position - u_ground_middle)[UP] < -0.005 * eye_height) discard;
#endif
  color = vec4(u_color, 1);
}
