// The mean of many tests over a disc of texels.
#include "tap"

uniform int u_sample;

const int TAPS = 24;
const mat2 GOLDEN_TURN = mat2(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));

// Each pixel starts its sunflower at another angle, which trades bands for a fine grain.
vec2 first_direction() {
  float turn = dot(gl_FragCoord.xy, vec2(0.75487767, 0.56984029));
#if REFINING
  turn += float(u_sample) * 0.41421356;
#endif
  float angle = 6.2831853 * fract(turn);
  return vec2(cos(angle), sin(angle));
}

float ring(int index) {
  return sqrt((float(index) + 0.5) / float(TAPS));
}

// The farther a texel is, the farther a curved surface may have left its plane.
float far_tap(Receiver receiver, vec2 offset) {
  receiver.room *= max(0.6 * length(offset), 1.0);
  return tap(receiver, centre_of(receiver.texel + offset));
}

float disc_mean(Receiver receiver, vec2 radius) {
  vec2 direction = first_direction();
  float lit = 0.0;
  for (int index = 0; index < TAPS; index++, direction = GOLDEN_TURN * direction) {
    lit += far_tap(receiver, radius * ring(index) * direction);
  }
  return lit / float(TAPS);
}
