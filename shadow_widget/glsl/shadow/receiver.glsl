// How the surface around a point lies in the shadow map.
#include "project"

struct Receiver {
  int map;
  vec2 texel;       // In texels from the map's corner.
  float depth;
  vec2 slope;       // The depth that the surface's plane gains in one texel.
  vec2 texel_size;  // In world units.
  float steepness;  // The depth gained in one world unit away from the light.
  float rounding;   // The depth that float32 may have lost.
  float facing;     // The cosine between the normal and the way to the light.
};

Receiver receive(int map, vec3 position, vec3 normal) {
  vec4 projected = project(map, position);
  mat4 rows = transpose(u_texture_matrix[map]);
  // The gradients of u, v and depth, by the quotient rule.
  vec3 u = (rows[0].xyz - projected.x * rows[3].xyz) / projected.w;
  vec3 v = (rows[1].xyz - projected.y * rows[3].xyz) / projected.w;
  vec3 z = (rows[2].xyz - projected.z * rows[3].xyz) / projected.w;
  vec3 lengths = vec3(length(u), length(v), length(z));
  u /= lengths.x;
  v /= lengths.y;
  z /= lengths.z;
  // A projection keeps planes flat, so the plane's slope is exact however far a filter reaches.
  vec3 to_light = cross(u, v);
  float facing = dot(normal, to_light);
  vec2 tangent = -vec2(dot(normal, cross(v, z)), dot(normal, cross(z, u))) / (facing == 0.0 ? 1e-9 : facing);
  vec2 texel_size = 1.0 / (float(u_map_size) * lengths.xy);
  vec2 slope = clamp(tangent, -BIAS_STEEPEST, BIAS_STEEPEST) * texel_size * lengths.z;
  float rounding = BIAS_ROUNDING * (1.0 + length(position) * lengths.z);
  return Receiver(map, projected.xy * float(u_map_size), projected.z, slope, texel_size, lengths.z, rounding, facing);
}
