"""glTF and GLB through trimesh, which is steered round the parts of the standard that it would misread."""

import io
import json
import re
import struct
from typing import Any

from trimesh import Scene, load_scene

from ..assets import Assets
from ..errors import LoadError
from ..from_trimesh import texture_of
from .gltf_attributes import GLOSSY, plan_attributes
from .gltf_skins import Json, plan_poses

_DRACO = "KHR_draco_mesh_compression"
_GLOSSY_SLOTS = ("diffuseTexture", "specularGlossinessTexture")
#: Extensions that are read, or that only change a look of which the base colour is all that is drawn.
_HARMLESS = re.compile("draco|quantization|texture|materials|lights")
#: A GLB's header, and the start of its JSON chunk.
_HEADER = struct.Struct("<4sIII4s")


def read_gltf(data: bytes, assets: Assets) -> Scene:
    kind = "glb" if data[:4] == b"glTF" else "gltf"
    if kind == "glb":
        magic, version, promised, length, chunk = _HEADER.unpack_from(data)
        if len(data) < promised:
            raise LoadError(f"it is truncated: it promises {promised:,} bytes and holds {len(data):,}")
        end = _HEADER.size + length
        text = _steered(tree := json.loads(data[_HEADER.size : end]))
        head = _HEADER.pack(magic, version, promised - length + len(text), len(text), chunk)
        data = b"".join([head, text, memoryview(data)[end:]])
    else:
        data = _steered(tree := json.loads(data))
    scene = load_scene(io.BytesIO(data), kind, assets, process=False)
    parts = scene.geometry.values()
    # What trimesh cannot unpack, it fills with zeros.
    if _DRACO in tree.get("extensionsUsed", ()) and not all(part.vertices.any() for part in parts):
        raise LoadError("its compressed meshes could not be unpacked. Draco needs the DracoPy package")
    if any(map(_lost_its_texture, parts)) and not assets.problems:
        assets.problems["a texture"] = "is broken, or in a format such as KTX2 that Pillow does not read"
    return scene


def _steered(tree: Json) -> bytes:
    unread = [name for name in tree.get("extensionsRequired", ()) if not _HARMLESS.search(name)]
    unread += [name for name in tree.get("extensionsUsed", ()) if name == "EXT_mesh_gpu_instancing"]
    if unread:
        raise LoadError(f"it needs the extension {unread[0]}, which is unsupported. Export it without")
    for node in tree.get("nodes", ()):
        node.pop("camera", None)  # trimesh would lose what hangs from it.
    _forget_undrawn_images(tree)
    plan_poses(tree)
    for mesh in tree.get("meshes", ()):
        for primitive in mesh["primitives"]:
            plan_attributes(tree, mesh, primitive)
    text = json.dumps(tree).encode()
    return text + b" " * (-len(text) % 4)


def _forget_undrawn_images(tree: Json) -> None:
    """Normal maps and the like are most of a model's pixels, and checking them would be most of its loading."""
    slots = []
    for material in tree.get("materials", ()):
        glossy = material.get("extensions", {}).get(GLOSSY, {})
        # trimesh works a base colour out from both of the latter.
        slots += [material.get("pbrMetallicRoughness", {}).get("baseColorTexture"), *map(glossy.get, _GLOSSY_SLOTS)]
    numbers = {slot.get("index") for slot in slots if slot}
    textures = [texture for number, texture in enumerate(tree.get("textures", ())) if number in numbers]
    drawn = {form.get("source") for texture in textures for form in (texture, *texture.get("extensions", {}).values())}
    for number, image in enumerate(tree.get("images", ())):
        if number not in drawn:
            image.clear()


def _lost_its_texture(part: Any) -> bool:
    """Only the parts that should have one are left with texture coordinates."""
    visual = getattr(part, "visual", None)
    return visual is not None and getattr(visual, "uv", None) is not None and texture_of(visual.material) is None
