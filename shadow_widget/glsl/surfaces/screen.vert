// One triangle that covers the target.
out vec2 v_screen;  // From (0, 0) at the bottom left to (1, 1).

void main() {
  v_screen = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2.0 * v_screen - 1.0, 0, 1);
}
