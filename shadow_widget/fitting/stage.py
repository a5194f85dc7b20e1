"""A snapshot of where everything stands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry import primitives
from ..geometry.outline import FLATNESS, bounds
from ..geometry.shape import Shape
from ..matrices import CLIP_CORNERS, Array, scale, spare_up, transform_points, translate

#: The built-in ground reaches this many scene radii from the middle, and starts to fade at the first figure.
GROUND_FADE = (1.5, 6.0)
#: This many bodies, the largest, are fitted by their outlines and searched for a floor. Boxes do for the others.
_DETAILED = 12


@dataclass(eq=False, repr=False)
class Body:
    """A shape in its place."""

    shape: Shape
    #: From the shape's own coordinates to the world.
    matrix: Array
    casts: bool
    receives: bool

    @cached_property
    def corners(self) -> Array:
        return transform_points(self.matrix, np.where(CLIP_CORNERS < 0, *self.shape.bounds))

    @cached_property
    def box(self) -> Array:
        return np.array([self.corners.min(0), self.corners.max(0)])

    @cached_property
    def outline(self) -> Array:
        return transform_points(self.matrix, self.shape.outline)

    def lowest(self, up: Array) -> float:
        direction = up @ self.matrix[:3, :3]
        if np.count_nonzero(np.abs(direction) > 1e-12 * np.abs(direction).max()) == 1:
            return float((self.corners @ up).min())  # Upright, so its box touches it.
        return float((self.shape.points @ direction.astype(np.float32)).min() + self.matrix[:3, 3] @ up)


def _main_axes(points: Array) -> Array:
    return np.linalg.svd(points - points.mean(0), full_matrices=False)[2]


def _sizes(points: Array) -> Array:
    """Length, width and thickness."""
    return np.ptp(points @ _main_axes(points).T, axis=0)


class Stage:
    def __init__(self, bodies: Sequence[Body], up: Array, ground: bool, ground_level: float | None = None) -> None:
        self.up = up
        self.props = list(bodies)
        self.boxes = np.array([body.box for body in bodies]).reshape(-1, 2, 3)
        self.box = bounds(self.boxes.reshape(-1, 3)) if bodies else np.array([[-1.0] * 3, [1.0] * 3])
        self.centre = self.box.mean(0)
        self.radius = math.dist(*self.box) / 2 or 1.0
        self.ground = self._ground(ground_level) if ground else None
        self.bodies = [*bodies, self.ground] if self.ground else self.props
        #: The corners of a box round everything, the ground too.
        self.extent = np.vstack(
            [np.where(CLIP_CORNERS < 0, *self.box), *([self.ground.corners] if self.ground else [])]
        )
        self.reach = float(np.linalg.norm(self.extent - self.centre, axis=1).max()) or 1.0
        self.gpu_from_world = self._gpu_from_world()
        self.world_from_gpu = np.linalg.inv(self.gpu_from_world)
        #: The length, in the user's units, of one of the GPU's.
        self.unit = float(self.world_from_gpu[0, 0])

    @staticmethod
    def empty() -> Stage:
        return Stage([], np.array([0.0, 1, 0]), ground=False)

    def _gpu_from_world(self) -> Array:
        """Brings far, huge or tiny scenes into float32's range. Others keep the user's coordinates.

        It changes in large steps, so that moving one mesh seldom changes every other mesh's matrix.
        """
        size = 2.0 ** math.ceil(math.log2(self.radius))
        far = np.abs(self.centre).max() > 8 * size
        origin = np.round(self.centre / size) * size if far else np.zeros(3)
        return scale(1 if 2**-6 <= size <= 2**12 else 1 / size) @ translate(-origin)

    @cached_property
    def _lowest(self) -> float:
        level, floors = math.inf if self.props else 0.0, self.boxes[:, 0] @ self.up
        for index in np.argsort(floors):
            if floors[index] >= level:
                break
            level = min(level, self.props[index].lowest(self.up))
        return level

    @property
    def sunken(self) -> bool:
        """Whether the ground hides anything. If not, it can be drawn behind everything, and so fight with nothing."""
        return bool(self.ground and self._lowest < self.ground.matrix[:3, 3] @ self.up - FLATNESS * self.radius)

    @cached_property
    def backdrop(self) -> Body | None:
        """Stands in for the receivers that do not cast, in a map that needs them: the ground, or one under them."""
        if not self.ground and any(body.receives and not body.casts for body in self.props):
            return self._ground(None)
        return self.ground

    def _ground(self, level: float | None) -> Body:
        level = self._lowest if level is None else level
        square = primitives.plane(2.0, 2.0)
        shape = Shape.of(square.vertices, square.faces)
        ahead = spare_up(self.up)
        turn = np.eye(4)
        turn[:3, :3] = np.column_stack([np.cross(ahead, self.up), self.up, -ahead])
        middle = self.centre + (level - self.centre @ self.up) * self.up
        matrix = translate(middle) @ turn @ scale(GROUND_FADE[1] * self.radius) @ shape.matrix
        return Body(shape, matrix, casts=False, receives=True)

    @cached_property
    def _detailed(self) -> list[Body]:
        sizes = np.linalg.norm(self.boxes[:, 1] - self.boxes[:, 0], axis=1)
        return [self.props[index] for index in np.argsort(-sizes, kind="stable")[:_DETAILED]]

    def points(self, bodies: Sequence[Body]) -> Array:
        """Points whose convex hull holds these bodies."""
        detailed = set(self._detailed)
        return np.vstack([np.empty((0, 3)), *(b.outline if b in detailed else b.corners for b in bodies)])

    @cached_property
    def casters(self) -> Array:
        return self.points([body for body in self.bodies if body.casts])

    @cached_property
    def caster_boxes(self) -> Array:
        return self.boxes[np.array([body.casts for body in self.props], bool)]

    @cached_property
    def receivers(self) -> Array:
        return self.points([body for body in self.bodies if body.receives])

    @cached_property
    def floors(self) -> dict[Body, Array]:
        """The bodies that make up the floor, each with the outline of what else it holds."""
        found = {body: floor for body in self._detailed if body.casts and (floor := body.shape.floor)}
        placed = {body: transform_points(body.matrix, floor.points) for body, floor in found.items()}
        for body, floor in list(found.items()):
            # A solid must be a slab. The camera could be inside a thicker one, where its walls do shadow each other.
            if floor.solid and (sizes := _sizes(placed[body]))[2] > 0.1 * sizes[1]:
                del found[body], placed[body]
        if not found:
            return {}
        widest = max(placed, key=lambda body: np.prod(_sizes(placed[body])[:2]))
        floors = {widest: found[widest].rest}
        if not found[widest].solid:  # Whatever else lies in its plane is part of the same floor.
            middle, normal = placed[widest].mean(0), _main_axes(placed[widest])[2]
            rests = {body: floor.rest for body, floor in found.items()}
            if self.ground:
                placed[self.ground], rests[self.ground] = self.ground.corners, np.empty((0, 3))
            for body, points in placed.items():
                if np.abs((points - middle) @ normal).max() < 10 * FLATNESS * self.radius:
                    floors[body] = rests[body]
        return {body: transform_points(body.matrix, rest) for body, rest in floors.items()}

    @cached_property
    def above_floor(self) -> Array:
        """Everything that casts or receives, less the floor.

        A floor cannot shadow itself, so every shadow starts or ends on one of these.
        """
        others = [body for body in self.bodies if (body.casts or body.receives) and body not in self.floors]
        return np.vstack([self.points(others), *self.floors.values()])

    def may_touch(self, some: Array, others: Array) -> bool:
        """Whether any of some props comes near the box round some others. Both are masks."""
        if not others.any():
            return False
        (low, high), boxes = bounds(self.boxes[others].reshape(-1, 3)), self.boxes[some]
        return bool((np.maximum(boxes[:, 0] - high, low - boxes[:, 1]).max(1) < 1e-4 * self.radius).any())

    def is_slab(self, body: Body) -> bool:
        """Whether the body is a thick floor, whose far side is dark although the map may not cover it."""
        return body in self.floors and bool(body.shape.floor and body.shape.floor.solid)
