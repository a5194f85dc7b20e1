// While the picture is still, its passes run again and again, and the results are averaged.
// Each sequence spreads evenly however early it is cut short, and none keeps step with another.
#include "constants"

uniform int u_sample;

// Within one pixel, for antialiasing.
vec2 pixel_shift() {
  return fract(0.5 + float(u_sample) * vec2(0.41421356, 0.73205081)) - 0.5;
}

// Within one texel: the plastic number's sequence.
vec2 texel_shift() {
  return fract(0.5 + float(u_sample) * vec2(0.75487767, 0.56984029)) - 0.5;
}

// In the unit disc: a sunflower whose rings are visited in bit-reversed order.
vec2 disc_point() {
  float area = 0.5 / float(SOFT_SAMPLES);
  for (int bit = 0; bit < 8; bit++) area += float((u_sample >> bit) & 1) / float(2 << bit);
  float angle = GOLDEN_ANGLE * float(u_sample);
  return sqrt(area) * vec2(cos(angle), sin(angle));
}

// In the unit ball.
vec3 ball_point() {
  vec2 disc = disc_point();
  float height = 1.0 - 2.0 * dot(disc, disc);
  float radius = pow(fract(0.5 + float(u_sample) * 0.30277564), 1.0 / 3.0);
  return radius * vec3(normalize(disc) * sqrt(1.0 - height * height), height);
}
