"""Random polygons, written in each way that a format allows, come back as they were."""

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import shadow_widget as sw
from shadow_widget.loading.formats.polygons import owners
from tests.python.test_colors_in_files import VT, V, obj, picture, ply
from tests.python.test_loading import written

SIZES = st.lists(st.integers(3, 8), min_size=1, max_size=6)
FORMS = ("{v}/{t}", "{v}/{t}/1", "{v}/{t}/", "{v}", "{v}//1", "{v}//")


def stars(sizes):
    """Polygon k lies at z = k. Every other corner is drawn in, so that the larger ones are concave."""
    for height, size in enumerate(sizes):
        turns = np.exp(2j * np.pi * np.arange(size) / size) * np.where(np.arange(size) % 2, 0.3, 1)
        yield np.column_stack([turns.real, turns.imag, np.full(size, height)])


def check_areas(meshes, sizes):
    """By the shoelace formula. A triangle outside a concave polygon would add to its area."""
    triangles = np.concatenate([mesh.vertices[mesh.faces] for mesh in meshes])
    found = np.bincount(triangles[:, 0, 2].astype(int), trimesh.triangles.area(triangles))
    assert found == pytest.approx([np.cross(ring, np.roll(ring, -1, 0))[:, 2].sum() / 2 for ring in stars(sizes)])


@given(SIZES)
def test_owners_follow_trimesh_s_order(sizes):
    expected = trimesh.geometry.triangulate_quads([[polygon] * size for polygon, size in enumerate(sizes)])
    assert owners(np.array(sizes)).tolist() == expected[:, 0].tolist()


@pytest.mark.filterwarnings("ignore:.*needs coordinates")
@given(SIZES, st.randoms(use_true_random=False))
def test_an_obj_with_every_form_of_corner(tmp_path_factory, sizes, random):
    folder = tmp_path_factory.mktemp("obj")
    picture(folder / "wood.png")
    lines, count, chosen, mapped = ["vn 0 0 1", "vt 9 9"], 0, [], []
    for ring in stars(sizes):
        lines += [f"v {x} {y} {z}" for x, y, z in ring] + [f"vt {x} {y}" for x, y, _ in ring[::-1]]
        count += len(ring)
        form = random.choice(FORMS)
        back = [(place - len(ring), -1 - place) for place in range(len(ring))]
        pairs = [random.choice([(v, t), (v + count + 1, t + count + 2)]) for v, t in back]
        chosen.append(random.choice("ab"))
        mapped.append("t" in form)
        lines += [f"usemtl {chosen[-1]}", "f " + " ".join(form.format(v=v, t=t) for v, t in pairs)]
    meshes = obj(folder, "newmtl a\nmap_Kd wood.png\nnewmtl b\nKd 0 0 1\n", "\n".join(lines))
    check_areas(meshes, sizes)
    for mesh in meshes:
        polygons = mesh.vertices[:, 2].astype(int)
        assert {chosen[polygon] for polygon in polygons} == {"b" if mesh.color == (0, 0, 1) else "a"}
        if mesh.color is None and (known := np.take(mapped, polygons)).any():
            assert mesh.uv[known] == pytest.approx(mesh.vertices[known, :2], abs=1e-6)


@given(SIZES, st.sampled_from(["off", "ply"]), st.booleans())
def test_tables_of_polygons_with_a_colour_each(tmp_path_factory, sizes, kind, alike):
    sizes = sizes[:1] * len(sizes) if alike else sizes
    points, starts = np.concatenate(list(stars(sizes))), np.cumsum([0, *sizes])
    rows = [f"{x} {y} {z}" for x, y, z in points]
    rows += [f"{size} {' '.join(map(str, starts[k] + np.arange(size)))} {k} 0 9" for k, size in enumerate(sizes)]
    header = f"OFF\n{len(points)} {len(sizes)} 0\n"
    if kind == "ply":
        header = f"ply\nformat ascii 1.0\nelement vertex {len(points)}\n"
        header += "".join(f"property double {axis}\n" for axis in "xyz")
        header += f"element face {len(sizes)}\nproperty list uchar int vertex_indices\n"
        header += "".join(f"property uchar {channel}\n" for channel in ("red", "green", "blue")) + "end_header\n"
    (mesh,) = sw.load(written(tmp_path_factory.mktemp(kind), f"a.{kind}", header + "\n".join(rows)))
    check_areas([mesh], sizes)
    assert mesh.face_colors[:, 0].tolist() == mesh.vertices[mesh.faces[:, 0], 2].tolist()


