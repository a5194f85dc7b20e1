"""The eye that the picture is seen from."""

import math

from .. import matrices
from ..fitting.stage import Stage
from ..matrices import Array
from .traits import Number, Triple
from .viewpoint import Viewpoint


class Camera(Viewpoint):
    """A perspective camera. Dragging the picture changes ``position`` and ``target``."""

    position = Triple((6, 5, 7), "Where the eye is.")
    target = Triple((0, 0, 0), "The point in the middle of the picture, which an orbit turns about.")
    field_of_view = Number(45.0, "Degrees from the bottom of the picture to the top.", above=0, below=180)
    near: Number[float | None] = Number(None, "Nothing closer is drawn. None: work it out.")
    far: Number[float | None] = Number(None, "Nothing farther is drawn. None: work it out.")

    @property
    def view_matrix(self) -> Array:
        """From the world to the camera."""
        return self._view(self._scene._staged if self._scene else Stage.empty())

    @property
    def projection_matrix(self) -> Array:
        """From the camera to clip space, at the widget's aspect ratio."""
        scene = self._scene
        return (
            self._projection(scene._staged, scene.width / scene.height)
            if scene
            else self._projection(Stage.empty(), 4 / 3)
        )

    def _view(self, stage: Stage) -> Array:
        return matrices.look_at(self.position, self.target, stage.up)

    def _projection(self, stage: Stage, aspect: float) -> Array:
        return matrices.perspective(self.field_of_view, aspect, *self._planes(stage))

    def _planes(self, stage: Stage) -> tuple[float, float]:
        # js/src/camera.ts chooses the same planes while the camera is dragged. `verify` checks that they agree.
        reach = 2 * (math.dist(self.position, stage.centre) + stage.reach)
        far = self.far or max(reach, 2 * (self.near or 0))
        near = self.near or 0.01 * min(math.dist(self.position, self.target), far / 2)
        return near, far
