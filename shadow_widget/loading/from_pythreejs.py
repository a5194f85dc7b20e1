"""A pythreejs renderer, scene or object. With no browser, its matrices are never updated, so they are made here."""

import math
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
import pythreejs as three
from trimesh.transformations import quaternion_matrix

from .. import limits, matrices
from ..matrices import Array, transform_points
from ..scene.camera import Camera
from ..scene.lights import DirectionalLight, Light, PointLight, SpotLight
from ..scene.mesh import Mesh
from ..scene.traits import rgb
from .errors import LoadError, tell
from .pythreejs_shapes import arrays

_NO_MATERIAL = SimpleNamespace(transparent=False, vertexColors="NoColors", alphaTest=0, visible=True)
_LIGHTS = {three.DirectionalLight: DirectionalLight, three.SpotLight: SpotLight, three.PointLight: PointLight}


#: Each object that is in the scene, with its place in the world and whether it shows.
Nodes = dict[Any, tuple[Array, bool]]


def convert_scene(source: Any) -> dict[str, Any]:
    """Keywords for a widget. Whatever cannot be carried over is named in one warning."""
    renderer = source if isinstance(source, three.Renderer) else None
    root = renderer.scene if renderer else source
    if not isinstance(root, three.Object3D):
        raise TypeError(f"meshes must be a pythreejs Renderer, Scene or Object3D, not {type(source).__name__}")
    nodes = {node: (world, shown) for node, world, shown in _walk(root, np.eye(4), True)}
    left_out = [_label(node) for node, (_, shown) in nodes.items() if shown and not _is_known(node)]
    viewing = _viewing(nodes, renderer, left_out)  # First, because it moves the camera's children in `nodes`.
    ground = _take_ground(nodes, "xyz".index(viewing.get("up", "y")))
    if not (meshes := _meshes(nodes, left_out)):
        raise LoadError(f"The pythreejs {_label(source)} holds no mesh that can be carried over. {'; '.join(left_out)}")
    settings = {"meshes": meshes, **_lighting(nodes, left_out), **viewing}
    if isinstance(root, three.Scene):
        settings |= {"ground": False, "background": root.background}
        left_out += ["fog"] * bool(root.fog)
    if left_out:
        tell(f"Not carried over from pythreejs: {'; '.join(dict.fromkeys(left_out))}.")
    return settings | ground


def _take_ground(nodes: Nodes, up: int) -> dict[str, Any]:
    """A level sheet that shows only shadows, or that ``to_pythreejs`` made of a ground, becomes the ground."""
    for node, (world, shown) in nodes.items():
        material = getattr(node, "material", None)
        catcher = isinstance(material, three.ShadowMaterial)
        ours = node.name == "ground" and getattr(material, "polygonOffset", False)
        if shown and (catcher or ours) and (mesh := _mesh(node, world, [])):
            sizes = np.ptp(mesh.vertices, axis=0)
            if sizes[up] <= 2e-3 * sizes.max():  # People turn it by -1.57.
                del nodes[node]
                look = {"ground": "catcher"} if catcher else {"ground": True, "ground_color": mesh.color}
                return {**look, "ground_level": float(mesh.vertices[:, up].mean())}
    return {}


def _is_known(node: Any) -> bool:
    plain = type(node) in (three.Object3D, three.Group, three.Scene, *_LIGHTS)
    return plain or isinstance(node, three.Mesh | three.Camera | three.AmbientLight | three.HemisphereLight)


def _flags(things: list[Any], name: str) -> list[bool]:
    """three.js casts and receives nothing until it is told to. A scene that never told it has not chosen that."""
    flags = [getattr(thing, name) for thing in things]
    return flags if any(flags) else [True] * len(flags)


