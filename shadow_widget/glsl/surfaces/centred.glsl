// The GPU rounds vertices to a grid, so a surface's point can be a sixteenth of a pixel off. With a good map
// that is much of the error left. On a floor that runs far beyond a close-up, it can be many pixels.
// So slide the point along its triangle to the ray through the pixel's centre.
#include "camera"
#include "eye"
#include "surface"

// `pixel` is as gl_FragCoord counts.
Surface centred(Surface surface, vec2 pixel) {
#if CENTRED
  vec2 ndc = 2.0 * (JITTER == 1 ? pixel - u_pixel_shift : pixel) / u_resolution - 1.0;
  vec3 ray = normalize(vec3(ndc / vec2(u_projection[0][0], u_projection[1][1]), -1) * mat3(u_view));
  vec3 seen = surface.position - u_eye, gap = dot(seen, ray) * ray - seen;
  float facing = dot(ray, surface.face_normal);
  if (abs(facing) >= GRAZING) surface.position += gap - ray * dot(gap, surface.face_normal) / facing;
#endif
  return surface;
}
