"""The legend of the values that meshes are coloured by."""

from ..scene.mesh import Mesh
from .parts import Entry, Part

_MOST_SCALES = 4


def describe_values(meshes: tuple[Mesh, ...]) -> Part:
    """Meshes whose scales differ get one each, since a colour then stands for another value in each."""
    scales: dict[tuple[object, ...], list[str]] = {}
    for index, mesh in enumerate(meshes):
        if mesh.visible and (scale := mesh._painted.scale):
            scales.setdefault((mesh.value_label, *scale[0], *scale[1:]), []).append(mesh.name or f"mesh {index}")
    legends: list[Entry] = []
    for (label, *colors, low, high), (first, *others) in scales.items():
        whose = first + f" and {len(others)} more" * bool(others)
        title = ": ".join(filter(None, [whose * (len(scales) > 1), str(label)]))
        legends.append({"title": title, "scale": {"colors": colors, "range": (low, high)}})
    if len(legends) > _MOST_SCALES:
        legends = [{"title": f"{len(legends)} colour scales. To share one, set each mesh's value_min and value_max."}]
    part = Part()
    if legends:
        part["legends"]["shaded"] = legends[0] | {"more": legends[1:]}
    return part
