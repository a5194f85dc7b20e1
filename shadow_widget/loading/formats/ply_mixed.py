"""Binary PLY with polygons of several sizes, as Blender writes it. trimesh cannot read that, and meshio can."""

import io
import re
from contextlib import suppress

import numpy as np
from meshio.ply import read
from trimesh import Trimesh

from ..errors import LoadError
from .colored import colored
from .polygons import triangulate

#: Names that meshio lacks, or takes as signed.
_TYPES = {"uchar": "uint8", "char": "int8", "ushort": "uint16", "float64": "double"}
#: meshio reads only vertices, and then faces that hold nothing but their corners.
_READABLE = re.compile(
    r"(ply\nformat .*\n)(element vertex .*\n(?:property \w+ \w+\n)+element face (\d+)\nproperty list \w+ \w+ )"
    r"\w+(?:\nelement |$)"
)


def read_mixed(header: str, body: bytes, textured: bool) -> Trimesh:
    header = re.sub("\n(comment|obj_info).*", "", header)
    header = re.sub(r"(?<= )\w+(?= )", lambda word: _TYPES.get(word[0], word[0]), header)
    header = re.sub(r"(list \w+) (short|int16) ", r"\1 uint16 ", header)  # It lacks these too. No index is negative.
    if textured or not (kept := _READABLE.match(header)):
        raise LoadError(
            "it is truncated, or mixes polygons of several sizes with data for each. Save it with triangles only"
        )
    blocks = []
    with suppress(ValueError):
        mesh = read(io.BytesIO(f"{kept[1]}{kept[2]}vertex_indices\nend_header\n".encode() + body))
        blocks = [block.data for block in mesh.cells]
    lengths = np.repeat([block.shape[1] for block in blocks], list(map(len, blocks)))
    if len(lengths) != int(kept[3]) or not lengths.all():
        raise LoadError(f"it is truncated: it promises {int(kept[3]):,} faces")
    channels = [mesh.point_data[name] for name in ("red", "green", "blue") if name in mesh.point_data]
    corners = np.concatenate([block.ravel() for block in blocks])
    faces = corners[triangulate(mesh.points, corners, lengths)]
    return colored(mesh.points, faces, vertex_colors=np.column_stack(channels) if len(channels) == 3 else None)
