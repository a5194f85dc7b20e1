"""Colours, materials and textures in OBJ, PLY and OFF, as programs write them."""

import numpy as np
import pytest
import trimesh
from PIL import Image

import shadow_widget as sw
from tests.python.test_loading import written

CORNERS = ("0 0 0", "1 0 0", "1 1 0", "0 1 0")
V, VT = (("".join(f"{key} {corner}\n" for corner in CORNERS)) for key in ("v", "vt"))
RGB = "uchar red,uchar green,uchar blue"
MAPPED = "f 1/1 2/2 3/3\n"
ORANGE, RED, BLUE = [255, 128, 0, 255], [255, 0, 0, 255], [0, 0, 255, 255]


def obj(folder, mtl, body=V + VT + "usemtl a\n" + MAPPED, library="a.mtl"):
    written(folder, library, mtl)
    return sw.load(written(folder, "a.obj", f"mtllib {library}\n{body}"))


def ply(folder, vertex=("", ""), face=("", "", ""), comment="", more=("", "")):
    """A square of two triangles. Each argument gives properties for the header, and then their values."""

    def properties(text):
        return "".join(f"property {one}\n" for one in text.split(",") if one)

    header = f"ply\nformat ascii 1.0\n{comment}element vertex 4\n{properties('float x,float y,float z,' + vertex[0])}"
    header += f"element face 2\n{properties('list uchar int vertex_indices,' + face[0])}{more[0]}end_header\n"
    rows = "".join(f"{corner} {vertex[1]}\n" for corner in CORNERS) + f"3 0 1 2 {face[1]}\n3 0 2 3 {face[2]}\n"
    return sw.load(written(folder, "a.ply", header + rows + more[1]))


def picture(path, color="lime"):
    path.parent.mkdir(exist_ok=True)
    Image.new("RGB", (4, 2), color).save(path)


@pytest.mark.parametrize(
    ("mtl", "color"),
    [
        ("Kd 0.4 0.4 0.4", (0.4, 0.4, 0.4)),  # Also what trimesh gives a material with no colour.
        ("Kd 0.2", (0.2, 0.2, 0.2)),
        ("Ka 0.2\nNs 1 1 1\nKd 1 0 0 # red", (1, 0, 0)),
        ("Kd 0 0 0", (0, 0, 0)),
    ],
)
def test_a_material_s_colour(tmp_path, mtl, color):
    assert obj(tmp_path, f"newmtl a\n{mtl}\n")[0].color == pytest.approx(color)


@pytest.mark.parametrize("names", [("Material #25", "Material #26"), ("#ff0000", "#0000ff"), ("a/1", "a/2 é%20")])
def test_materials_from_two_files_keep_their_names(tmp_path, names):
    written(tmp_path, "other.mtl", f"newmtl {names[1]}\nKd 0 0 1\n")
    body = f"mtllib other.mtl\n{V}usemtl {names[0]} # first\nf 1 2 3\nusemtl {names[1]}\nf 1 3 4\n"
    meshes = obj(tmp_path, f"newmtl {names[0]}\nKd 1 0 0\n", body, "part #2.mtl")
    assert {mesh.name: mesh.color for mesh in meshes} == {names[0]: (1, 0, 0), names[1]: (0, 0, 1)}


@pytest.mark.parametrize(
    ("library", "named"),
    [
        ("a.mtl", r"Maps\WOOD.png"),
        ("a.mtl", r"C:\Users\me\maps\wood.png"),
        ("a.mtl", "-bm 1.0 -clamp off maps/wood.png # diffuse"),
        ("maps/a.mtl", "wood.png"),
    ],
)
def test_textures_are_found_as_windows_would_find_them(tmp_path, library, named):
    picture(tmp_path / "maps/wood.png")
    (mesh,) = obj(tmp_path, f"\ufeffnewmtl a\r\n\tKd 1 0.4 0\r\n\tmap_Kd {named}\r\n", library=library)
    assert mesh.texture.shape == (2, 4, 4)
    assert mesh.color == pytest.approx((1, 0.4, 0))


def test_a_material_file_is_found_in_any_letter_case(tmp_path):
    written(tmp_path, "a.mtl", "newmtl a\nKd 1 0.4 0\n")
    (mesh,) = sw.load(written(tmp_path, "a.obj", f"mtllib A.MTL\n{V}usemtl a\nf 1 2 3\n"))
    assert mesh.color == pytest.approx((1, 0.4, 0))


