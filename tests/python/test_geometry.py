import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import shadow_widget as sw
from shadow_widget.geometry.outline import outline
from shadow_widget.geometry.topology import closed_runs, shells, weld
from shadow_widget.matrices import unit_vectors
from tests.support.scenes import SCENES, sheet

seeds = st.integers(0, 10_000)


def study(mesh):
    return sw.Mesh(mesh.vertices, mesh.faces)._placed.shape.study(with_normals=True)


def wound(mesh):
    shape = sw.Mesh(mesh.vertices, mesh.faces)._placed.shape
    shape.study(with_normals=False)
    return shape.winding


def as_trimesh(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [(sw.Mesh.cube(2), 8), (sw.Mesh.sphere(2), 32 * np.pi / 3), (sw.Mesh.torus(1, 0.4), 2 * np.pi**2 * 0.16)],
)
def test_primitives_are_closed_and_wound_outwards(mesh, volume):
    assert as_trimesh(mesh).volume == pytest.approx(volume, rel=0.03)
    assert wound(mesh) == 1


@pytest.mark.parametrize("detail", [2, 5])
def test_only_solids_wound_one_way_may_be_culled(detail):
    ball, inverted = trimesh.creation.icosphere(detail), trimesh.creation.box().apply_translation((3, 0, 0))
    inverted.invert()
    flipped = ball.faces.copy()
    flipped[5] = flipped[5, ::-1]
    assert wound(inverted) == -1
    assert wound(both := ball + inverted) == 0
    assert wound(sw.Mesh(both.vertices, np.random.default_rng(0).permutation(both.faces))) == 0
    assert wound(sw.Mesh(ball.vertices, ball.faces[1:])) == 0
    assert wound(sw.Mesh(ball.vertices, flipped)) == 0
    assert wound(sw.Mesh(ball.triangles.reshape(-1, 3), np.arange(ball.faces.size).reshape(-1, 3))) == 1


def test_a_coarse_solid_is_culled_only_if_it_cannot_pass_through_itself():
    box = trimesh.creation.box()
    assert wound(box) == 1
    dented = box.vertices.copy()
    dented[0] *= -3
    assert wound(sw.Mesh(dented, box.faces)) == 0


@given(seeds)
def test_closed_means_that_each_edge_is_travelled_as_often_each_way(seed):
    random = np.random.default_rng(seed)
    box = trimesh.creation.box()
    faces = np.vstack([box.faces, box.faces[:, ::-1]] * 2)[np.sort(random.permutation(48)[random.integers(3) :])]
    edges = trimesh.geometry.faces_to_edges(faces)
    balanced = sorted(edges.tolist()) == sorted(edges[:, ::-1].tolist())
    assert (closed_runs(box.vertices.astype(np.float32), faces) is not None) == balanced


@given(seeds)
def test_shells_match_trimesh(seed):
    faces = np.random.default_rng(seed).integers(0, 200, (60, 3), np.int32)
    labels = trimesh.graph.connected_component_labels(trimesh.geometry.faces_to_edges(faces), 200)[faces[:, 0]]
    found = shells(faces, 200)
    assert np.array_equal(found[:, None] == found, labels[:, None] == labels)


def test_a_cylinder_is_smooth_round_and_sharp_at_its_rims():
    cylinder = trimesh.creation.cylinder(1, 2, sections=24)
    smoothed = study(cylinder).smoothed
    normals, faces = smoothed.normals / 32767, smoothed.rows(np.array(cylinder.faces))
    on_cap = np.abs(cylinder.face_normals[:, 2]) > 0.5
    assert np.allclose(normals[faces[on_cap]], cylinder.face_normals[on_cap, None], atol=2e-5)
    radial = cylinder.triangles[~on_cap] * (1, 1, 0)
    assert np.allclose(normals[faces[~on_cap]], radial, atol=1e-4)


def test_a_rough_scan_stays_smooth_and_a_box_stays_flat():
    scan = trimesh.creation.icosphere(4)
    scan.vertices *= np.random.default_rng(0).normal(1, 0.007, (len(scan.vertices), 1))
    assert scan.face_adjacency_angles.max() > np.radians(45)
    assert len(study(scan).smoothed.normals) < 1.01 * len(scan.vertices)
    assert study(trimesh.creation.box()).smoothed.normals is None


@given(seeds)
def test_weld_matches_numpy(seed):
    points = np.random.default_rng(seed).integers(-3, 3, (300, 3)) * -0.5
    firsts, kinds = weld(points)
    assert np.array_equal(points[firsts][kinds], points)
    assert len(firsts) == len(np.unique(points + 0.0, axis=0))


@given(seeds)
def test_an_outline_holds_every_point_and_little_more(seed):
    random = np.random.default_rng(seed)
    points = (random.normal(size=(3000, 3)) @ random.normal(size=(3, 3))).astype(np.float32)
    directions = unit_vectors(random.normal(size=(40, 3))).T
    spare = (outline(points) @ directions).max(0) - (points @ directions).max(0)
    assert spare.min() > -1e-5
    assert spare.max() <= np.linalg.norm(np.ptp(points, axis=0)) / 48


