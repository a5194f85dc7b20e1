"""Each exercise's folded solution is accepted, and a plausible slip in it is caught with the right hint."""

import re
from itertools import pairwise

import numpy as np
import pytest

import shadow_widget as sw
from shadow_widget.course import check
from shadow_widget.course.judging import EXERCISES
from tests.support.cells import NOTEBOOKS, cells

SLIPS = [
    ("view_matrix", "return view", "return view.T", "transposed"),
    ("view_matrix", "(position - target) /", "(target - position) /", "looks down its own -z"),
    ("to_pixels", " / clip[:, 3:]", "", "divides by w"),
    ("orthographic", "2 / width, 2 / height", "1 / width, 1 / height", "whole box"),
    ("frustum_corners", " / corners[:, 3:]", "", "divides by w"),
    ("brightness", "np.maximum(cosines, 0)", "cosines", "Clamp"),
    ("moved_normals", "np.linalg.inv(model[:3, :3]).T", "model[:3, :3]", "inverse transpose"),
    ("texture_matrix", "sw.translate((0.5, 0.5, 0.5)) @ sw.scale(0.5) @ ", "", "clip space"),
    ("slide_coordinate", " / projected.w", "", "divides by w"),
    ("slide_coordinate", "texture_matrix * vec4(position, 1)", "vec4(position, 1) * texture_matrix", "transposes"),
    ("slide_coordinate", "projected.xy", "projected.xz", "of the pixels"),
    ("distance", "near * far /", "far /", "was measured"),
    ("distance", "near * far / (far - depth * (far - near))", "near + depth * (far - near)", "1 / distance"),
    ("window_depth", "0.5 * clip.z / clip.w + 0.5", "clip.z / clip.w", "from -1 to 1"),
    ("window_depth", "0.5 * clip.z / clip.w + 0.5", "(clip.z + 1.0) / clip.w", "of the pixels"),
    ("window_depth", "0.5 * clip.z", "clip.z / 2", "Line 3"),
    ("look_up", "[::-1]", "", "first row"),
    ("compare", "stored > depth", "stored < depth", "1 in shadow"),
    ("biased_test", "+ bias", "- bias", "wrong sign"),
    ("biased_test", "+ bias", "+ 2 * bias", "was measured"),
    ("biased_test", "+ bias", "+ bias / 2", "was measured"),
    ("plane_bias", "- room", "+ room", "wrong sign"),
    ("plane_bias", "dot(slope, offset)", "slope.y * offset.y", "of the pixels"),
    ("spot_cone", "0.0, 1.0", "-9.0, 9.0", "Clamp"),
    ("spot_cone", "radians", "", "degrees"),
    ("towards_the_sun", "view[2, :3]", "view[:3, 2]", "column"),
    ("ground_level", ".T +", " +", "transposed"),
    ("shadow_length", "np.radians", "", "degrees"),
    ("shadow_box", "sw.transform_points(view, points)", "points", "view matrix"),
    ("shadow_box", "sw.transform_points(view, points)", "(points @ view[:3, :3].T)", "was measured"),
    ("depth_bias", "-gap", "gap", "wrong sign"),
    ("mend_stripes", "None", "-0.3", "too large"),
    ("mend_stripes", "bias = None", "target = (4, 20, 7.1)", "aimed as it is"),
    ("mend_stripes", "bias = None", "filter = 'pcf'", "without the filter"),
    ("mend_missing", " = light.near", "", "outside"),
    ("blend", "mix(bottom, top, share.y)", "(lit.x + lit.y + lit.z + lit.w) / 4.0", "plain mean"),
    ("penumbra_width", "(light_height - edge_height)", "light_height", "similar"),
    ("cube_face", " * np.sign(directions)", "", "other way"),
    ("total_light", "(visible * facing)", "(visible.prod(0) * facing)", "dim the others"),
    ("snap", "np.round(edges / texel) * texel", "np.round(edges)", "whole units"),
    ("first_cascade", "inside.argmax(0)", "len(uv) - 1 - inside[::-1].argmax(0)", "finest"),
    (
        "sun_direction",
        "np.sin(across) * np.cos(up), np.cos(across)",
        "np.cos(across) * np.cos(up), np.sin(across)",
        "swapped",
    ),
    ("hours_of_sun", " / 60", "", "minutes"),
    ("depth_shader", "u_light_matrix * u_world", "u_world * u_light_matrix", "wrong order"),
    ("shadow_shader", " / projected.w", "", "divides by w"),
    ("shadow_shader", "u_texture_matrix * vec4(v_position, 1)", "vec4(v_position, 1) * u_texture_matrix", "transposes"),
    ("depth_shader", "u_world", "u_model", "misspelt"),
    ("shadow_shader", "inside && ", "", "Outside the map"),
    ("shadow_shader", "+ u_bias", "- u_bias", "wrong sign"),
    ("shadow_shader", " + u_bias", "", "acne"),
]


def solutions():
    """For each exercise: the name that its answer has, and the code in the fold after it."""
    for path in NOTEBOOKS:
        sources = [cell.source for cell in cells(path)]
        for source, after in pairwise(sources):
            if call := re.search(r'await check\("(\w+)", (\w+)\)', source):
                yield call[1], (call[2], re.search(r"<details>.*```python\n(.*)```", after, re.DOTALL)[1])


SOLUTIONS = dict(solutions())


def verdict(bridge, name, old="", new=""):
    variable, code = SOLUTIONS[name]
    assert old in code
    exec(code.replace(old, new), names := {"np": np, "sw": sw})
    return bridge.run(check(name, names[variable]))


def test_every_exercise_is_in_a_notebook_and_has_a_slip():
    assert set(EXERCISES) == set(SOLUTIONS) == {slip[0] for slip in SLIPS}


@pytest.mark.parametrize("name", SOLUTIONS)
def test_solutions_and_slips(bridge, name):
    result = verdict(bridge, name, *("{\n", "{ // TODO\n") * (name == "compare"))  # The comment may be left in.
    assert result.ok, result
    for _, old, new, hint in (slip for slip in SLIPS if slip[0] == name):
        result = verdict(bridge, name, old, new)
        assert result.ok is False
        assert hint in result.message
