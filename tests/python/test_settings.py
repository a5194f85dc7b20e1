import copy
import gc
import inspect
import json
import pickle
import subprocess
import sys
import weakref
from contextlib import suppress
from pathlib import Path

import ipywidgets
import numpy as np
import pytest
from traitlets import TraitError

import shadow_widget as sw
from shadow_widget.scene.traits import Number, Triple

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]


@pytest.mark.parametrize(
    ("owner", "name", "value", "words"),
    [
        ("light", "position", (0, np.nan, 0), "position.*finite"),
        ("light", "position", (1, 2), "position.*three"),
        ("light", "position", (2.5, 0, 3.5), "position and target"),
        ("light", "near", 10, "near below far"),
        ("light", "near", 0, "near.*above 0"),
        ("light", "width", 0, "width.*above 0"),
        ("light", "field_of_view", 180, "field_of_view.*below 180"),
        ("light", "bias", float("inf"), "bias.*finite"),
        ("light", "map_size", 100_000, "map_size.*at most 16384"),
        ("light", "map_size", 1.5, "map_size.*whole"),
        ("light", "filter", "soft", "filter.*smooth"),
        ("light", "color", "tomatoe", "color.*CSS"),
        ("light", "color", (255, 0, 0), "color.*0 to 1"),
        ("camera", "target", (6, 5, 7), "position and target"),
        ("camera", "far", 0.5, "near below far"),
        ("mesh", "scale", (1, 0, 1), "scale.*other than 0"),
        ("mesh", "vertices", np.zeros((3, 3)), "faces.*below 3"),
        ("mesh", "faces", [(0, 1, 9999)], r"faces.*face 0 is \(0, 1, 9999\)"),
        ("mesh", "faces", [(0, 1, -1)], "faces.*from 0 up"),
        ("mesh", "faces", [(0, 1, 1.5)], "faces.*indices"),
        ("mesh", "faces", [(0, 1, 2, 3)], r"faces.*\(1, 4\)"),
        ("mesh", "vertex_colors", np.ones((2, 3)), "vertex_colors.*one row for each"),
        ("mesh", "texture", np.zeros((1, 20_000), np.uint8), "texture.*16384"),
        ("mesh", "texture", "no such.png", "texture.*no such.png"),
        ("mesh", "colormap", "virids", "colormap"),
        ("widget", "view", "fancy", "view.*shaded"),
        ("widget", "width", 0, "width"),
        ("widget", "meshes", ["a"], "meshes.*Mesh"),
        ("widget", "split", {"filter": "soft"}, "filter"),
        ("widget", "split", {"filtr": "pcf"}, "split.*Did you mean 'filter'"),
        ("widget", "chosen_light", 3, "chosen_light"),
    ],
)
def test_bad_values_are_named_and_change_nothing(owner, name, value, words):
    w = sw.lesson("spot")
    thing = {"light": w.light, "camera": w.camera, "mesh": w.meshes[0], "widget": w}[owner]
    before, version = getattr(thing, name), w._frame["version"]
    with pytest.raises(TraitError, match=words):
        setattr(thing, name, value)
    w._sync()
    assert getattr(thing, name) is before
    assert w._frame["version"] == version


def test_extreme_numbers_are_refused_or_give_a_sound_frame():
    random = np.random.default_rng(0)
    numbers = [0, 1, -1, 7, 179.999, 1e-14, 1e-7, 1e7, -1e7, 1e14, 1e-300, 1e300]
    for kind in (sw.SpotLight, sw.DirectionalLight, sw.PointLight) * 40:
        w = sw.ShadowWidget([sw.Mesh.cube(), sw.Mesh.plane(4)], lights=[kind()], show_frustum=True)
        for _ in range(4):
            owner = (w, w.light, w.light, w.camera, w.meshes[0])[random.integers(5)]
            name = random.choice([name for name, trait in owner.traits().items() if isinstance(trait, Number | Triple)])
            value = random.choice(numbers, 3 if isinstance(owner.traits()[name], Triple) else None)
            with suppress(TraitError):
                setattr(owner, name, value)
            json.dumps({**w._describe(), "arrays": None}, allow_nan=False)


def test_a_bad_vertex_is_pointed_out():
    with pytest.raises(TraitError, match=r"vertices.*vertex 1 is \(1.0, nan, 0.0\)"):
        sw.Mesh([(0, 0, 0), (1, np.nan, 0), (0, 1, 0)], [(0, 1, 2)])


