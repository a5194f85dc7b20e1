import json
import struct
import time
from pathlib import Path

import numpy as np
import pytest
import trimesh

import shadow_widget as sw
from shadow_widget.loading.formats.text import tidy
from shadow_widget.progress import progress

AWKWARD = Path(__file__).parents[1] / "awkward_meshes"
TETRAHEDRA = (
    "base.obj UP.OBJ crlf.obj latin1.obj negidx.obj bom.stl solidhdr.stl tabs.obj indent.obj bom_v_spare.obj latin1.ply"
)
L_SHAPE = "2 0 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n"
DART = "0 0 0\n2 1 0\n0 2 0\n1 1 0\n"


def measure(source):
    parts = [trimesh.Trimesh(m.vertices, m.faces, process=False) for m in sw.load(source)]
    return sum(len(part.faces) for part in parts), sum(part.area for part in parts)


def written(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize(
    ("name", "triangles", "area"),
    [
        *[(name, 4, 2.366) for name in TETRAHEDRA.split()],
        ("concaveL.obj", 4, 3),
        ("concaveL.ply", 4, 3),
        ("utm.obj", 1, 0.55),
        ("tiny.obj", 4, 2.366e-18),
    ],
)
def test_awkward_files(name, triangles, area):
    assert measure(AWKWARD / name) == (triangles, pytest.approx(area, rel=1e-4, abs=0))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nan.obj", "vertex 3"),
        ("points.ply", "only points"),
        ("trunc.stl", "truncated"),
        ("empty.obj", "empty"),
        ("gone.obj", "no such file"),
    ],
)
def test_unusable_files(name, cause):
    with pytest.raises(sw.LoadError, match=f"{name}.*{cause}"):
        sw.ShadowWidget(AWKWARD / name)


@pytest.mark.parametrize("face", ["0 1 2", "1/1 2/1 0/1", "-1 -2 -4", "-1 -2 -6"])
def test_an_obj_index_before_the_first_vertex_is_refused(tmp_path, face):
    with pytest.raises(sw.LoadError, match="count from 1"):
        sw.load(written(tmp_path, "a.obj", f"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf {face}\n"))


def test_a_missing_material_is_said_and_drawn_without():
    with pytest.warns(UserWarning, match="gone.mtl.*missing"):
        assert measure(AWKWARD / "nomtl_uv.obj") == (4, pytest.approx(2.366, rel=1e-4))


@pytest.mark.parametrize(
    ("name", "text", "area"),
    [
        ("l.off", f"OFF\n6 1 0\n{L_SHAPE}6 0 1 2 3 4 5\n", 3),
        ("dart.off", f"OFF\n4 2 0\n{DART}4 0 1 2 3\n3 0 3 2\n", 2),
        ("dart.obj", "v " + DART.replace("\n", "\nv ", 3) + "f 1 2 3 4 # a comment\n", 1),
        ("continued.obj", "v 0 0 0\nv 2 0\\\n 0\nv 0 1 0\nf 1 2\\\n3\n", 1),
        ("forms.obj", "v " + L_SHAPE.replace("\n", "\nv ", 5) + "vt 0 0\nf 1 2 3 4 5 6\nf 1/1 2/1 6/1\n", 4),
        ("bad normal.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nvn -1.#IND 0 0\nf 1//1 2//1 3//1\n", 1),
        ("relative.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 0 0 1\nv 3 0 1\nv 0 3 1\nf -3 -2 -1\n", 5),
        (
            "mixed.ply",
            "ply\nformat ascii 1.0\nelement vertex 10\nproperty float x\nproperty float y\nproperty float z\n"
            f"element face 3\nproperty list uchar int vertex_indices\nend_header\n{L_SHAPE}{DART}"
            "4 6 7 8 9\n6 0 1 2 3 4 5\n3 6 9 8\n",
            5,
        ),
    ],
)
def test_polygons_and_relative_indices(tmp_path, name, text, area):
    assert measure(written(tmp_path, name, text))[1] == pytest.approx(area)


