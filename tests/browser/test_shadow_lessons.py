"""The shadows article, against the pictures and figures that its own programs gave."""

import json

import numpy as np
import pytest

import shadow_widget as sw
from tests.support.pixels import black, differing, pixel_of, reference
from tests.support.truth import Truth

STEPS = ["depth", "basic", "bias", "spot", "directional"]


def lesson(name, camera=None, **light):
    w = sw.lesson(name)
    with w.light.hold_trait_notifications():
        for setting, value in light.items():
            setattr(w.light, setting, value)
    w.camera.position = camera or w.camera.position
    return w


@pytest.mark.parametrize("name", ["depth", "bias", "spot", "directional", "per_vertex", "torus_normals", "torus_depth"])
def test_reference_pictures(bridge, data, name):
    assert differing(bridge.read(sw.lesson(name)), reference(data, name)).mean() < 0.003


@pytest.mark.parametrize("name", STEPS)
def test_reference_matrices(data, name):
    matrices, w = json.loads((data / "reference/settings.json").read_text())[name]["matrices"], sw.lesson(name)
    pairs = [(matrices["camera"]["u_textureMatrix"], w.light.texture_matrix)]
    for owner in ("camera", "light"):
        pairs += [
            (matrices[owner][f"u_{kind}"], getattr(getattr(w, owner), f"{kind}_matrix"))
            for kind in ("view", "projection")
        ]
    for theirs, ours in pairs:
        assert np.abs(np.reshape(theirs, (4, 4)).T - ours).max() < 1e-4


@pytest.mark.parametrize(
    ("name", "bias", "count"),
    [
        ("basic", 0, 141_072),
        ("bias", -0.01, 85_165),
        ("bias", -0.001, 88_695),
        ("bias", 0.006, 199_263),
        ("spot", -0.006, 197_031),
    ],
)
def test_black_pixels(bridge, name, bias, count):
    assert black(bridge.read(lesson(name, bias=bias))) == pytest.approx(count, rel=0.005)


def test_outside_a_map_of_a_given_size_is_lit(bridge):
    changed = differing(bridge.read(lesson("spot", width=0.3)), bridge.read(lesson("spot")), 2)
    assert changed.sum() == pytest.approx(13_615, rel=0.02)


@pytest.mark.parametrize("name", ["projection", "depth", "bias", "spot", "directional"])
def test_other_settings_match_numpy(bridge, name):
    w = lesson(
        name, (-3, 8, 9), position=(4, 6.5, 2), target=(2, 0, 2.5), perspective=name == "directional", width=9, height=7
    )
    for mesh in w.meshes:
        mesh.texture = None  # Python does not follow mipmaps.
    assert differing(bridge.read(w), w.compute()).mean() < (0.006 if name == "projection" else 0.003)


def test_no_shadow_behind_the_light(bridge):
    w = lesson("bias", (6, 9, 7), position=(0, 2, 1), target=(0, 2, -5))
    assert bridge.read(w, "visibility")[pixel_of(w, (0, 0, 5))] == 1


def test_beyond_the_far_plane_real_shadows_stay_and_no_others(bridge):
    w = lesson("bias", position=(2.5, 12, 4.3), far=11.5)
    assert Truth(w).error(bridge.read(w, "visibility")) < 1


def test_surfaces_turned_away_get_only_ambient_light(bridge):
    w = lesson("spot", position=(-3, 2, 1), target=(2, 2, 4), perspective=False)
    w.meshes = [sw.Mesh.sphere(2, color=1.0, receive_shadow=False, position=(2, 2, 4))]
    w.ambient, w.shininess, w.camera.position, w.camera.target = 0.2, 2, (12, 2, 10), (2, 2, 4)
    seen = bridge.read(w)[~np.isnan(bridge.read(w, "visibility"))]
    assert np.unique(seen[:, :3]).tolist() == [51]


def test_stretched_normals(bridge):
    w = lesson("directional", (0, 9, 0.01), position=(0, 9, 0), target=(0, 0, 0))
    w.meshes = [sw.Mesh.sphere(around=200, down=100, scale=(4, 1, 1), color=1.0, receive_shadow=False)]
    assert bridge.read(w)[pixel_of(w, (4 / np.sqrt(2), 1 / np.sqrt(2), 0))][0] == pytest.approx(
        255 * 4 / np.sqrt(17), abs=2
    )


def test_a_light_aimed_straight_down_still_casts(bridge):
    down, nearly = (bridge.read(lesson("bias", position=(2.5, 4.8, z))) for z in (3.5, 3.501))
    assert differing(down, nearly).mean() < 0.003


def test_a_narrow_cone_does_not_invert(bridge):
    assert 640 * 480 - black(bridge.read(lesson("spot", field_of_view=9))) == pytest.approx(128, rel=0.3)


def test_the_slide_is_the_user_s_and_upright(bridge):
    w = sw.lesson("projection", image=np.array([[(255, 0, 0)] * 2] * 8 + [[(0, 255, 0)] * 2] * 8, np.uint8))
    w.meshes = w.meshes[1:]
    image = bridge.read(w)
    assert image[pixel_of(w, (2.5, 0, 2.2))].tolist() == [255, 0, 0, 255]
    assert image[pixel_of(w, (2.5, 0, 3.9))].tolist() == [0, 255, 0, 255]


def test_frustum_lines(bridge):
    w = sw.lesson("spot")
    plain = bridge.read(w)
    w.show_frustum = True
    lined = bridge.read(w)
    assert 900 <= differing(lined, plain).sum() <= 1300
    assert (lined[differing(lined, plain)] == 255).all()
