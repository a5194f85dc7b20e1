// Keeps a GPU from interpolating a whole triangle wrongly when one corner is level with the eye, so that w is near 0.
// That is common: a lamp at x = 0 over a table whose edge is at x = 0.
vec4 guarded(vec4 clip, float stir) {
  // At exactly 0 the corner has no place on the screen. A hair's breadth forwards gives it one.
  float size = abs(clip.x) + abs(clip.y), hair = 2e-5 * size;
  if (abs(clip.w) < hair) clip += vec4(0, 0, 1, 1) * (hair - clip.w);
  // SwiftShader interpolates from the farthest corner, but if two are equally far it can pick the third.
  // Scaling each corner by its own amount parts them. It moves nothing, but warps varyings by up to `stir`.
  return clip * (1.0 + stir * fract(dot(clip.xy, vec2(1237.1, 2731.7)) / (size + abs(clip.w) + 1e-30)));
}
