"""What a glTF primitive's attributes stand for. trimesh takes the stored numbers as they are.

They may be scaled integers, changes to a few rows, blends of shapes, or values that a skin or a material transforms.
A plan for each primitive is written into the file as an extension, and carried out once trimesh has read the arrays.
"""

from typing import Any

import numpy as np
from trimesh.exchange.gltf.extensions import register_handler

from ...matrices import Array, rotate
from ..from_trimesh import NORMALS
from .gltf_skins import Json, posed

_EXTENSION = "shadow_widget_attributes"
GLOSSY = "KHR_materials_pbrSpecularGlossiness"
#: An accessor that holds nothing until an extension fills it.
_BLANK = {"type": "SCALAR", "componentType": 5126, "count": 0}
#: What stands for 1 in each type of normalised integer.
_ONE = {5120: 2**7 - 1, 5121: 2**8 - 1, 5122: 2**15 - 1, 5123: 2**16 - 1}


def plan_attributes(tree: Json, mesh: Json, primitive: Json) -> None:
    """Each attribute that is drawn becomes a sum of weighted accessors."""
    stored, texture = primitive["attributes"], _base_texture(tree, primitive)
    transform = texture.get("extensions", {}).get("KHR_texture_transform", {})
    sources = {"POSITION": "POSITION", "COLOR_0": "COLOR_0", NORMALS: "NORMAL"}
    if texture:
        sources["TEXCOORD_0"] = f"TEXCOORD_{(texture | transform).get('texCoord', 0)}"
    if "pose" in mesh:
        sources |= {name: name for name in stored if name.startswith(("JOINTS", "WEIGHTS"))}
    shapes = [(1, stored), *zip(mesh.get("weights", ()), primitive.get("targets", ()), strict=False)]
    sums = {
        name: [_term(tree, weight, shape[source]) for weight, shape in shapes if weight and source in shape]
        for name, source in sources.items()
        if source in stored
    }
    primitive.setdefault("extensions", {})[_EXTENSION] = {
        "sums": sums,
        # New accessors, because other primitives may share the old ones.
        "results": {name: len(tree["accessors"]) + place for place, name in enumerate(sums)},
        "transform": transform,
        "pose": mesh.get("pose"),
    }
    tree["accessors"] += [_BLANK] * len(sums)


def _base_texture(tree: Json, primitive: Json) -> Json:
    material = tree["materials"][primitive["material"]] if "material" in primitive else {}
    glossy = material.get("extensions", {}).get(GLOSSY, {})
    return glossy.get("diffuseTexture") or material.get("pbrMetallicRoughness", {}).get("baseColorTexture", {})


def _term(tree: Json, weight: float, index: int) -> Json:
    accessors = tree["accessors"]
    accessor = accessors[index]
    one = _ONE[accessor["componentType"]] if accessor.get("normalized") else 1
    term = {"index": index, "weight": weight / one}
    if sparse := accessor.get("sparse"):  # Its rows and their values become accessors, which trimesh does read.
        term["sparse"] = len(accessors)
        accessors.append({"type": "SCALAR", "count": sparse["count"], **sparse["indices"]})
        kind = {key: accessor[key] for key in ("type", "componentType")}
        accessors.append({**kind, "count": sparse["count"], **sparse["values"]})
    return term


@register_handler(_EXTENSION, scope="primitive_preprocess")
def _carry_out(context: Json) -> None:
    plan, primitive, arrays = context["data"], context["primitive"], context["accessors"]
    del primitive["attributes"]  # trimesh only logs an error here, and would go on with the stored numbers.
    found = {name: _sum(terms, arrays) for name, terms in plan["sums"].items()}
    if plan["pose"]:
        found |= posed(found, plan["pose"], arrays)
    if (transform := plan["transform"]) and "TEXCOORD_0" in found:
        turn = rotate(np.degrees(transform.get("rotation", 0)), (0, 0, 1))[:2, :2]
        found["TEXCOORD_0"] = found["TEXCOORD_0"] * transform.get("scale", 1) @ turn + transform.get("offset", 0)
    for name, index in plan["results"].items():
        arrays[index] = found[name]
    primitive["attributes"] = plan["results"]


def _sum(terms: list[Json], arrays: list[Array]) -> Any:
    def values(term: Json) -> Array:
        array = arrays[term["index"]].astype(float)
        if "sparse" in term:
            array[arrays[term["sparse"]].ravel()] = arrays[term["sparse"] + 1]
        array *= term["weight"]
        return array

    return sum(map(values, terms[1:]), values(terms[0]))