def _meshes(nodes: Nodes, left_out: list[str]) -> list[Mesh]:
    found, meshes = [node for node in nodes if isinstance(node, three.Mesh)], []
    for node, casts, receives in zip(found, _flags(found, "castShadow"), _flags(found, "receiveShadow"), strict=True):
        world, shown = nodes[node]
        if mesh := _mesh(node, world, left_out):
            mesh.visible, mesh.cast_shadow, mesh.receive_shadow = shown and mesh.visible, casts, receives
            meshes.append(mesh)
    return meshes


def _lighting(nodes: Nodes, left_out: list[str]) -> dict[str, Any]:
    shown = [node for node, (_, shows) in nodes.items() if shows]
    found = sorted((node for node in shown if type(node) in _LIGHTS), key=lambda node: not node.castShadow)
    left_out += [f"{_label(node)}, past the limit of {limits.LIGHTS} lights" for node in found[limits.LIGHTS :]]
    lights = [_light(node, nodes, left_out) for node in found[: limits.LIGHTS]]
    for light, casts in zip(lights, _flags(found, "castShadow"), strict=False):
        light.cast_shadow = casts
    even = [node for node in shown if isinstance(node, three.AmbientLight | three.HemisphereLight)]
    ambient = np.minimum(sum(node.intensity * np.array(rgb(node.color)) for node in even), 1)
    return ({"lights": lights} if lights else {}) | ({"ambient": ambient} if even else {})


def _viewing(nodes: Nodes, renderer: Any, left_out: list[str]) -> dict[str, Any]:
    settings = {"width": renderer.width, "height": renderer.height} if renderer else {}
    eye = renderer.camera if renderer else next((node for node in nodes if isinstance(node, three.Camera)), None)
    if isinstance(eye, three.PerspectiveCamera):
        settings["camera"] = camera = _camera(eye, world := _world(eye, nodes), renderer)
        if eye in nodes and np.allclose(world[:3, :3], np.eye(3)):  # The browser will turn it, and a headlight with it.
            world = np.linalg.inv(matrices.look_at(camera.position, camera.target, eye.up))
            nodes |= {
                node: (m, shown) for child in eye.children for node, m, shown in _walk(child, world, nodes[eye][1])
            }
        settings["up"] = "xyz"[int(np.argmax(np.abs(eye.up)))]
    elif eye:
        left_out.append(_label(eye))
    return settings


def _world(node: Any, nodes: Nodes) -> Array:
    """Cameras and lights' targets are often not in the scene."""
    return nodes[node][0] if node in nodes else _local(node)


def _label(node: Any) -> str:
    return f"{type(node).__name__} {node.name!r}" if getattr(node, "name", "") else type(node).__name__


def _walk(node: Any, parent: Array, shown: bool) -> Iterator[tuple[Any, Array, bool]]:
    world, shown = parent @ _local(node), shown and node.visible
    yield node, world, shown
    for child in node.children:
        yield from _walk(child, world, shown)


def _local(node: Any) -> Array:
    if not node.matrixAutoUpdate:
        return np.reshape(node.matrix, (4, 4)).T.astype(float)
    turn: Array = quaternion_matrix(np.roll(node.quaternion, 1))
    if np.allclose(turn, np.eye(4)):  # Only a browser carries `rotation` over to `quaternion`.
        for axis in ("XYZ".index(letter) for letter in node.rotation[3]):
            turn = turn @ matrices.rotate(math.degrees(node.rotation[axis]), np.eye(3)[axis])
    return matrices.translate(node.position) @ turn @ matrices.scale(node.scale)


