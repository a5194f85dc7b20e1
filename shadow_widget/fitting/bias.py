"""The constants of the automatic bias, which the shader and its numpy twin share."""

#: Added towards the light, in texel widths. It covers gentle curvature, which the receiver's plane does not.
TEXELS = 1.0
#: And this share of the depth that the receiver's slope gains across one texel. The GPU snaps vertices to a grid.
SLOPE_SHARE = 0.1
#: The steepest slope, as a tangent, that is followed. At the limit the plane would say nothing.
STEEPEST = 30.0
#: What float32 may lose on the way to a depth.
ROUNDING = 5e-7
