"""The lights' part of a frame: uniforms in the GPU's coordinates."""

import math

import numpy as np

from ..fitting.fit import ShadowFit
from ..fitting.frustum import Frustum
from ..fitting.stage import Stage
from ..matrices import Array, scale, transform_points, unit_vectors
from ..scene.lights import DirectionalLight, Light, SpotLight
from ..scene.traits import rgb
from .parts import Entry, columns, floats
from .samples import light_points
from .shadow_passes import LightLayout

#: A spot fades over this many degrees, or over all of a narrower cone.
FADE = 10.0
#: Where parallel rays come from, in scene radii.
_FAR_AWAY = 1e4


def on_gpu(matrix: Array, frustum: Frustum, stage: Stage) -> Array:
    """One of a frustum's matrices for the GPU's coordinates, with w in the GPU's units."""
    return matrix @ stage.world_from_gpu / (stage.unit if frustum.perspective else 1)


def clip_matrix(frustum: Frustum, stage: Stage) -> Array:
    return on_gpu(frustum.projection_matrix @ frustum.view_matrix, frustum, stage)


def layout(name: str, light: Light, fit: ShadowFit) -> LightLayout:
    drawn = tuple(light.cast_shadow and not frustum.empty for frustum in fit.maps)
    beam = fit.beam
    return LightLayout(
        name, light.filter, beam.bias is None, beam.perspective, beam.size > 0, beam.map_size, fit.grid, drawn
    )


def _viewer(fit: ShadowFit, frustum: Frustum, stage: Stage, cutting: bool) -> list[float]:
    """A sphere that holds every place that the light looks from, and its near plane if that may cut a solid open."""
    beam = fit.beam
    if beam.perspective:
        centre = np.array(beam.position)
        radius = cutting * frustum.near * math.hypot(1, *[max(map(abs, frustum.window))] * 2) + beam.spread
    else:  # Parallel rays come from far away.
        away = _FAR_AWAY * stage.reach
        centre = stage.centre + away * frustum.view_matrix[2, :3]
        radius = 2 * away if frustum.cutting else away * beam.spread + stage.reach
    return floats([*transform_points(stage.gpu_from_world, centre), radius / stage.unit])


def shadow_uniforms(name: str, light: Light, fit: ShadowFit, stage: Stage) -> dict[str, Entry]:
    """The groups that one light's maps are drawn and read with."""
    beam = fit.beam
    spread = beam.spread / (stage.unit if beam.perspective else 1)
    windows = np.array([(*frustum.window[::2], frustum.width, frustum.height) for frustum in fit.maps])
    groups: dict[str, Entry] = {
        name: {
            "u_texture_matrix": columns(*(on_gpu(frustum.texture_matrix, frustum, stage) for frustum in fit.maps)),
            "u_map_planes": floats(np.array([(frustum.near, frustum.far) for frustum in fit.maps]) / stage.unit),
            "u_map_border": [edge for border in fit.borders for edge in border],
            "u_map_window": floats(windows / (1 if beam.perspective else stage.unit)),
            "u_map_size": beam.map_size,
            "u_bias": beam.bias or 0,
            "u_filter_radius": light.filter_radius,
            "u_bleed_reduction": light.bleed_reduction,
            "u_light_spread": spread,
            "u_casts": int(light.cast_shadow),
        }
    }
    if beam.size:
        offsets = spread * light_points(beam.all_round) @ fit.main.view_matrix[:3, :3]
        groups[name]["u_light_offset"] = np.reshape(floats(offsets), (-1, 3)).tolist()
        groups[name]["u_light_sway"] = (
            fit.sway @ stage.world_from_gpu / (1 if beam.perspective else stage.unit)
        ).tolist()
    for index, frustum in enumerate(fit.maps):
        matrix, viewer = columns(clip_matrix(frustum, stage)), _viewer(fit, frustum, stage, frustum.cutting)
        groups[f"{name} map {index}"] = {"u_light_matrix": matrix, "u_light_viewer": viewer}
    return groups


def axis(light: Light) -> Array:
    """The unit vector from a light's target towards it. A point light has none, and gets zero."""
    return unit_vectors(np.subtract(light.position, getattr(light, "target", light.position)))


def cone(light: Light) -> list[float]:
    """1 - cos of the angles at which a spot starts to fade and is dark. Other lights never get that far."""
    if not isinstance(light, SpotLight):
        return [3.0, 4.0]
    outer = light.field_of_view / 2
    return [2 * math.sin(math.radians(angle) / 2) ** 2 for angle in (max(outer - FADE, 0), outer)]


def shading_uniforms(lights: tuple[Light, ...], stage: Stage) -> Entry:
    uniforms: Entry = {"u_lights[0].cone": [3, 4], "u_lights[0].parallel": 1}  # With no lights, a black one.
    for index, light in enumerate(lights):
        fields = {
            "position": transform_points(stage.gpu_from_world, light.position).tolist(),
            "axis": axis(light).tolist(),
            "color": [light.intensity * channel for channel in rgb(light.color)],
            "cone": cone(light),
            "parallel": int(isinstance(light, DirectionalLight)),
        }
        uniforms |= {f"u_lights[{index}].{field}": value for field, value in fields.items()}
    return uniforms


def eye_uniforms(fit: ShadowFit, stage: Stage, aspect: float) -> Entry:
    """Stand in for the camera's, to see the scene through the light's window, unstretched."""
    frustum = fit.main
    wider = aspect * frustum.height / frustum.width
    squeeze = scale((0.94 / max(wider, 1), 0.94 * min(wider, 1), 1))
    viewer = _viewer(fit, frustum, stage, cutting=True)  # It sees more than the casters in the window.
    return {
        "u_view": columns(np.eye(4)),
        "u_projection": columns(squeeze @ clip_matrix(frustum, stage)),
        "u_eye": viewer[:3],
        "u_viewer": viewer,
    }
