"""The same scene as a pythreejs renderer, with its shadow cameras fitted."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pythreejs as three

from ..fitting.fit import ShadowFit
from ..fitting.stage import Stage
from ..fitting.window import fit_window
from ..frame.lights import FADE
from ..frame.meshes import tint, vertex_data
from ..loading.errors import tell
from ..matrices import Array, look_at, transform_points, unit_vectors
from ..scene.lights import AimedLight, DirectionalLight, Light, SpotLight
from ..scene.mesh import Mesh
from ..scene.scene import Scene
from ..scene.traits import css

#: This three.js has one constant bias, which must cover its 3 x 3 filter on slopes.
_BIAS_TEXELS = 3


def to_pythreejs(scene: Scene) -> three.Renderer:
    stage = scene._staged
    _warn_of_losses(scene, stage)
    children = [_mesh(mesh, stage) for mesh in scene._visible]
    if ground := stage.ground:
        shadows_only = scene.ground == "catcher"
        material = (
            three.ShadowMaterial(opacity=0.4)
            if shadows_only
            else three.MeshPhongMaterial(color=css(scene.ground_color), specular="black")
        )
        material.polygonOffset, material.polygonOffsetFactor, material.polygonOffsetUnits = True, 1, 4
        attributes = {
            "position": _placed(stage, ground.shape.positions, ground.matrix),
            "normal": np.tile(stage.up, (4, 1)),
        }
        children.append(
            three.Mesh(_geometry(ground.shape.faces, attributes), material, name="ground", receiveShadow=True)
        )
    for light in scene.lights:
        children += _light(light, scene, stage)
    children.append(three.AmbientLight(color=css(scene.ambient)))
    near, far = (plane / stage.unit for plane in scene.camera._planes(stage))
    camera = three.PerspectiveCamera(
        position=_point(stage, scene.camera.position),
        up=tuple(stage.up.tolist()),
        fov=scene.camera.field_of_view,
        aspect=scene.width / scene.height,
        near=near,
        far=10 * far,  # Room to zoom out.
    )
    target = _point(stage, scene.camera.target)
    camera.lookAt(target)
    renderer = three.Renderer(
        scene=three.Scene(
            children=[*children, camera], background=None if scene.background is None else css(scene.background)
        ),
        camera=camera,
        controls=[three.OrbitControls(controlling=camera, target=target)],
        width=scene.width,
        height=scene.height,
        antialias=scene.antialias,
        alpha=True,
        clearOpacity=0,
    )
    renderer.shadowMap.enabled = True
    return renderer


def _warn_of_losses(scene: Scene, stage: Stage) -> None:
    names = ("size", "filter", "cascades")
    lost = {
        name
        for light in scene.lights
        for name in names
        if light.has_trait(name) and getattr(light, name) != light.trait_defaults(name)
    }
    if lost:
        tell(f"Not carried over to pythreejs: the lights' {', '.join(sorted(lost))}.")
    if not np.array_equal(stage.gpu_from_world, np.eye(4)):
        origin = tuple(stage.world_from_gpu[:3, 3].tolist())
        tell(f"To fit float32, the pythreejs scene counts from {origin}, in units of {stage.unit:g}.")


def _placed(stage: Stage, points: Any, matrix: Array | None = None) -> Array:
    """three.js works in float32 too, so a scene that is far from the origin is brought in just as ours is."""
    return transform_points(stage.gpu_from_world if matrix is None else stage.gpu_from_world @ matrix, points)


def _point(stage: Stage, point: Any) -> tuple[float, ...]:
    return tuple(_placed(stage, point).tolist())


def _geometry(faces: Array, attributes: dict[str, Array]) -> three.BufferGeometry:
    buffers = {
        name: three.BufferAttribute(array.astype(np.float32), normalized=False) for name, array in attributes.items()
    }
    return three.BufferGeometry(
        attributes=buffers, index=three.BufferAttribute(faces.astype(np.uint32).ravel(), normalized=False)
    )


def _mesh(mesh: Mesh, stage: Stage) -> three.Mesh:
    faces, given = vertex_data(mesh)
    paint = mesh._painted
    attributes = {
        "position": _placed(stage, given["a_position"], mesh._placed.matrix),
        "normal": unit_vectors(np.asarray(given["a_normal"]) @ mesh.normal_matrix[:3, :3].T),
    }
    look: dict[str, Any] = {"color": css(tint(mesh)), "side": "DoubleSide"}
    if (colors := given["a_color"]) is not None:
        attributes["color"], look["vertexColors"] = colors[:, :3] / 255, "VertexColors"
    if paint.texture is not None and (uv := given["a_texcoord"]) is not None:
        sampling = {
            "magFilter": f"{mesh.texture_filter.title()}Filter",
            "wrapS": "RepeatWrapping",
            "wrapT": "RepeatWrapping",
        }
        attributes["uv"], look["alphaTest"] = uv, paint.cutoff
        look["map"] = three.DataTexture(
            paint.texture[::-1].copy(), format="RGBAFormat", type="UnsignedByteType", **sampling
        )
    faces = faces.reshape(-1, 3)[:, :: int(np.prod(np.sign(mesh.scale)))]
    flags = {"castShadow": mesh.cast_shadow, "receiveShadow": mesh.receive_shadow}
    return three.Mesh(_geometry(faces, attributes), three.MeshPhongMaterial(**look), name=mesh.name, **flags)


def _light(light: Light, scene: Scene, stage: Stage) -> list[Any]:
    """The light, and the object that it is aimed at."""
    settings = {
        "color": css(light.color),
        "intensity": light.intensity,
        "castShadow": light.cast_shadow,
        "position": _point(stage, light.position),
        "shadow": _shadow(light, scene._fit(light, stage), stage),
    }
    if not isinstance(light, AimedLight):
        return [three.PointLight(**settings)]
    target = three.Object3D(position=_point(stage, light.target))
    if isinstance(light, DirectionalLight):
        return [three.DirectionalLight(target=target, **settings), target]
    angle = light.field_of_view / 2
    cone = {"angle": math.radians(angle), "penumbra": min(FADE / angle, 1)}
    return [three.SpotLight(target=target, **cone, **settings), target]


def _shadow(light: Light, fit: ShadowFit, stage: Stage) -> three.LightShadow:
    beam = fit.beam
    if isinstance(light, DirectionalLight):  # Its shadow camera keeps y up, and cannot roll.
        view = look_at(light.position, light.target)
        frustum = fit_window(beam._replace(perspective=False), stage, view, fit.distance, roll=False)
    elif isinstance(light, SpotLight):  # Its shadow camera always covers the whole cone.
        frustum = fit_window(
            beam._replace(perspective=True, width=1, height=1), stage, fit.main.view_matrix, fit.distance
        )
    else:  # All six faces share two planes, and store plain distances.
        frustum = replace(
            fit.main, near=min(face.near for face in fit.maps), far=2 * max(face.far for face in fit.maps)
        )
    per_length = 1 / (frustum.far - frustum.near) if beam.all_round else frustum.depth_per_length(fit.distance)
    texel = frustum.texel_size(light.map_size, fit.distance) * per_length
    given = fit.world_bias * per_length if beam.all_round else light.bias
    settings = {"bias": -_BIAS_TEXELS * texel if light.bias is None else given, "mapSize": (light.map_size,) * 2}
    planes = {"near": frustum.near / stage.unit, "far": frustum.far / stage.unit}
    if frustum.perspective:
        return three.LightShadow(camera=three.PerspectiveCamera(fov=beam.field_of_view, **planes), **settings)
    left, right, bottom, top = (side / stage.unit for side in frustum.window)
    camera = three.OrthographicCamera(left=left, right=right, bottom=bottom, top=top, **planes)
    return three.DirectionalLightShadow(camera=camera, **settings)
