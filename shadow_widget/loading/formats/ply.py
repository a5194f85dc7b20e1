"""PLY, binary or text."""

import io
import re
from typing import Any

import numpy as np
from PIL import Image
from trimesh import PointCloud
from trimesh.exchange.ply import load_ply
from trimesh.visual.material import MultiMaterial, SimpleMaterial

from ..assets import Assets
from ..errors import LoadError
from .colored import colored
from .ply_text import as_binary
from .polygons import mend_fans, owners
from .text import tidy

#: With the lines up to the next element. Comments among them may name a texture.
_EMPTY_ELEMENT = re.compile(r"\nelement \S+ 0\b((?:\n(?!element ).*)*)")


def read_ply(data: bytes, assets: Assets) -> Any:
    end = re.search(rb"end_header[ \t]*(\r\n|\n|\r)", data)
    head, body = (data[: end.start()], data[end.end() :]) if end else (data, b"")
    header = _usual_names(re.sub("\n\n+", "\n", tidy(head)).strip(), assets)
    images = [assets.optional(name, image=True) for name in re.findall("texturefile (.+)", header, re.IGNORECASE)]
    if not any(images):  # Its coordinates are then of no use, and trimesh fails on those of mixed polygons.
        header = re.sub(r" (texcoord|texture_u|u|s)$", r" unused_\1", header, flags=re.MULTILINE)
    loaded = None
    if "\nformat binary" not in header.lower():
        text = re.sub("\n\n+", "\n", tidy(body)).strip()
        packed, body = as_binary(header, text.split("\n")), text.encode()
        loaded = packed and _load(packed, any(images))
    if not (loaded := loaded or _load(f"{header}\nend_header\n".encode() + body, any(images))):
        from .ply_mixed import read_mixed

        return read_mixed(header, body, any(images))
    elements = loaded["metadata"]["_ply_raw"]
    _check_whole(elements)
    if loaded.get("faces") is None:
        if promised := stated_triangles(head):
            raise LoadError(f"it is truncated: it promises {promised:,} faces and holds none")
        return PointCloud(loaded.get("vertices", np.empty((0, 3))))
    rows, lengths = elements["face"]["data"], np.full(len(loaded["faces"]), loaded["faces"].shape[1])
    if isinstance(rows, dict):
        lengths = np.array(list(map(len, rows["vertex_indices" if "vertex_indices" in rows else "vertex_index"])))
    if any(images) and (visual := loaded.get("visual")):
        numbers = np.ravel(rows["texnumber"]) if "texnumber" in elements["face"]["properties"] else 0 * lengths
        images += [b""]  # For faces whose number is not in the list.
        numbers = np.where(np.isin(numbers, range(len(images))), numbers, len(images) - 1)
        materials = [SimpleMaterial(Image.open(io.BytesIO(image)) if image else None) for image in images]
        visual.material, visual.face_materials = MultiMaterial(materials), numbers[owners(lengths)]
    mesh = colored(**loaded)
    mesh.faces = mend_fans(np.asarray(mesh.vertices), np.asarray(mesh.faces), lengths)
    return mesh


def stated_triangles(head: bytes) -> int:
    stated = re.search(rb"element\s+face\s+(\d+)", head)
    return int(stated[1]) if stated else 0


def _load(data: bytes, textured: bool) -> Any:
    """None for a binary file whose polygons are not all like its first, as trimesh takes them to be."""
    try:
        loaded = load_ply(io.BytesIO(data), skip_materials=True)
    except ValueError as error:
        if textured and re.search("with a sequence|shape mismatch|reshape", str(error)):
            raise LoadError("it gives a texture to polygons of several sizes. Save it with triangles only") from None
        if "unexpected length" not in str(error):
            raise
        return None
    rows = loaded["metadata"]["_ply_raw"].get("face", {}).get("data")
    if isinstance(rows, np.ndarray) and len(rows):  # Larger and smaller ones can add up to the same size.
        lists = [rows[name] for name in rows.dtype.names or () if rows.dtype[name].names]
        if any(np.ptp(column["f0"]) for column in lists):
            return None
    return loaded


def _usual_names(header: str, assets: Assets) -> str:
    """Has trimesh see diffuse colours, and pass over edges and empty elements, on which it fails."""
    header = _EMPTY_ELEMENT.sub(lambda found: re.sub("\nproperty .*", "", found[1]), header)
    if "\nelement edge " in header:
        assets.leave_out_lines()
    if " red\n" not in header:
        header = header.replace(" diffuse_", " ")
    return header.replace("element edge ", "element unused_edge ")


def _check_whole(elements: dict[str, Any]) -> None:
    for name, element in elements.items():
        rows = element.get("data", ())
        held = min(map(len, rows.values()), default=0) if isinstance(rows, dict) else len(rows)
        if held < element["length"]:
            raise LoadError(f"it is truncated: it promises {element['length']:,} of {name!r} and holds {held:,}")
