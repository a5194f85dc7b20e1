// Copies a texture: into a running mean, or into a format that can be read back.
uniform sampler2D u_source;

out vec4 color;

void main() {
  color = texelFetch(u_source, ivec2(gl_FragCoord), 0);
}
