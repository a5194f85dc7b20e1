"""The meshes' part of a frame: buffers, textures, and one draw each."""

from itertools import count
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from ..fitting.stage import Body, Stage
from ..matrices import Array, Vector, transform_points
from ..memo import Memo, same
from ..scene.image_files import file_of
from ..scene.mesh import Mesh
from ..scene.paint import CLAY
from ..scene.traits import ColorValue, rgb
from . import constants
from .parts import Entry, Part, columns, floats

_WHITE = np.full((1, 1, 4), 255, np.uint8)
#: Stands in for a flat mesh's normals. With none, a GPU compiles its shader again for the other layout.
_NO_NORMALS = np.zeros((1, 3), np.float32)
_SAMPLING = {
    "linear": {"min": "LINEAR_MIPMAP_LINEAR", "mag": "LINEAR", "wrap": "REPEAT"},
    "nearest": {"min": "NEAREST_MIPMAP_LINEAR", "mag": "NEAREST", "wrap": "REPEAT"},
}


def tint(mesh: Mesh) -> Vector:
    if mesh._painted.scale:
        return 1.0, 1.0, 1.0
    return rgb(mesh.color) if mesh.color is not None else CLAY if mesh._painted.plain else (1.0, 1.0, 1.0)


def vertex_data(mesh: Mesh) -> tuple[Array, dict[str, Array | None]]:
    """Indices and attributes for a plain renderer: each vertex has one normal and one colour."""
    shape, paint = mesh._placed.shape, mesh._painted
    normals, rows = mesh._corner_normals()
    indices = np.arange(rows.size) if paint.per_face or normals is None else rows.ravel()
    if normals is None:
        a, b, c = shape.positions[shape.faces.T]
        normals, rows = np.cross(b - a, c - a), indices // 3
    corners = np.zeros(indices.max() + 1, int)  # One for each vertex, from which it takes its values.
    corners[indices] = np.arange(len(indices))
    vertices = shape.faces.ravel()[corners]
    return indices.astype(np.int32), {
        "a_position": shape.positions[vertices],
        "a_normal": normals[rows.ravel()[corners]],
        "a_texcoord": None if paint.uv is None else paint.uv[vertices],
        "a_color": None if paint.colors is None else paint.colors[corners // 3 if paint.per_face else vertices],
    }


def _shared_geometry(part: Part, mesh: Mesh) -> str:
    """The mesh's own vertices, which the browser parts. Until a large shape has been studied, it has no normals."""
    shape, paint = mesh._placed.shape, mesh._painted
    normals, sides = shape.smoothed if mesh.normals is None and shape.studied else (mesh.normals, None)
    attributes = {"a_position": shape.positions, "a_texcoord": paint.uv, "a_color": paint.colors}
    more: Entry = {"faceColors": True} if paint.per_face else {}
    if sides is not None:
        more["sides"] = part.array(sides)
    return part.geometry(shape.faces, attributes | {"a_normal": _NO_NORMALS if normals is None else normals}, **more)


class _Buffers:
    """One geometry, which meshes with the same arrays share."""

    def __init__(self, arrays: tuple[object, ...], mesh: Mesh, always_normals: bool) -> None:
        #: Held so that nothing else can take their ids.
        self.arrays = arrays
        self.part = Part()
        self.name = self.part.geometry(*vertex_data(mesh)) if always_normals else _shared_geometry(self.part, mesh)


class _Upload:
    """What one mesh last sent."""

    def __init__(self, name: str) -> None:
        #: Of its draw. Unlike its number, this stays when the meshes before it go.
        self.name = name
        self.buffers: _Buffers | None = None
        self.key: object = None
        self.content: tuple[object, ...] = ()
        self.draw: Entry = {}
        self.tint: Vector = CLAY
        self.kind = ""
        self.part = Part()


class MeshParts:
    """Describes the meshes, redoing only those that have changed."""

    def __init__(self, textbook: bool = False, always_normals: bool = False, image_files: bool = True) -> None:
        #: Cull every back face, as the articles do, and not only those that are known to be hidden.
        self._textbook = textbook
        self._always_normals = always_normals
        self._image_files = image_files
        self._uploads: WeakKeyDictionary[Mesh, _Upload] = WeakKeyDictionary()
        self._buffers: WeakValueDictionary[tuple[int, ...], _Buffers] = WeakValueDictionary()
        self._names = map(str, count(1))
        self._whole: Memo[Part] = Memo()
        self._hidden: Memo[Part] = Memo()
        #: How many meshes were last described without their normals.
        self.unstudied = 0

    def describe(self, meshes: tuple[Mesh, ...], stage: Stage, ground_color: ColorValue) -> Part:
        self.unstudied = sum([not body.shape.studied for body in stage.props])
        inputs = (meshes, stage, ground_color, self.unstudied)
        return self._whole.get(inputs, lambda: self._describe(meshes, stage, rgb(ground_color)))

    def hidden(self, meshes: tuple[Mesh, ...], visible: tuple[Mesh, ...]) -> Part:
        """The buffers and textures that were sent for meshes that are now hidden, to spare sending them again."""

        def gather() -> Part:
            part = Part()
            for mesh in filter(self._uploads.__contains__, set(meshes).difference(visible)):
                if same(self._uploads[mesh].content, _content(mesh)):
                    part.add(self._uploads[mesh].part)
                else:
                    del self._uploads[mesh]
            return part

        return self._hidden.get((meshes, visible), gather)

    def _describe(self, meshes: tuple[Mesh, ...], stage: Stage, ground_color: Vector) -> Part:
        part, tints = Part(), [(0.0, 0.0, 0.0)]
        lists: dict[str, list[str]] = {name: [] for name in ("plain", "painted", "cutout", "casters", "cutout casters")}
        space, shared = stage.gpu_from_world.tobytes(), set()
        for number, (mesh, body) in enumerate(zip(meshes, stage.props, strict=True), 1):
            upload = self._uploads.get(mesh) or self._uploads.setdefault(mesh, _Upload(next(self._names)))
            key = (mesh._revision, body, space, stage.is_slab(body), body.shape.studied)
            if upload.key != key:
                upload.key = key
                self._update(upload, mesh, body, stage, number)
            elif (uniforms := upload.draw["uniforms"])["u_id"] != number:
                upload.draw = upload.draw | {"uniforms": uniforms | {"u_id": number}}
            if (needs := (upload.draw["geometry"], upload.draw["uniforms"].get("u_texture"))) not in shared:
                shared.add(needs)
                part.add(upload.part)
            part["draws"][upload.name] = upload.draw
            tints.append(upload.tint)
            lists[upload.kind].append(upload.name)
            if body.casts:
                lists["cutout casters" if upload.kind == "cutout" else "casters"].append(upload.name)
        if sheet := stage.backdrop:
            geometry = part.geometry(sheet.shape.faces, {"a_position": sheet.shape.positions, "a_normal": _NO_NORMALS})
            part["draws"]["backdrop"] = _draw(sheet, stage, geometry, len(tints)) | {"cull": "BACK"}
        if stage.ground:
            # Seen from below it is not there, and a mesh's own floor wins where they meet.
            part["draws"]["ground"] = part["draws"]["backdrop"] | {"behind": "ties" if stage.sunken else "all"}
            tints.append(ground_color)
            lists["plain"].append("ground")
        part["lists"].update(lists, backdrop=["backdrop"] * bool(sheet))
        part["uniforms"]["tints"] = {"u_tints": part.image(_table(tints))}
        return part

    def _update(self, upload: _Upload, mesh: Mesh, body: Body, stage: Stage, number: int) -> None:
        paint = mesh._painted
        upload.content, upload.buffers = _content(mesh), self._buffers_of(mesh)
        upload.part = Part(upload.buffers.part)
        upload.draw = _draw(body, stage, upload.buffers.name, number)
        upload.tint = tint(mesh)
        upload.kind = "cutout" if paint.cutoff else "plain" if paint.plain else "painted"
        if not paint.plain:
            pixels = _WHITE if paint.texture is None else paint.texture
            file = file_of(pixels) if self._image_files else None
            name = upload.part.image(pixels, file, **_SAMPLING[mesh.texture_filter])
            upload.draw["uniforms"].update(u_texture=name, u_cutoff=paint.cutoff)
        if winding := mesh._handedness if self._textbook else mesh._winding:
            upload.draw["cull"] = "BACK" if winding > 0 else "FRONT"
        if not self._textbook:
            upload.draw["box"] = list(map(floats, transform_points(stage.gpu_from_world, body.box)))

    def _buffers_of(self, mesh: Mesh) -> _Buffers:
        shape, paint = mesh._placed.shape, mesh._painted
        arrays = (shape, shape.studied, mesh.normals, paint.uv, paint.colors, paint.per_face)
        if not (buffers := self._buffers.get(key := tuple(map(id, arrays)))):
            buffers = self._buffers[key] = _Buffers(arrays, mesh, self._always_normals)
        return buffers


def _content(mesh: Mesh) -> tuple[object, ...]:
    """What its arrays are made from."""
    return mesh._placed.shape, mesh.normals, mesh._painted


def _draw(body: Body, stage: Stage, geometry: str, number: int) -> Entry:
    world = stage.gpu_from_world @ body.matrix
    normals = np.linalg.inv(world[:3, :3]).T
    shadows = constants.SLAB if stage.is_slab(body) else constants.SHADOWED
    uniforms = {
        "u_world": columns(world),
        "u_normal_matrix": columns(normals / np.abs(normals).max()),
        "u_id": number,
        "u_shadows": shadows if body.receives else constants.UNSHADOWED,
    }
    return {"geometry": geometry, "uniforms": uniforms}


def _table(tints: list[Vector]) -> Array:
    width = min(len(tints), constants.TINTS_ACROSS)
    table = np.ones((-(-len(tints) // width) * width, 4), np.float32)
    table[: len(tints), :3] = tints
    return table.reshape(-1, width, 4)[::-1]
