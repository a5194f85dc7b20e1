"""Numbers that both GLSL and Python need. Shaders get them with ``#include "constants"``."""

import math

from ..fitting import bias
from ..scene.lights import PCSS_REACH

#: How a surface takes shadows: not at all, as usual, or as a thick floor, which is dark where it is turned away.
UNSHADOWED, SHADOWED, SLAB = 0, 1, 2
#: Mesh colours are kept in a texture whose rows are this long.
TINTS_ACROSS = 1024

#: Where a pixel's ray meets a normal at a smaller cosine than this, centred.glsl would slide the point too far.
GRAZING = 0.05

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

#: The built-in shading. With the default ambient light, a surface that faces the light shows its own colour.
DIRECT_LIGHT, GLOSS, SHININESS = 0.78, 0.1, 32.0
#: Ambient light's constant share, the share that follows "up", and the share that follows the camera.
SKY = (0.72, 0.28, 0.3)

#: The texel density view runs this many doublings either side of one pixel.
DENSITY_OCTAVES = 3.0
DEGREES_PER_FRAME = 1.5


def glsl() -> str:
    values = {name: value for name, value in globals().items() if name.isupper()}
    values |= {f"BIAS_{name}": value for name, value in vars(bias).items() if name.isupper()}
    values |= {"SKY": f"vec3{SKY}", "PCSS_REACH": PCSS_REACH}
    return "// Written by Python.\n" + "".join(f"#define {name} {value}\n" for name, value in values.items())
