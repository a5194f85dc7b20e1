// One light's visibility at every pixel, or -1 on the background.
#include "camera"
#include "kept_surface"
#include "visibility"

uniform vec3 u_eye;

out vec4 color;

// The GPU rounds vertices to a grid, so the kept point can be a sixteenth of a pixel off. With a good map
// that is much of the error left, so slide the point along its triangle to the ray through the pixel's centre.
vec3 on_pixel_ray(Surface surface) {
  vec2 ndc = 2.0 * gl_FragCoord.xy / u_resolution - 1.0;
  vec3 ray = normalize(vec3(ndc / vec2(u_projection[0][0], u_projection[1][1]), -1) * mat3(u_view));
  vec3 seen = surface.position - u_eye, gap = dot(seen, ray) * ray - seen;
  float facing = dot(ray, surface.face_normal);
  return abs(facing) < 0.05 ? surface.position : surface.position + gap - ray * dot(gap, surface.face_normal) / facing;
}

void main() {
  Surface surface = kept_place(ivec2(gl_FragCoord));
  add_shape(surface, ivec2(gl_FragCoord));
#if CENTRED
  surface.position = on_pixel_ray(surface);
#endif
  color = vec4(surface.id == 0 ? -1.0 : visibility(surface));
}
