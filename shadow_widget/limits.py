"""The most that the widget accepts. Anything past these is refused before work starts."""

TRIANGLES = 20_000_000
FILE_BYTES = 2 * 1024**3
#: Pixels a side. A GPU may allow less, which the widget then reports.
TEXTURE_SIZE = 16_384
MAP_SIZE = 16_384
PICTURE_SIZE = 4096
#: No number may be larger, and none that divides may be closer to 0. Past these, float32 would overflow.
LARGEST, SMALLEST = 1e15, 1e-15
LIGHTS = 4
CASCADES = 4
