"""What all lessons share."""

from typing import Any, ClassVar

from ..widget.shadow_widget import ShadowWidget


class Lesson(ShadowWidget):
    """Nothing is added or smoothed, so that each pixel is exactly what the lesson's shaders make of it."""

    _mesh_options: ClassVar[dict[str, bool]] = {"textbook": True}

    def __init__(self, **settings: Any) -> None:
        plain = {"ground": False, "antialias": False, "refine": False, "ambient": 0.0, "background": "black"}
        super().__init__(**(plain | settings))
