// Colour from the normal, or no colour at all.
#if PRECISION_LINE
precision highp float;
#endif

#if FLOAT_INPUT
in vec3 v_normal;
#endif

#if OUTPUT
out vec4 color;

void main() {
  color = vec4(0.5 + 0.5 * v_normal, 1);
}
#else
void main() {}
#endif
