// The shadow test alone: white is lit and black is shadowed.
uniform sampler2D u_source;

out vec4 color;

void main() {
  float visible = texelFetch(u_source, ivec2(gl_FragCoord), 0).r;
  color = visible < 0.0 ? vec4(0.55, 0.63, 0.72, 1) : vec4(vec3(visible), 1);
}
