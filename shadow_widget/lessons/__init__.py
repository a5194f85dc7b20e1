"""Widgets that are set up as the steps of the three articles."""

from typing import Any

from ..widget.shadow_widget import ShadowWidget

NAMES = ("projection", "depth", "basic", "bias", "spot", "directional", "per_vertex", "torus_normals", "torus_depth")


def lesson(name: str, **options: Any) -> ShadowWidget:
    """A widget that is set up as one step of the course. ``options`` set its traits.

    - Shadows: ``"projection"`` (give it ``image=``), ``"depth"``, ``"basic"``, ``"bias"``,
      ``"spot"``, ``"directional"``.
    - Lighting: ``"per_vertex"``.
    - Framebuffers: ``"torus_normals"``, ``"torus_depth"``.
    """
    from .per_vertex import PerVertexLesson
    from .shadows import STEPS, ProjectionLesson, ShadowLesson
    from .torus import TorusLesson

    if name == "projection":
        return ProjectionLesson(name, **options)
    if name in STEPS:
        return ShadowLesson(name, **options)
    if name == "per_vertex":
        return PerVertexLesson(**options)
    if name in NAMES:
        return TorusLesson(**{"show": "depth" if name == "torus_depth" else "color", **options})
    raise ValueError(f"name must be one of {', '.join(map(repr, NAMES))}, not {name!r}")
