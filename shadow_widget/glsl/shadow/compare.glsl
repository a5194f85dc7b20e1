// The shadow test: 1 if the point is lit, 0 if the light saw something nearer.
// A texel that is still 1 saw nothing, so it cannot shadow a point beyond the far plane.
float compare(float stored, float depth) {
  return 1.0 - float(stored <= depth) * float(stored < 1.0);
}
