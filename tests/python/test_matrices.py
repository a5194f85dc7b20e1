import numpy as np
import pytest
import trimesh
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import shadow_widget as sw

numbers = st.floats(-50, 50).map(lambda number: round(number, 3))
points = st.tuples(numbers, numbers, numbers).map(np.array)
directions = points.filter(lambda point: np.linalg.norm(point) > 0.1)
lengths = st.floats(0.1, 20)


@given(st.floats(-720, 720), directions)
def test_rotation_matches_trimesh(angle, axis):
    assert_allclose(
        sw.rotate(angle, axis), trimesh.transformations.rotation_matrix(np.radians(angle), axis), atol=1e-12
    )


@given(points, directions, st.sampled_from([(0, 1, 0), (0, 0, 1), (1, 0, 0)]))
def test_look_at_is_rigid_and_puts_the_target_ahead(position, way, up):
    view = sw.look_at(position, position + way, up)
    assert_allclose(view[:3, :3] @ view[:3, :3].T, np.eye(3), atol=1e-9)
    assert np.linalg.det(view) == pytest.approx(1)
    assert_allclose(sw.transform_points(view, position + way), (0, 0, -np.linalg.norm(way)), atol=1e-9)
    assert view[1, :3] @ up >= -1e-12


def test_looking_straight_down_is_the_limit_of_looking_nearly_down():
    assert_allclose(sw.look_at((0, 5, 0), (0, 0, 0)), sw.look_at((0, 5, 1e-7), (0, 0, 0)), atol=1e-6)


@given(st.floats(1, 170), st.floats(0.2, 5), lengths, lengths, points, directions)
def test_frustum_corners_lie_where_the_field_says_and_map_to_the_unit_cube(field, aspect, near, depth, eye, way):
    projection, view = sw.perspective(field, aspect, near, near + depth), sw.look_at(eye, eye + way)
    corners = sw.frustum_corners(projection, view)
    top = np.tan(np.radians(field / 2))
    assert_allclose(
        sw.transform_points(view, corners[7]), (near + depth) * np.array([top * aspect, top, -1]), rtol=1e-6
    )
    cube = [(x, y, z) for z in (0, 1) for y in (0, 1) for x in (0, 1)]
    assert_allclose(sw.transform_points(sw.texture_matrix(projection, view), corners), cube, atol=1e-6)


@given(points, st.tuples(lengths, lengths, lengths))
def test_orthographic_maps_its_box_to_clip_space(low, size):
    high = low + size
    projection = sw.orthographic(low[0], high[0], low[1], high[1], low[2], high[2])
    assert_allclose(
        sw.transform_points(projection, [low * (1, 1, -1), high * (1, 1, -1)]), [[-1] * 3, [1] * 3], atol=1e-9
    )


@given(directions, directions, st.tuples(lengths, lengths, lengths), numbers, points)
def test_normals_stay_square_to_the_surface(a, b, factors, angle, offset):
    assume(np.linalg.norm(np.cross(a, b)) > 0.1)
    model = sw.translate(offset) @ sw.rotate(angle, (1, 2, 3)) @ sw.scale(factors)
    assert (sw.normal_matrix(model)[:3, :3] @ np.cross(a, b)) @ (model[:3, :3] @ a) == pytest.approx(0, abs=1e-6)


def test_stretched_normal():
    normal = sw.Mesh.cube(scale=(4, 1, 1)).normal_matrix[:3, :3] @ (1, 1, 0)
    assert_allclose(normal / np.linalg.norm(normal), np.array([1, 4, 0]) / np.sqrt(17))


@pytest.mark.parametrize(
    ("call", "word"),
    [
        (lambda: sw.look_at((1, 1, 1), (1, 1, 1)), "position to target"),
        (lambda: sw.look_at((1, np.nan, 1), (0, 0, 0)), "position"),
        (lambda: sw.perspective(180, 1, 1, 2), "field_of_view"),
        (lambda: sw.perspective(60, 1, 2, 2), "near"),
        (lambda: sw.perspective(60, 0, 1, 2), "aspect"),
        (lambda: sw.orthographic(0, 0, -1, 1, 0, 1), "left"),
        (lambda: sw.rotate(10, (0, 0, 0)), "axis"),
    ],
)
def test_degenerate_input_is_named(call, word):
    with pytest.raises(ValueError, match=word):
        call()
