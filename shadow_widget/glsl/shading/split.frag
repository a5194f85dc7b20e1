// One visibility to the left of the divider, and another to the right.
in vec2 v_screen;

uniform sampler2D u_left, u_right;
uniform float u_divider;

out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord);
  color = v_screen.x < u_divider ? texelFetch(u_left, pixel, 0) : texelFetch(u_right, pixel, 0);
}