@given(seeds, st.sampled_from([sw.DirectionalLight, sw.SpotLight, sw.PointLight]))
def test_a_fitted_map_holds_every_point_that_casts_onto_something(seed, kind):
    random = np.random.default_rng(seed)
    boxes = [
        sw.Mesh.cube(
            position=random.uniform((-3, -0.5, -3), 3),
            rotation=random.uniform(0, 90, 3),
            scale=random.uniform(0.1, 2, 3),
        )
        for _ in range(3)
    ]
    light = kind(position=random.uniform((-6, 0.5, -6), 8))
    w = sw.ShadowWidget([sw.Mesh.plane(60), *boxes], lights=[light], ground=False)
    corners = np.vstack([sw.transform_points(box.model_matrix, box.vertices) for box in boxes])
    corners = corners[(corners[:, 1] > 0) & (corners[:, 1] < light.position[1] - 0.4)]
    if kind is sw.SpotLight:
        corners = corners[unit_vectors(corners - light.position) @ unit_vectors(-np.array(light.position)) > 0.71]
    held = np.zeros(len(corners), bool)
    for frustum in w.light.fit.maps:
        inside = sw.transform_points(frustum.texture_matrix, corners)
        held |= ((inside >= 0) & (inside <= 1)).all(1) & (not frustum.empty)
    assert held.all()


@pytest.mark.parametrize("floor", ["sheet", "slab", "merged", "tiles"])
def test_a_bare_floor_takes_none_of_the_map(floor):
    ball = sw.Mesh.sphere(position=(3, 1, 0))
    meshes = {
        "sheet": [sw.Mesh.plane(100), ball],
        "slab": [sw.Mesh.cube(scale=(100, 1, 100), position=(0, -0.5, 0)), ball],
        "merged": as_trimesh(sw.Mesh.plane(100)) + as_trimesh(ball).apply_translation((3, 1, 0)),
        "tiles": [sw.Mesh.plane(50, position=(25, 0, 0)), sw.Mesh.plane(50, position=(-25, 0, 0)), ball],
    }[floor]
    fit = sw.ShadowWidget(meshes, lights=[sw.DirectionalLight()], ground=False).light.fit
    assert 1.9 < fit.width < 2.1
    assert 1.9 < fit.height < 2.1


def test_the_fit_says_what_was_chosen_in_both_units():
    fit = sw.ShadowWidget(sw.Mesh.sphere(50), ground=False).light.fit
    assert fit.texel_size == pytest.approx(100 / 1024, rel=0.02)
    assert fit.world_bias == pytest.approx(-fit.texel_size)
    assert fit.bias == pytest.approx(fit.world_bias / (fit.far - fit.near))


@pytest.mark.parametrize("way", [*np.eye(3), *-np.eye(3)])
@pytest.mark.parametrize("kind", [sw.DirectionalLight, sw.SpotLight])
def test_a_light_along_an_axis_has_finite_matrices(way, kind):
    light = sw.ShadowWidget(sw.Mesh.cube(), lights=[kind(position=5 * way)]).light
    assert np.linalg.cond(light.texture_matrix) < 1e6


@pytest.mark.parametrize("cascades", [1, 4])
def test_edges_do_not_crawl(cascades):
    w = SCENES["city_street"].widget({"cascades": cascades})
    before = [frustum.texture_matrix for frustum in w.light.fit.maps]
    offset = sw.rotate(1, (0, 1, 0))[:3, :3] @ np.subtract(w.camera.position, w.camera.target)
    w.camera.target = np.add(w.camera.target, (0.003, 0, 0))
    w.camera.position = w.camera.target + offset
    shifts = np.array([frustum.texture_matrix for frustum in w.light.fit.maps]) - before
    texels = 1024 * shifts[:, :2, 3]
    assert np.allclose(shifts[:, :, :3], 0)
    assert np.allclose(texels, np.round(texels), atol=1e-6)
    assert (np.abs(texels).max() > 0.5) == (cascades > 1)


def test_legends_leave_out_the_cascades_that_are_blank_and_say_why():
    w = sw.ShadowWidget(sw.Mesh.cube(), lights=[sw.DirectionalLight(cascades=4)], camera=sw.Camera(position=(0, 9, 9)))
    legends = w._describe()["legends"]
    assert [key["label"] for key in legends["cascades"]["keys"]] == ["Cascade 4"]
    assert "Blank cascades" in legends["shadow_map"]["title"]
    legends = SCENES["city_street"].widget({"cascades": 2})._describe()["legends"]
    assert len(legends["cascades"]["keys"]) == 2
    assert legends["shadow_map"]["title"] == "Stored depth"
    # A light that casts nothing draws no map, but the view still tints by cascade.
    legends = SCENES["city_street"].widget({"cascades": 2, "cast_shadow": False})._describe()["legends"]
    assert len(legends["cascades"]["keys"]) == 2


@pytest.mark.parametrize("floor", [sheet(2, 2, lambda x, z: 0 * x), sheet(2, 100, lambda x, z: 0 * x), None])
def test_a_floor_is_found_in_a_large_mesh_but_not_among_its_hills(floor):
    vertices, faces = sheet(1, 201, lambda x, z: 0.5 + 0.1 * np.sin(3 * x))  # Each strip is flat, but narrow.
    if floor:
        vertices, faces = np.vstack([vertices, floor[0]]), np.vstack([faces, floor[1] + len(vertices)])
    found = sw.Mesh(vertices, faces)._placed.shape.floor
    assert bool(found) == bool(floor)
