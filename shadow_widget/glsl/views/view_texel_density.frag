// How many pixels wide a texel looks. Above 1, shadow edges are coarser than the picture.
#include "inspect"
#include "ramp"

uniform vec4 u_lens;  // Field of view in radians, aspect, near and far.

out vec4 color;

void main() {
  Surface surface = inspected(gl_FragCoord.xy);
  int map = first_map(surface.position);
  color = vec4(vec3(0.7 * relief(surface)), 1);
  if (map < MAPS) {
    Receiver receiver = receive(map, project(map, surface.position), surface.face_normal);
    vec3 to_eye = u_eye - surface.position;
    float pixel = length(to_eye) * 2.0 * tan(0.5 * u_lens.x) / u_resolution.y;
    float pixel_area = pixel * pixel / abs(dot(surface.face_normal, normalize(to_eye)));
    float texel_area = receiver.texel_size.x * receiver.texel_size.y / abs(receiver.facing);
    float octaves = 0.5 * log2(texel_area / pixel_area);
    vec2 texel = floor(receiver.texel);
    float chequer = mod(texel.x + texel.y, 2.0) * 0.12 * smoothstep(1.0, 2.0, octaves);
    color.rgb = ramp(0.5 + 0.5 * octaves / DENSITY_OCTAVES) * (0.5 + 0.5 * relief(surface) - chequer);
  }
  if (surface.id == 0) color = vec4(0);
}