@pytest.mark.parametrize("line", ["-s 2 3 1 -o -0.5 0 0 wood.png", "-s 2 3 1 wood.png -o -0.5 0 0 -clamp off"])
def test_a_tiled_texture_in_the_place_of_a_black_colour(tmp_path, line):
    picture(tmp_path / "wood.png")
    (mesh,) = obj(tmp_path, f"newmtl a\nKd 0 0 0\nmap_Kd {line}\n")
    assert mesh.color is None
    assert mesh.uv == pytest.approx(mesh.vertices[:, :2] * (2, 3) - (0.5, 0))


@pytest.mark.parametrize("face", ["f 1 3 4", "f 1//1 3//1 4//1", "f -4//-1 -2//-1 -1//-1"])
def test_a_face_without_texture_coordinates_spoils_no_other(tmp_path, face):
    picture(tmp_path / "wood.png")
    (mesh,) = obj(tmp_path, "newmtl a\nmap_Kd wood.png\n", f"{V}{VT}vn 0 0 1\nusemtl a\n{MAPPED}{face}\n")
    assert mesh.uv[mesh.faces[0]].tolist() == [[0, 0], [1, 0], [1, 1]]
    assert mesh.vertices[mesh.faces[1], :2].tolist() == [[0, 0], [1, 1], [0, 1]]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone.png", "missing"), ("a.ktx2", "not an image"), ("a.png", "not an image"), ("../beside.png", "outside")],
)
def test_an_unusable_texture_is_said_and_drawn_without(tmp_path, name, cause):
    picture(tmp_path / "beside.png")
    for broken in ("a.ktx2", "a.png"):
        written(tmp_path, f"mesh/{broken}", "not a picture")
    with pytest.warns(UserWarning, match=f"without {name}, which is {cause}"):
        assert obj(tmp_path / "mesh", f"newmtl a\nmap_Kd {name}\n")[0].texture is None


@pytest.mark.parametrize("color", ["1 0.5 0", "255 128 0"])
def test_vertex_colours_outlive_a_material_and_an_uncoloured_object(tmp_path, color):
    body = V.replace("\n", f" {color}\n") + V + VT + f"usemtl a\n{MAPPED}usemtl b\nf 5 6 7\n"
    meshes = {mesh.name: mesh for mesh in obj(tmp_path, "newmtl a\nKd 0.8\nnewmtl b\nKd 0 0 1\n", body)}
    assert (meshes["a"].vertex_colors.tolist(), meshes["a"].color) == ([ORANGE] * 3, None)
    assert (meshes["b"].vertex_colors, meshes["b"].color) == (None, (0, 0, 1))


def test_white_vertices_give_way(tmp_path):
    assert obj(tmp_path, "newmtl a\nKd 1 0 0\n", V.replace("\n", " 1 1 1\n") + "usemtl a\nf 1 2 3\n")[0].color == (
        1,
        0,
        0,
    )
    (mesh,) = ply(tmp_path, (RGB, "255 255 255"), (RGB, "255 0 0", "0 0 255"))
    assert mesh.face_colors.tolist() == [RED, BLUE]


def test_names_in_another_encoding_stay_apart(tmp_path):
    written(tmp_path, "a.mtl", "newmtl да\nKd 1 0 0\nnewmtl но\nKd 0 0 1\n".encode("cp1251"))
    text = f"mtllib a.mtl\n{V}usemtl да\nf 1 2 3\nusemtl но\nf 1 3 4\n"
    assert {mesh.color for mesh in sw.load(written(tmp_path, "a.obj", text.encode("cp1251")))} == {(1, 0, 0), (0, 0, 1)}


@pytest.mark.parametrize(
    ("mtl", "cause"), [("newmtl a".encode("utf-16"), "UTF-8"), ("newmtl a\nKd 1,0 0 0", "numbers")]
)
def test_an_unusable_material_is_said_and_drawn_without(tmp_path, mtl, cause):
    with pytest.warns(UserWarning, match=cause):
        assert obj(tmp_path, mtl)[0].color is None


