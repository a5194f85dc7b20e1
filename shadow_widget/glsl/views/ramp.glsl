// A colour scale, from 0 to 1. Python gives the legend the same colours.
uniform vec3 u_ramp[5];

vec3 ramp(float share) {
  float place = 4.0 * clamp(share, 0.0, 1.0);
  int stop = min(int(place), 3);
  return mix(u_ramp[stop], u_ramp[stop + 1], place - float(stop));
}