@pytest.mark.parametrize("order", ["little", "big"])
@pytest.mark.parametrize("triangles", [1, 2])  # With two, the polygons take as many bytes as four quads would.
@pytest.mark.parametrize(("kind", "code"), [("uint", "I"), ("ushort", "H"), ("short", "h")])
def test_a_binary_ply_with_polygons_of_several_sizes(tmp_path, order, triangles, kind, code):
    mark, points = "<>"[order == "big"], np.loadtxt((L_SHAPE + DART).splitlines())
    rings = [(6, 7, 8, 9), (0, 1, 2, 3, 4, 5), *[(6, 9, 8)] * triangles]
    columns = ("double x", "double y", "double z", "uchar red", "uchar green", "uchar blue")
    header = f"ply\nformat binary_{order}_endian 1.0\ncomment made by a test\nelement vertex 10\n"
    header += "".join(f"property {column}\n" for column in columns)
    header += f"element face {len(rings)}\nproperty list uchar {kind} vertex_indices\nend_header\n"
    rows = [struct.pack(f"{mark}3d3B", *point, 255, 128, 0) for point in points]
    rows += [struct.pack(f"{mark}B{len(ring)}{code}", len(ring), *ring) for ring in rings]
    content = header.encode() + b"".join(rows)
    assert measure(path := written(tmp_path, "a.ply", content))[1] == pytest.approx(4 + triangles)
    assert sw.load(path)[0].vertex_colors.tolist() == [[255, 128, 0, 255]] * 10
    for end in range(len(header), len(content)):
        with pytest.raises(sw.LoadError, match="truncated"):
            sw.load(written(tmp_path, "a.ply", content[:end]))


@pytest.mark.parametrize("kind", ["obj", "stl", "stl_ascii", "ply", "ply_ascii", "off", "glb"])
def test_each_format_whole_and_cut_short(tmp_path, kind):
    ball = trimesh.creation.icosphere(2)
    content = ball.export(file_type="ply", encoding="ascii") if kind == "ply_ascii" else ball.export(file_type=kind)
    name = f"Kügel 1.{kind[:3].upper()}"
    assert measure(written(tmp_path, name, content)) == (320, pytest.approx(ball.area, rel=1e-5))
    cut = content.rindex("f ", 0, -900) + 5 if kind == "obj" else -900
    with pytest.raises(sw.LoadError, match=f"{name}.*(truncated|cut short)"):
        sw.load(written(tmp_path, name, content[:cut]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.fbx", "x", "unsupported"),
        ("a.obj", "v 0 0 0\nf 1 2 3\n".encode("utf-16"), "UTF-16"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "vertex that the file does not hold"),
        ("a.obj", "just some words\n", "no triangles"),
        ("a.ply", "ply\nformat ascii 1.0\nelement face 90000000\nend_header\n", "limit"),
        ("a.off", f"OFF\n4 2 0\n{DART}4 0 1 2\n3 0 3 2\n", "'4 0 1 2' is incomplete"),
        ("a.off", f"OFF\n4 0 0\n{DART}", "no triangles"),
        ("a.off", f"OFF\n4 1 0\n{DART}3 0 1 -1\n", "-1"),
        ("a.off", f"OFF\n4 1 0\n{DART}3 0 1 4\n", r"face 0 is \(0, 1, 4\)$"),
        ("a.gltf", "{", "not a valid .gltf"),
    ],
)
def test_causes_are_named(tmp_path, name, content, cause):
    with pytest.raises(sw.LoadError, match=f"{name}.*{cause}"):
        sw.load(written(tmp_path, name, content))


def test_gltf_keeps_nested_and_mirrored_transforms(tmp_path):
    scene = trimesh.Scene()
    scene.graph.update("parent", matrix=sw.translate((10, 0, 0)) @ sw.scale((-2, 1, 1)))
    scene.add_geometry(trimesh.creation.box(), "child", parent_node_name="parent", transform=sw.translate((1, 5, 0)))
    for name, content in scene.export(file_type="gltf").items():
        written(tmp_path, name, content)
    for source in (tmp_path / "model.gltf", scene):
        (mesh,) = sw.load(source)
        loaded = trimesh.Trimesh(mesh.vertices, mesh.faces)
        assert loaded.bounds.tolist() == [[7, 4.5, -0.5], [9, 5.5, 0.5]]
        assert loaded.volume == pytest.approx(2)
    (buffer, *_) = json.loads((tmp_path / "model.gltf").read_text())["buffers"]
    (tmp_path / buffer["uri"]).unlink()
    with pytest.raises(sw.LoadError, match=f"{buffer['uri']} is missing"):
        sw.load(tmp_path / "model.gltf")


