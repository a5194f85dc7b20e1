"""The lights that cast shadows."""

from typing import Any

from traitlets import Enum, validate

from .. import limits
from ..fitting.beam import Beam
from ..fitting.fit import ShadowFit, fit_light
from ..fitting.stage import Stage
from ..matrices import Array
from .traits import Color, ColorValue, Number, Switch, Triple, refusal
from .viewpoint import Viewpoint

FILTERS = ("smooth", "hard", "pcf", "pcss", "variance")
#: The widest penumbra, as a radius in texels, that PCSS draws.
PCSS_REACH = 48.0


class Light(Viewpoint):
    """What every light has. None means "work it out from the scene", and a number is obeyed exactly."""

    position = Triple((4, 8, 7), "Where the light is.")
    color: Color[ColorValue] = Color(1.0, "The light's colour.")
    intensity = Number(1.0, "Multiplies the colour.", least=0)
    size = Number(0.0, "The light's diameter, which softens its shadows. Degrees, for parallel rays.", least=0)
    cast_shadow = Switch(True, help="Whether anything blocks this light.")

    near: Number[float | None] = Number(None, "Casters closer than this are left out of the map.")
    far: Number[float | None] = Number(None, "Casters farther than this are left out of the map.")
    bias: Number[float | None] = Number(None, "Added to a point's depth before the compare, so negative.")
    map_size = Number(1024, "Texels along each side of the shadow map.", least=1, most=limits.MAP_SIZE, whole=True)
    filter = Enum(FILTERS, "smooth", help="How texels become a share of light.")
    filter_radius = Number(3.0, "The blur of 'pcf' and 'variance', in texels.", least=0, most=32)
    bleed_reduction = Number(0.3, "How much faint light 'variance' throws away.", least=0, below=1)

    @validate("size", "perspective")
    def _check_size(self, proposal: Any) -> Any:
        now = {
            "size": self.size,
            "perspective": getattr(self, "perspective", True),
            proposal.trait.name: proposal.value,
        }
        if not now["perspective"] and now["size"] > 90:
            raise refusal(self, "size", f"is in degrees for parallel rays, and must be at most 90, not {now['size']:g}")
        return proposal.value

    @property
    def fit(self) -> ShadowFit:
        """What was worked out: the planes, the size of the map and of a texel, and the bias."""
        return self._scene._fit(self) if self._scene else fit_light(self._beam, Stage.empty())

    @property
    def view_matrix(self) -> Array:
        """From the world to the light."""
        return self.fit.main.view_matrix.copy()

    @property
    def projection_matrix(self) -> Array:
        """From the light to its clip space."""
        return self.fit.main.projection_matrix.copy()

    @property
    def texture_matrix(self) -> Array:
        """From the world to the map's (u, v, depth), before the divide by w."""
        return self.fit.main.texture_matrix.copy()

    @property
    def _beam(self) -> Beam:
        reach = {"pcf": self.filter_radius + 1, "variance": self.filter_radius + 2, "pcss": PCSS_REACH}
        point = {"target": self.position, "perspective": True, "field_of_view": 90.0, "width": None, "height": None}
        own = {name: getattr(self, name) for name in Beam._fields if self.has_trait(name)}
        return Beam(**{**point, **own}, reach=reach.get(self.filter, 2.0), all_round=not self.has_trait("target"))


class AimedLight(Light):
    """A light with one direction, and so one frustum."""

    target = Triple((0, 0, 0), "The point that the light is aimed at.")
    perspective = Switch(help="Whether the map's rays fan out from position, or are parallel.")
    field_of_view = Number(90.0, "Degrees across a spot's cone, and across a map in perspective.", above=0, below=180)
    width: Number[float | None] = Number(
        None, "The map's width. In perspective, width / height is its aspect.", above=0
    )
    height: Number[float | None] = Number(None, "The map's height.", above=0)


class SpotLight(AimedLight):
    """A cone of light from a point, which fades over its last 10 degrees."""

    perspective = Switch(True, help=AimedLight.perspective.help)


class DirectionalLight(AimedLight):
    """Parallel light, as from the sun. Only the direction from ``position`` to ``target`` matters."""

    cascades = Number(1, "Maps that follow the camera, finest nearest.", least=1, most=limits.CASCADES, whole=True)


class PointLight(Light):
    """Light in every direction from a point, with a map for each face of a cube."""
