// Antialiasing for a moving picture: where brightness jumps, blend with the neighbours along the edge.
in vec2 v_screen;

uniform sampler2D u_source;

out vec4 color;

float brightness(vec4 pixel) {
  return dot(pixel, vec4(0.3, 0.5, 0.2, -0.5));
}

void main() {
  vec2 right = dFdx(v_screen), up = dFdy(v_screen);
  vec4 middle = texture(u_source, v_screen);
  vec4 east = texture(u_source, v_screen + right), west = texture(u_source, v_screen - right);
  vec4 north = texture(u_source, v_screen + up), south = texture(u_source, v_screen - up);
  // An edge that runs across is a jump from south to north.
  vec2 along = abs(vec2(brightness(north - south), brightness(east - west)));
  vec2 weights = along.x + along.y < 0.06 ? vec2(0) : along / (3.0 * (along.x + along.y));
  color = middle + weights.x * (east + west - 2.0 * middle) + weights.y * (north + south - 2.0 * middle);
}
