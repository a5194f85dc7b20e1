"""What all lessons share."""

from typing import Any, ClassVar, NoReturn

from traitlets import Enum

from ..analysis import CannotCompute
from ..widget.shadow_widget import ShadowWidget


class Lesson(ShadowWidget):
    """Nothing is added or smoothed, so that each pixel is exactly what the lesson's shaders make of it."""

    _mesh_options: ClassVar[dict[str, bool]] = {"textbook": True}

    def __init__(self, **settings: Any) -> None:
        plain = {"ground": False, "antialias": False, "refine": False, "ambient": 0.0, "background": "black"}
        super().__init__(**(plain | settings))


class UnshadowedLesson(Lesson):
    """A lesson with passes of its own, and no shadow map."""

    view = Enum(["shaded"], "shaded", help="What the picture shows.")

    def _snapshot(self) -> NoReturn:
        raise CannotCompute("This lesson has no shadows to compute. Its notebook predicts its colours in numpy.")

    def _live_probe(self) -> None:
        return None