@pytest.mark.parametrize("name", ["mountain.obj", "spot_control_mesh.obj", "demosthenes-low-res.obj"])
@pytest.mark.filterwarnings("ignore:.*drawn without")
def test_an_obj_s_triangles_are_trimesh_s_in_its_order(data, name):
    (ours,), theirs = sw.load(data / "meshes" / name), trimesh.load_mesh(data / "meshes" / name, process=False)
    assert ours.faces.shape == theirs.faces.shape
    # The rest are the concave polygons.
    assert (ours.vertices[ours.faces] == theirs.triangles).all((1, 2)).mean() > 0.95


@pytest.mark.parametrize("face", ["1/1 2/2 3/5", "1/1 2/2 3/-6", "1 2 3"])
def test_a_texture_coordinate_that_is_not_there_is_said(tmp_path, face):
    picture(tmp_path / "wood.png")
    with pytest.warns(UserWarning, match="texture of 'a'.*coordinates"):
        (mesh,) = obj(tmp_path, "newmtl a\nmap_Kd wood.png\n", f"{V}{VT}usemtl a\nf {face}\n")
    assert mesh.texture is None


@pytest.mark.parametrize("odd", ["vt -nan(ind) 0", "vt -1.#IND00 1.#QNAN0", "v nan(ind) 0 0", "f"])
def test_an_obj_s_unused_oddities_do_no_harm(tmp_path, odd):
    picture(tmp_path / "wood.png")
    (mesh,) = obj(tmp_path, "newmtl a\nmap_Kd wood.png\n", f"{V}{VT}{odd}\nusemtl a\nf 1/1/None 2/2/NaN 3/3/undefined")
    assert mesh.uv[mesh.faces[0]].tolist() == [[0, 0], [1, 0], [1, 1]]


@pytest.mark.parametrize("face", ["1.0 2.0 3.0", "1 2 x", "1 2-3 4", "1,2,3"])
def test_a_face_that_is_not_indices_is_quoted(tmp_path, face):
    with pytest.raises(sw.LoadError, match=f"'f {face}' holds"):
        sw.load(written(tmp_path, "a.obj", f"{V}f 1 2 3\nf {face}\n"))


def test_faces_without_a_material_take_no_other_s(tmp_path):
    meshes = obj(tmp_path, "newmtl geometry\nKd 1 0 0\n", f"{V}f 1 2 3\nusemtl geometry\nf 1 3 4\n")
    assert {mesh.name: mesh.color for mesh in meshes} == {"geometry": (1, 0, 0), "geometry_1": None}


def test_a_ply_s_empty_elements_are_passed_over(tmp_path):
    (mesh,) = ply(tmp_path, more=("element grid 0\ncomment x\nproperty list uchar int cells\nelement nothing 0\n", ""))
    assert len(mesh.faces) == 2
    assert sw.load(written(tmp_path, "b.ply", (tmp_path / "a.ply").read_text().replace("format", "Format")))
    text = (tmp_path / "a.ply").read_text().replace("face 2", "face 0").partition("3 0 1 2")[0]
    with pytest.raises(sw.LoadError, match="only points"):
        sw.load(written(tmp_path, "a.ply", text))


def test_a_texture_that_is_named_after_an_empty_element_is_kept(tmp_path):
    picture(tmp_path / "wood.png")
    more = "element grid 0\ncomment TextureFile wood.png\nproperty int cell\ncomment x\n"
    (mesh,) = ply(tmp_path, ("float s,float t", "0.5 0.5"), more=(more, ""))
    assert mesh.texture is not None
