// How the surface around a point lies in the shadow map.
#include "project"

uniform vec4 u_map_window[MAPS];  // Its corner and its size: lengths or, in perspective, lengths at a distance of 1.
uniform vec2 u_map_planes[MAPS];  // Near and far.

struct Receiver {
  int map;
  vec2 texel;       // In texels from the map's corner.
  float depth;
  vec2 slope;       // The depth that the surface's plane gains in one texel.
  vec2 texel_size;  // In world units.
  float facing;     // Above 0 if the surface faces the light. For parallel rays, the cosine.
  float room;       // The depth by which a texel may stand above that plane and still be this surface.
};

Receiver receive(int map, vec4 projected, vec3 normal) {
  vec4 window = u_map_window[map], turned = mat3x4(u_texture_matrix[map]) * normal;
  vec2 planes = u_map_planes[map], texel_size = window.zw * texel_step();
  float depth_per_length = 1.0 / (planes.y - planes.x);
  // With the window's scaling undone, this is the normal along the map's right and up.
  vec2 tilt = window.zw * turned.xy;
#if PERSPECTIVE
  tilt += window.xy * turned.w;
  float facing = -turned.w - dot(tilt, window.xy + window.zw * projected.xy);
  texel_size *= projected.w;
  depth_per_length *= planes.x * planes.y / (projected.w * projected.w);
#else
  float facing = turned.z * (planes.x - planes.y);
#endif
  // A projection keeps planes flat, so the plane's slope holds however far a filter reaches.
  vec2 texel_depth = texel_size * depth_per_length;
  vec2 slope = clamp(tilt / (facing + 1e-9), -BIAS_STEEPEST, BIAS_STEEPEST) * texel_depth;
  vec2 room = 0.5 * BIAS_TEXELS * texel_depth + BIAS_SLOPE_SHARE * abs(slope);
  return Receiver(map, projected.xy * float(u_map_size), projected.z, slope, texel_size, facing, room.x + room.y + BIAS_ROUNDING);
}
