// Antialiasing for a moving picture: where brightness jumps, blend along the edge.
in vec2 v_screen;

uniform sampler2D u_source;
uniform vec2 u_resolution;

out vec4 color;

vec4 near(vec2 offset) {
  return textureLod(u_source, v_screen + offset / u_resolution, 0.0);
}

float brightness(vec2 offset) {
  return dot(near(offset), vec4(0.3, 0.5, 0.2, -0.5));
}

void main() {
  color = texelFetch(u_source, ivec2(gl_FragCoord), 0);
  // Each read falls between four pixels, and so averages them.
  float rising = brightness(vec2(0.5, 0.5)) - brightness(vec2(-0.5, -0.5));
  float falling = brightness(vec2(0.5, -0.5)) - brightness(vec2(-0.5, 0.5));
  vec2 along = vec2(falling - rising, rising + falling);
  if (length(along) < 0.06) return;
  along *= min(1.2 / length(along), 0.35 / min(abs(along.x), abs(along.y)));
  color = (color + near(along) + near(-along)) / 3.0;
}