@pytest.mark.parametrize(
    "make", [sw.ShadowWidget, sw.Camera, sw.SpotLight, sw.Mesh.cube, lambda **k: sw.lesson("bias", **k)]
)
def test_misspelt_names_raise(make):
    with pytest.raises(TypeError, match="positon"):
        make(positon=(1, 2, 3))
    with pytest.raises(AttributeError, match="positon"):
        make().positon = (1, 2, 3)


def test_five_lights_are_refused():
    with pytest.raises(TraitError, match="at most 4"):
        sw.ShadowWidget(lights=[sw.PointLight() for _ in range(5)])


def test_a_refused_addition_adds_nothing():
    w = sw.ShadowWidget()
    with pytest.raises(TraitError, match="each of them once"):
        w.add(sw.PointLight(), w.meshes[0])
    assert (len(w.lights), len(w.meshes)) == (1, 3)


def test_an_exception_in_a_held_block_changes_nothing():
    w = sw.ShadowWidget(sw.Mesh.cube())
    with pytest.raises(ZeroDivisionError), w.meshes[0].hold_trait_notifications():
        w.meshes[0].faces = [[0, 1, 99]]
        raise ZeroDivisionError
    assert len(w.meshes[0].faces) == 12


def test_a_primitive_s_own_arrays_do_not_outlive_its_vertices():
    ball = sw.Mesh.sphere()
    ball.vertices = ball.vertices * (3, 0.2, 1)
    assert ball.normals is None and ball.uv is not None
    cube = sw.Mesh.cube()
    w = sw.ShadowWidget(cube, width=40, height=30)
    with cube.hold_trait_notifications():
        cube.vertices, cube.faces = TRIANGLE
    assert cube.uv is None
    assert w.compute().std() > 0


def test_the_last_values_set_are_shown():
    mesh = sw.Mesh(*TRIANGLE, face_values=[1])
    mesh.vertex_values = [1, 2, 3]
    assert mesh.face_values is None
    with mesh.hold_trait_notifications():
        mesh.vertex_values, mesh.face_values = [4, 5, 6], [7]
    assert (mesh.vertex_values, mesh.face_values.tolist()) == (None, [7])
    with pytest.raises(TraitError):
        mesh.vertex_values = [1, 2]
    assert mesh.face_values.tolist() == [7]
    mesh = sw.Mesh(*TRIANGLE, face_colors=[(1, 0, 0)], vertex_colors=np.eye(3))
    assert mesh.face_colors is None and mesh.vertex_colors is not None


@pytest.mark.parametrize(
    ("name", "array"), [("vertex_values", [1, 2, 3]), ("uv", np.eye(3, 2)), ("normals", np.eye(3))]
)
def test_a_primitive_takes_new_triangles_together_with_an_array_for_them(name, array):
    ball = sw.Mesh.sphere()
    with ball.hold_trait_notifications():
        ball.vertices, ball.faces = TRIANGLE
        setattr(ball, name, array)
    assert np.array_equal(getattr(ball, name), array)


def test_numpy_s_masks_and_booleans():
    mesh = sw.Mesh(*TRIANGLE, vertex_values=np.ma.masked_equal([1, -9999, 3], -9999), visible=np.False_)
    assert np.array_equal(mesh.vertex_values, [1, np.nan, 3], equal_nan=True)
    assert mesh.visible is False


def test_the_chosen_light_outlasts_the_removal_of_others():
    a, b, c = lights = [sw.SpotLight(), sw.DirectionalLight(), sw.PointLight()]
    w = sw.ShadowWidget(lights=lights, chosen_light=1, split={"cascades": 2})
    w.remove(a)
    assert w.lights[w.chosen_light] is b
    w.remove([b])
    assert w.chosen_light == 0
    assert "split is not shown" in w._describe()["picture"]["notes"][0]
    w.add((a, b))
    w.chosen_light = 2
    w.lights = [c]
    assert w.chosen_light == 0
    w.close()
    w.meshes = []


def test_meshes_with_unlike_scales_get_a_legend_each():
    def legends():
        first = w._describe()["legends"]["shaded"]
        return [(legend["title"], legend.get("scale", {}).get("range")) for legend in (first, *first["more"])]

    meshes = [sw.Mesh.plane(face_values=[0, most], value_label="K", name=name) for most, name in ((1, "a"), (9, ""))]
    w = sw.ShadowWidget(meshes)
    assert legends() == [("a: K", (0, 1)), ("mesh 1: K", (0, 9))]
    meshes[0].value_max = 9
    assert legends() == [("K", (0, 9))]
    w.add([sw.Mesh.plane(face_values=[0, most]) for most in range(2, 6)])
    ((title, scale),) = legends()
    assert "5 colour scales" in title and scale is None