def _mesh(node: Any, world: Array, left_out: list[str]) -> Mesh | None:
    found: dict[str, Any] | None = arrays(node.geometry)
    if found is None or not np.linalg.det(world):
        left_out.append(f"{_label(node)} with {type(node.geometry).__name__}")
        return None
    material = node.material
    if isinstance(material, list | tuple):
        left_out += [f"all but the first material of {_label(node)}"] * (len(material) > 1)
        material = material[0] if material else None
    if material is None:
        material = _NO_MATERIAL
    left_out += [f"the wireframe of {_label(node)}"] * getattr(material, "wireframe", False)
    if isinstance(material, three.ShaderMaterial | three.MeshNormalMaterial | three.ShadowMaterial):
        left_out.append(f"the {type(material).__name__} of {_label(node)}")
    if material.transparent and material.opacity < 1:
        left_out.append(f"the transparency of {_label(node)}")
    found["vertices"] = transform_points(world, found["vertices"])
    if "normals" in found:
        found["normals"] = found["normals"] @ matrices.normal_matrix(world)[:3, :3].T
    if np.linalg.det(world) < 0:
        found["faces"] = found["faces"][:, ::-1]
    if material.vertexColors == "NoColors":
        found |= {"vertex_colors": None, "face_colors": None}
    texture = getattr(material, "map", None)
    if isinstance(texture, three.DataTexture) and "uv" in found:
        found["texture"] = np.asarray(texture.data)[:: 1 if texture.flipY else -1]
    elif texture:
        left_out.append(f"the {type(texture).__name__} of {_label(node)}")
    return Mesh(
        **found,
        visible=material.visible,
        name=node.name,
        color=getattr(material, "color", None),
        alpha_cutoff=material.alphaTest,
    )


def _light(node: Any, nodes: Nodes, left_out: list[str]) -> Light:
    settings: dict[str, Any] = {
        "position": _world(node, nodes)[:3, 3],
        "color": node.color,
        "intensity": node.intensity,
    }
    if not isinstance(node, three.PointLight):
        aim = node.target  # Without a browser, an unset target and shadow are placeholders.
        settings["target"] = _world(aim, nodes)[:3, 3] if isinstance(aim, three.Object3D) else np.zeros(3)
        if np.array_equal(settings["position"], settings["target"]):  # three.js starts a light one unit up.
            settings["position"] = np.add(settings["position"], (0, 1, 0))
    if isinstance(node, three.SpotLight):
        settings["field_of_view"] = min(2 * math.degrees(node.angle), 179)
    if getattr(node, "distance", 0):
        left_out.append(f"the fall-off of {_label(node)}")
    if isinstance(node.shadow, three.LightShadow):
        # Most scenes get by with a bias of 0 in three.js, which draws back faces into its maps. So 0 means unset.
        settings |= {"map_size": int(max(node.shadow.mapSize)), "bias": node.shadow.bias or None}
        if isinstance(node, three.PointLight) and settings.pop("bias"):  # It stores distances, and we store depths.
            left_out.append(f"the bias of {_label(node)}")
        box = node.shadow.camera
        if isinstance(box, three.OrthographicCamera | three.PerspectiveCamera):
            settings |= {"near": box.near, "far": box.far}
        if isinstance(box, three.OrthographicCamera) and isinstance(node, three.DirectionalLight):
            axes = matrices.look_at(settings["position"], settings["target"])[:2, :3]
            shift = np.array([box.left + box.right, box.bottom + box.top]) / 2 @ axes
            settings |= {"width": abs(box.right - box.left), "height": abs(box.top - box.bottom)}
            settings |= {end: settings[end] + shift for end in ("position", "target")}
    return _LIGHTS[type(node)](**settings)


def _camera(eye: Any, world: Array, renderer: Any) -> Camera:
    position = world[:3, 3]
    orbits = [
        c.target for c in (renderer.controls if renderer else ()) if hasattr(c, "target") and c.controlling is eye
    ]
    target = np.array(orbits[0] if orbits else (0, 0, 0), float)
    # lookAt() may not have reached Python yet, so an unturned camera is taken to look at the origin.
    if np.array_equal(position, target) or not (orbits or np.allclose(world[:3, :3], np.eye(3))):
        target = position - (np.linalg.norm(position) or 1) * matrices.unit_vectors(world[:3, 2])
    field = eye.fov if eye.zoom == 1 else 2 * math.degrees(math.atan(math.tan(math.radians(eye.fov) / 2) / eye.zoom))
    return Camera(position=position, target=target, field_of_view=field)
