// The GPU's own numbers for one pixel's shadow test, one step to a texel.
#include "inspect"
#include "bias"

uniform ivec2 u_pixel;
uniform sampler2D u_source;

out vec4 color;

void main() {
  Surface surface = inspected(vec2(u_pixel) + 0.5);
  int map = first_map(surface.position) % MAPS;
  Receiver receiver = receive(map, project(map, surface.position), surface.face_normal);
  vec2 centre = floor(receiver.texel) + 0.5;
  vec4 steps[3] = vec4[](
    vec4(surface.position, surface.id),
    project(map, surface.position),
    vec4(stored_depth(map, centre), bias(receiver, centre - receiver.texel), texelFetch(u_source, u_pixel, 0).r, map)
  );
  color = steps[int(gl_FragCoord.x)];
}