def test_a_shared_light_goes_back_to_its_other_widget_and_copies_alone():
    small = sw.ShadowWidget(sw.Mesh.cube(), split={"filter": "pcf"})
    width, large = small.light.fit.width, sw.ShadowWidget(sw.Mesh.cube(10), lights=small.lights)
    assert small.light.fit.width > 5 * width
    large.remove(small.light)
    assert small.light.fit.width == width
    assert pickle.loads(pickle.dumps(small.light)).position == small.light.position


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda mesh: pickle.loads(pickle.dumps(mesh))])
def test_a_copy_knows_which_normals_go_with_the_vertices(copied):
    ball = sw.Mesh.sphere()
    made, chosen = copied(ball), copied(sw.Mesh.sphere(normals=ball.normals[::-1]))
    assert np.array_equal(made.normals, ball.normals)
    made.vertices = chosen.vertices = ball.vertices * (1, 3, 1)
    assert made.normals is None
    assert np.array_equal(chosen.normals, ball.normals[::-1])


def test_arrays_are_private_and_read_only():
    vertices = np.array(TRIANGLE[0], float)
    mesh = sw.Mesh(vertices, TRIANGLE[1])
    vertices[0] = 9
    assert mesh.vertices[0].tolist() == [0, 0, 0]
    with pytest.raises(ValueError, match="read-only"):
        mesh.vertices[0] = 9


def test_traits_observe_and_link():
    w, seen = sw.lesson("bias"), []
    slider = ipywidgets.FloatSlider(min=-1, max=1, step=0.001)
    ipywidgets.link((w.light, "bias"), (slider, "value"))
    w.light.observe(lambda change: seen.append(change.new), "bias")
    slider.value = -0.002
    w.light.bias = -0.004
    assert seen == [-0.002, -0.004]
    assert slider.value == -0.004


def test_an_observer_sees_matrices_that_are_already_new():
    w, seen = sw.ShadowWidget(sw.Mesh.cube()), []
    w.meshes[0].observe(lambda _: seen.append(w.light.texture_matrix))
    w.meshes[0].position = (5, 0, 0)
    assert np.array_equal(seen[0], w.light.texture_matrix)


def test_closed_widgets_are_collected():
    mesh, references = sw.Mesh.sphere(), []  # A mesh that outlives them must not hold them.
    for _ in range(20):
        w = sw.ShadowWidget(mesh, width=32, height=24)
        w.probe(16, 12)
        references.append(weakref.ref(w))
        w.close()
    del w
    gc.collect()
    assert [reference() for reference in references] == [None] * 20


def test_a_picture_needs_none_of_the_heavy_libraries():
    code = "import sys, shadow_widget as sw; sw.ShadowWidget(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"trimesh", "embreex", "matplotlib", "pythreejs", "shadow_widget.analysis.rays"} & set(loaded)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # Looking at ipywidgets' own members.
def test_public_names_are_documented():
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    things = [sw.ShadowWidget(), sw.Mesh.cube(), sw.Camera(), sw.SpotLight(), sw.DirectionalLight(), sw.PointLight()]
    for thing in [*things, *map(sw.lesson, ("projection", "per_vertex", "torus_depth"))]:
        for name in thing._setting_names():
            assert thing.traits()[name].help and name in dir(thing), name
            assert f"`{name}`" in manual
        for name, member in inspect.getmembers(
            type(thing), lambda member: callable(member) or isinstance(member, property)
        ):
            if not name.startswith("_") and not hasattr(ipywidgets.DOMWidget, name):
                assert member.__doc__ and name in manual, name
    assert all(getattr(sw, name).__doc__ for name in sw.__all__)


@pytest.mark.parametrize("fail", [lambda mesh: 1 / 0, lambda mesh: setattr(mesh, "uv", np.zeros((3, 2)))])
def test_changes_that_are_put_back_leave_nothing_in_a_cache(fail):
    w = sw.ShadowWidget(cube := sw.Mesh.cube(), lights=[sw.DirectionalLight(position=(0, 9, 0.1))], ground=False)
    with pytest.raises((ZeroDivisionError, TraitError)), cube.hold_trait_notifications():
        cube.position = (50, 0, 0)
        assert w.is_lit([(0, -2, 0)])[0]
        fail(cube)
    assert cube.position == (0, 0, 0)
    assert not w.is_lit([(0, -2, 0)])[0]