@pytest.mark.parametrize("per", ["face", "vertex"])
def test_a_binary_ply_s_colours_are_kept(tmp_path, per):
    box = trimesh.creation.box()
    colors = np.random.default_rng(0).integers(0, 256, (12 if per == "face" else 8, 4), np.uint8)
    setattr(box.visual, f"{per}_colors", colors)
    (mesh,) = sw.load(written(tmp_path, "a.ply", box.export(file_type="ply")))
    assert np.array_equal(getattr(mesh, f"{per}_colors"), colors)


@pytest.mark.parametrize(
    "vertex",
    [
        (f"{RGB},float s,float t", "255 128 0 0 0"),
        ("uchar diffuse_red,uchar diffuse_green,uchar diffuse_blue", "255 128 0"),
        (RGB.replace("uchar", "ushort"), "255 128 0"),
        ("float red,float green,float blue", "255 128 0"),
        ("float red,float green,float blue", "1 0.5 0"),
    ],
)
def test_a_ply_s_vertex_colours(tmp_path, vertex):
    assert ply(tmp_path, vertex)[0].vertex_colors.tolist() == [ORANGE] * 4


def test_a_ply_s_white_does_not_give_way_to_coordinates_without_a_texture(tmp_path):
    assert ply(tmp_path, (f"{RGB},float s,float t", "255 255 255 0 0"))[0].vertex_colors.min() == 255


def test_a_text_ply_of_mixed_polygons_with_coordinates_at_their_corners(tmp_path):
    ply(tmp_path, face=("list uchar float texcoord", "6 0 0 1 0 1 1", "6 0 0 1 1 0 1"), comment="comment here\n")
    text = (tmp_path / "a.ply").read_text().replace("3 0 2 3 6", "4 0 1 2 3 8 0 0")
    (mesh,) = sw.load(written(tmp_path, "a.ply", text))
    assert sorted(map(sorted, mesh.faces.tolist())) == [[0, 1, 2], [0, 1, 2], [0, 2, 3]]
    picture(tmp_path / "a.png")
    with pytest.raises(sw.LoadError, match="polygons of several sizes"):
        sw.load(written(tmp_path, "a.ply", text.replace("here", "TextureFile a.png")))


def test_a_ply_with_two_textures(tmp_path):
    for color in ("red", "blue"):
        picture(tmp_path / f"{color}.png", color)
    face = ("list uchar float texcoord,int texnumber", "6 0 0 1 0 1 1 1", "6 0 0 1 1 0 1 0")
    meshes = ply(tmp_path, face=face, comment="comment TextureFile red.png\ncomment TextureFile blue.png\n")
    found = [(mesh.texture[0, 0].tolist(), mesh.uv[mesh.faces[0, 2]].tolist()) for mesh in meshes]
    assert found == [(RED, [0, 1]), (BLUE, [1, 1])]


def test_loose_edges_are_said_to_be_left_out(tmp_path):
    with pytest.warns(UserWarning, match="points and lines"):
        (mesh,) = ply(tmp_path, more=("element edge 1\nproperty int vertex1\nproperty int vertex2\n", "1 3\n"))
    assert len(mesh.faces) == 2
    with pytest.warns(UserWarning, match="points and lines"):
        obj(tmp_path, "", V + "f 1 2 3\nl 1 4\n")


def test_off(tmp_path):
    def load(kind, vertex, first, second):
        rows = "".join(f"{corner} {vertex}\n" for corner in CORNERS) + f"4 0 1 2 3 {first}\n3 0 1 3 {second}\n"
        return sw.load(written(tmp_path, "a.off", f"{kind}\n4 2 0\n{rows}"))[0]

    assert load("COFF", "255 128 0 255", "", "").vertex_colors.tolist() == [ORANGE] * 4
    assert load("CNOFF", "0 0 1 255 128 0", "", "").vertex_colors.tolist() == [ORANGE] * 4
    assert load("NOFF", "0 0 1", "", "").vertex_colors is None
    mesh = load("OFF", "", "1.0 0 0", "0 0 1.0")
    assert mesh.face_colors.tolist() == [BLUE if face == [0, 1, 3] else RED for face in mesh.faces.tolist()]
    with pytest.warns(UserWarning, match="without its colours"):
        assert load("OFF", "", "1 0 0", "").face_colors is None
