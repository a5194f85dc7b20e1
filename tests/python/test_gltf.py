"""The ways in which glTF can store one square. The expected values follow from its standard."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

import shadow_widget as sw

SQUARE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
TRIANGLES = [0, 1, 2, 0, 2, 3]
#: As glTF counts, from the image's top.
UV = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "f4": 5126}


def uri(data):
    return f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"


class Gltf:
    def __init__(self, path):
        self.path = path
        self.tree = {"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": []}
        self.attributes = {"POSITION": self.accessor(SQUARE)}
        self.primitive = {"attributes": self.attributes, "indices": self.accessor(TRIANGLES, "u2")}
        self.mesh = {"primitives": [self.primitive]}
        self.tree |= {"meshes": [self.mesh], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}

    def view(self, values, kind):
        data, index = np.array(values, kind).tobytes(), len(self.tree["buffers"])
        self.tree["buffers"].append({"uri": uri(data), "byteLength": len(data)})
        self.tree["bufferViews"].append({"buffer": index, "byteLength": len(data)})
        return {"bufferView": index, "componentType": TYPES[kind]}

    def accessor(self, values, kind="f4", **more):
        shape = "SCALAR" if np.ndim(values) == 1 else f"VEC{np.shape(values)[1]}"
        self.tree["accessors"].append({**self.view(values, kind), "count": len(values), "type": shape, **more})
        return len(self.tree["accessors"]) - 1

    def paint(self, surface, **more):
        self.primitive["material"] = 0
        self.tree["materials"] = [{"pbrMetallicRoughness": surface, **more}]

    def texture(self, content=None, **options):
        Image.new("RGB", (4, 4), "lime").save(png := io.BytesIO(), "png")
        self.tree |= {"images": [{"uri": uri(content or png.getvalue())}], "textures": [{"source": 0}]}
        self.attributes["TEXCOORD_0"] = self.accessor(UV)
        self.paint({"baseColorTexture": {"index": 0, **options}})

    def load(self):
        self.path.write_text(json.dumps(self.tree))
        return sw.load(self.path)


@pytest.fixture
def file(tmp_path):
    return Gltf(tmp_path / "square.gltf")


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2"])
def test_normalised_integers(file, kind):
    file.texture()
    for name, values in (("POSITION", SQUARE), ("TEXCOORD_0", UV)):
        file.attributes[name] = file.accessor(values * np.iinfo(kind).max, kind, normalized=True)
    (mesh,) = file.load()
    assert mesh.vertices == pytest.approx(SQUARE)
    assert mesh.uv == pytest.approx(SQUARE[:, :2], abs=1e-6)


def test_sparse_rows_and_default_shapes_leave_a_shared_accessor_alone(file):
    sparse = {"count": 1, "indices": file.view([2], "u1"), "values": file.view([(4, 0, 2)], "f4")}
    file.primitive["targets"] = [{"POSITION": file.accessor(0 * SQUARE, sparse=sparse)}]
    file.mesh["weights"] = [0.5]
    file.mesh["primitives"].append({"attributes": file.attributes, "indices": file.primitive["indices"]})
    assert sorted(mesh.vertices[2].tolist() for mesh in file.load()) == [[1, 1, 0], [3, 1, 1]]


def test_a_skin_is_placed_by_its_joints_and_not_by_its_node(file):
    half = np.sqrt(0.5)
    arm = {"translation": [0, 0, 3], "children": [1, 2]}
    hand = {"translation": [1, 0, 0], "rotation": [0, 0, half, half]}
    file.tree["nodes"] = [arm, hand, {"mesh": 0, "skin": 0, "scale": [0.01] * 3}]
    unbind = file.accessor([np.eye(4).ravel(), sw.translate((-1, 0, 0)).T.ravel()], type="MAT4")
    file.tree["skins"] = [{"joints": [0, 1], "inverseBindMatrices": unbind}]
    file.attributes["JOINTS_0"] = file.accessor([(0, 1, 0, 0)] * 4, "u1")
    file.attributes["WEIGHTS_0"] = file.accessor([(1 - share, share, 0, 0) for share in (0, 1, 1, 0.5)])
    file.attributes["NORMAL"] = file.accessor([(1, 0, 0)] * 4)
    (mesh,) = file.load()
    assert mesh.vertices == pytest.approx(np.array([(0, 0, 3), (1, 0, 3), (0, 0, 3), (0, 0, 3)]), abs=1e-6)
    assert mesh.normals[:2] == pytest.approx(np.eye(3)[:2], abs=1e-6)


def skinned(file, node, joint, joints=(0, 255, 255, 255)):
    file.tree |= {"nodes": [{"mesh": 0, "skin": 0, **node}, joint], "skins": [{"joints": [1]}]}
    file.attributes["JOINTS_0"] = file.accessor([joints] * 4, "u1")
    file.attributes["WEIGHTS_0"] = file.accessor([(1, 0, 0, 0)] * 4)
    file.attributes["NORMAL"] = file.accessor([(0.6, 0, 0.8)] * 4)
    return file.load()[0]


@pytest.mark.parametrize("ignored", [[1, 1, 1], [4, 1, 1], [1, -2, 1]])
def test_skinned_normals_stay_square_to_a_stretched_surface(file, ignored):
    mesh = skinned(file, {"scale": ignored}, {"scale": [-1, 1, 4]})
    assert mesh.vertices == pytest.approx(SQUARE * (-1, 1, 4))
    assert mesh.normals[0] == pytest.approx(np.array([-3, 0, 1]) / np.sqrt(10))


def test_a_skin_that_cannot_be_posed_is_refused(file):
    with pytest.raises(sw.LoadError, match="damaged"):
        skinned(file, {}, {}, joints=(9, 0, 0, 0))


def test_a_node_s_weights_replace_its_mesh_s(file):
    file.primitive["targets"], file.mesh["weights"] = [{"POSITION": file.accessor(SQUARE)}], [1]
    file.tree |= {"nodes": [{"mesh": 0}, {"mesh": 0, "weights": [2]}], "scenes": [{"nodes": [0, 1]}]}
    assert sorted(mesh.vertices.max() for mesh in file.load()) == [2, 3]


def test_normals_follow_their_node_and_go_with_their_vertices(file):
    file.attributes["NORMAL"] = file.accessor([(0.6, 0, 0.8)] * 4)
    file.tree["nodes"][0]["scale"] = [-1, 1, 4]
    (mesh,) = file.load()
    assert mesh.normals[0] == pytest.approx(np.array([-3, 0, 1]) / np.sqrt(10))
    mesh.vertices = SQUARE
    assert mesh.normals is None
    file.attributes["NORMAL"] = file.accessor(0 * SQUARE)
    assert file.load()[0].normals is None


@pytest.mark.parametrize("indexed", [False, True])
def test_a_fan(file, indexed):
    file.primitive |= {"mode": 6, "indices": file.accessor([0, 1, 2, 3], "u1")}
    if not indexed:
        del file.primitive["indices"]
    assert file.load()[0].faces.ravel().tolist() == TRIANGLES


@pytest.mark.parametrize("mode", range(4))
def test_points_and_lines_are_said_to_be_left_out(file, mode):
    file.mesh["primitives"].append(file.primitive | {"mode": mode})
    with pytest.warns(UserWarning, match="Points and lines"):
        assert len(file.load()) == 1


def test_a_texture_chooses_and_transforms_its_coordinates(file):
    transform = {"scale": [2, 3], "rotation": np.pi / 2, "offset": [0.5, 0]}
    file.texture(texCoord=1, extensions={"KHR_texture_transform": transform})
    file.attributes["TEXCOORD_1"] = file.accessor([(1, 0), (0, 1), (0, 0), (0, 0)])
    assert file.load()[0].uv[:3] == pytest.approx(np.array([(0.5, 3), (3.5, 1), (0.5, 1)]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("glossy", [False, True])
def test_images_that_are_not_drawn_are_not_opened(file, glossy):
    file.texture()
    file.tree["images"].insert(0, {"uri": "missing normals.png"})
    file.tree["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 1}}}, {"source": 0}]
    surface = {"diffuseTexture": {"index": 0}, "specularFactor": [0, 0, 0]}
    if glossy:
        file.paint({}, extensions={"KHR_materials_pbrSpecularGlossiness": surface})
    file.tree["materials"][0]["normalTexture"] = {"index": 1}
    assert file.load()[0].texture[0, 0, :3] == pytest.approx((0, 255, 0), abs=5)


def test_a_broken_image_is_said_and_drawn_without(file):
    file.texture(b"not a picture")
    with pytest.warns(UserWarning, match="without a texture"):
        assert file.load()[0].texture is None


@pytest.mark.filterwarnings("ignore:These are wholly transparent")
@pytest.mark.parametrize(
    ("mode", "alpha", "visible"),
    [("OPAQUE", 0, True), ("BLEND", 0, False), ("BLEND", 0.2, True), ("MASK", 0.2, False), ("MASK", 0.6, True)],
)
def test_a_material_can_hide_its_mesh(file, mode, alpha, visible):
    file.paint({"baseColorFactor": [1, 0, 0, alpha]}, alphaMode=mode)
    assert file.load()[0].visible == visible


def test_a_mesh_hangs_from_a_camera(file):
    file.tree["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "aspectRatio": 1}}]
    file.tree["nodes"] = [{"camera": 0, "translation": [5, 0, 0], "children": [1]}, {"mesh": 0}]
    assert file.load()[0].vertices == pytest.approx(SQUARE + (5, 0, 0))


@pytest.mark.parametrize(
    ("listed", "name"),
    [("extensionsRequired", "EXT_meshopt_compression"), ("extensionsUsed", "EXT_mesh_gpu_instancing")],
)
def test_an_extension_that_would_be_misread_is_named(file, listed, name):
    file.tree[listed] = ["KHR_materials_unlit", "KHR_mesh_quantization", name]
    with pytest.raises(sw.LoadError, match=f"{name}, which is unsupported"):
        file.load()
