// A vertex exactly level with the eye has w = 0, and some GPUs then interpolate its whole triangle wrongly.
// That is common: a lamp at x = 0 over a table whose edge is at x = 0. A hair's breadth forwards avoids it.
vec4 guarded(vec4 clip) {
  float hair = 2e-5 * (abs(clip.x) + abs(clip.y));
  return abs(clip.w) < hair ? clip + vec4(0, 0, 1, 1) * (hair - clip.w) : clip;
}
