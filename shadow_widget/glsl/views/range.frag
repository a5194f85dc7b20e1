// The least and greatest depth in one block of the source, leaving out texels that saw nothing.
uniform sampler2D u_source;
uniform int u_blocks;

out vec4 color;

void main() {
  ivec2 size = textureSize(u_source, 0), block = ivec2(gl_FragCoord);
  ivec2 start = block * size / u_blocks, end = (block + 1) * size / u_blocks;
  vec2 range = vec2(1, 0);
  for (int y = start.y; y < end.y; y++) {
    for (int x = start.x; x < end.x; x++) {
      vec2 found = texelFetch(u_source, ivec2(x, y), 0).xy;
      if (found.x < 1.0) range = vec2(min(range.x, found.x), max(range.y, max(found.x, found.y)));
    }
  }
  color = vec4(range.x, u_blocks == 1 ? max(range.x, range.y) : range.y, 0, 1);
}
