"""What cameras and lights have in common."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from traitlets import validate

from .. import limits
from .settings import Settings
from .traits import refusal

if TYPE_CHECKING:
    from .scene import Scene


class Viewpoint(Settings):
    """Its matrices depend on the scene that it was last put into: on what is up, and on what there is to see."""

    @property
    def _scene(self) -> Scene | None:
        return next(filter(None, (owner() for owner in reversed(self._owners))), None)

    @validate("position", "target", "near", "far", "perspective")
    def _check_frustum(self, proposal: Any) -> Any:
        name = proposal.trait.name
        now: dict[str, Any] = {key: getattr(self, key, None) for key in ("position", "target", "near", "far")}
        now = {**now, "perspective": getattr(self, "perspective", True), name: proposal.value}
        if now["target"] and math.dist(now["position"], now["target"]) < limits.SMALLEST:
            raise refusal(self, name, f"must leave position and target apart, but both would be {now['position']}")
        if now["near"] is not None and now["far"] is not None and now["near"] >= now["far"]:
            raise refusal(self, name, f"must keep near below far, but they would be {now['near']} and {now['far']}")
        for plane in ("near", "far"):
            if now["perspective"] and now[plane] is not None and now[plane] < limits.SMALLEST:
                raise refusal(self, plane, f"must be above 0 in perspective, not {now[plane]}")
        return proposal.value
