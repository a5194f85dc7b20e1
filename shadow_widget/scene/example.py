"""The shadows article's scene: a sphere and a cube over a floor, under a wide spot light."""

from typing import Any

from ..geometry.primitives import checker
from .mesh import Mesh

LIGHT: dict[str, Any] = {"position": (2.5, 4.8, 4.3), "target": (2.5, 0, 3.5), "field_of_view": 120}
CAMERA: dict[str, Any] = {"position": (6, 5, 7), "field_of_view": 60}


def meshes(around: int = 32, down: int = 24) -> list[Mesh]:
    """The sphere, the cube and the floor."""
    paint: dict[str, Any] = {"texture": checker(), "texture_filter": "nearest"}
    return [
        Mesh.sphere(around=around, down=down, position=(2, 3, 4), color=(1, 0.5, 0.5), **paint),
        Mesh.cube(2, position=(3, 1, 0), color=(0.5, 1, 0.5), **paint),
        Mesh.plane(20, name="floor", color=(0.5, 0.5, 1), **paint),
    ]