def test_draco(tmp_path):
    ball = trimesh.creation.icosphere(2)
    content = ball.export(file_type="glb", extension_draco=True)
    assert b"KHR_draco_mesh_compression" in content
    assert measure(written(tmp_path, "a.glb", content)) == (320, pytest.approx(ball.area, rel=1e-3))


def test_pairs_and_lists_are_told_apart():
    pair = ([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
    assert [len(sw.load(source)) for source in (pair, list(pair), [pair, pair], [pair, sw.Mesh.cube()])] == [1, 1, 2, 2]
    with pytest.raises(TypeError, match="vertices, faces"):
        sw.load(np.zeros((5, 3)))


def test_real_files(data):
    counts = {"plate_holes.STL": 1252, "cycloidal.ply": 43368, "spot_control_mesh.obj": 372, "urban/model.obj": 8371}
    assert {name: measure(data / "meshes" / name)[0] for name in counts} == counts
    cutoffs = {mesh.alpha_cutoff for mesh in sw.load(data / "meshes/AlphaBlendModeTest.glb")}
    assert cutoffs == {0, 0.25, 0.5, 0.75}
    assert sw.load(data / "meshes/kenney/building-small-c.glb")[0].texture is not None


def test_z_up_data_stands_on_its_own_ground(data):
    w = sw.ShadowWidget(data / "meshes/urban/model.obj", up="z")
    assert w.probe(5, 470).mesh_name == "ground"
    assert w.probe(5, 470).point[2] == pytest.approx(0, abs=0.01)
    assert w.light.position[2] > 202.5


def test_progress_shows_only_for_slow_work(capsys):
    with progress("Quick"):
        pass
    with progress("Loading slowly"):
        time.sleep(1.6)
    shown = capsys.readouterr().out
    assert "Quick" not in shown
    assert "Loading slowly" in shown


def test_every_kind_of_whitespace_is_tidied():
    for blank in filter(str.isspace, map(chr, range(0x3001))):
        text = f"{blank}f 1{blank}{blank}2 {blank}3{blank}\r\nf"
        assert tidy(text.encode()) == "\n".join(" ".join(line.split()) for line in text.splitlines())


@pytest.mark.parametrize("piece", [1, 700, 2300, 5000])
@pytest.mark.parametrize("case", [str, str.upper])
def test_a_text_stl_is_the_same_wherever_it_is_cut_into_pieces(tmp_path, monkeypatch, piece, case):
    monkeypatch.setattr("shadow_widget.loading.formats.stl._PIECE", piece)
    boxes = [trimesh.creation.box((size, 1, 2)) for size in (1, 2, 3)]
    for box, name in zip(boxes, ("Solid1", "Solid1", "tray"), strict=True):
        box.metadata["name"] = name
    text = case("\n".join(f"{box.export(file_type='stl_ascii').strip()} {box.metadata['name']}" for box in boxes))
    (path := tmp_path / "parts.stl").write_text(text)
    meshes = sw.load(path)
    assert [mesh.name for mesh in meshes] == [case(name) for name in ("Solid1", "Solid1_1", "tray")]
    for mesh, box in zip(meshes, boxes, strict=True):
        assert len(mesh.vertices) == 8 and np.array_equal(mesh.vertices[mesh.faces], box.triangles)
    path.write_text(text.rpartition(case("endsolid"))[0])
    with pytest.raises(sw.LoadError, match="truncated"):
        sw.load(path)


def test_a_text_stl_that_stops_in_padding_is_truncated(tmp_path):
    solid = trimesh.creation.box().export(file_type="stl_ascii")
    (path := tmp_path / "two.stl").write_text(f"{solid}\n{solid.partition('endsolid')[0]}" + "\n" * 5000)
    with pytest.raises(sw.LoadError, match="truncated"):
        sw.load(path)
