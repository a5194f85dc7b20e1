"""Skinned glTF meshes, in the pose that their joints have in the file. trimesh would place them by their own node."""

from copy import deepcopy
from typing import Any

import numpy as np
from trimesh.transformations import quaternion_matrix

from ...matrices import Array, scale, translate
from ..from_trimesh import NORMALS

Json = dict[str, Any]


def plan_poses(tree: Json) -> None:
    """Gives a node that shapes its mesh a mesh of its own: with its weights, and its joints' matrices less its own."""
    nodes = tree.get("nodes", ())
    parents = {child: parent for parent, node in enumerate(nodes) for child in node.get("children", ())}

    def world(index: int) -> Array:
        return world(parents[index]) @ _matrix(nodes[index]) if index in parents else _matrix(nodes[index])

    for index, node in enumerate(nodes):
        own = {"weights": node["weights"]} if "weights" in node else {}
        if "skin" in node:
            skin = tree["skins"][node["skin"]]
            joints = np.linalg.pinv(world(index)) @ [world(joint) for joint in skin["joints"]]
            own["pose"] = {"joints": joints.tolist(), "unbind": skin.get("inverseBindMatrices")}
        if own and "mesh" in node:
            tree["meshes"].append(deepcopy(tree["meshes"][node["mesh"]]) | own)
            node["mesh"] = len(tree["meshes"]) - 1


def posed(attributes: dict[str, Array], pose: Json, arrays: list[Array]) -> dict[str, Array]:
    """The positions and normals, each moved by the weighted mean of its joints' matrices."""
    points, matrices = attributes["POSITION"], np.array(pose["joints"])
    if pose["unbind"] is not None:
        matrices = matrices @ arrays[pose["unbind"]].reshape(-1, 4, 4)[: len(matrices)].swapaxes(1, 2)
    blend = np.zeros((len(points), 4, 4))
    for name in filter(lambda name: name.startswith("JOINTS"), attributes):
        weights = attributes[name.replace("JOINTS", "WEIGHTS")]
        for joint, weight in zip(attributes[name].T.astype(int), weights.T, strict=True):
            blend += weight[:, None, None] * matrices[joint * (weight != 0)]  # Unused slots may hold anything.
    blend[blend[:, 3, 3] == 0] = np.eye(4)  # A vertex with no weights stays where it is.
    blend /= blend[:, 3:, 3:].copy()
    linear = blend[:, :3, :3]
    moved = {"POSITION": np.einsum("nij,nj->ni", linear, points) + blend[:, :3, 3]}
    if NORMALS in attributes:  # By cofactors, since a joint that is scaled to nothing has no inverse to transpose.
        cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]]) * np.sign(np.linalg.det(linear))[:, None, None]
        moved[NORMALS] = np.einsum("nij,nj->ni", cofactors, attributes[NORMALS])
    return moved


def _matrix(node: Json) -> Array:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    turn = quaternion_matrix(np.roll(node.get("rotation", (0, 0, 0, 1)), 1))
    return translate(node.get("translation", (0, 0, 0))) @ turn @ scale(node.get("scale", 1))
