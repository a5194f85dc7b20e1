import ipywidgets
import numpy as np
import pytest

import shadow_widget as sw
from tests.support.bridge import canvas_pixels
from tests.support.pixels import black, cube_scene

ALWAYS_LIT = "float compare(float stored, float depth) { return 1.0; }"


@pytest.mark.parametrize("make", [lambda: sw.lesson("bias"), cube_scene])
def test_editing_the_compare_and_going_back(bridge, make):
    w = make()
    original = bridge.read(w)
    w.shaders["compare"] = ALWAYS_LIT
    assert np.nanmin(bridge.read(w, "visibility")) == 1
    assert not np.array_equal(bridge.read(w), original)
    w.shaders.reset()
    assert np.array_equal(bridge.read(w), original)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("shaded.frag", ": shaded", ": vec4(1, 0, 0, 1)"),
        ("forward.frag", "surface.paint * v_tint", "vec3(1, 0, 0)"),
        ("surface", "surface.paint * tint(surface.id)", "vec3(1, 0, 0)"),
    ],
)
def test_edits_to_either_route_show_in_a_simple_scene(bridge, name, old, new):
    w = cube_scene()
    w.shaders[name] = w.shaders[name].replace(old, new)
    red, green, *_ = bridge.read(w)[400, 320]
    assert red > 100 > green


def test_an_error_gives_the_user_s_line_and_keeps_the_picture(bridge):
    w = sw.lesson("bias")
    figure = bridge.show(w)
    w.shaders["compare"] = ALWAYS_LIT
    good = bridge.read(w)
    w.shaders["compare"] = (
        '#include "constants"\r\nfloat compare(float a, float b) {\n\n  return oops; // <img src=x>\n}'
    )
    with pytest.warns(UserWarning, match="compare, line 4"):
        assert np.array_equal(bridge.read(w), good)
    assert (w.shader_error.shader, w.shader_error.line, w.shader_error.text) == (
        "compare",
        4,
        "  return oops; // <img src=x>",
    )
    assert "line 4: 'oops'" in figure.inner_text()
    assert "<img src=x>" in figure.inner_text()
    assert figure.locator("img").count() == 0
    assert np.array_equal(canvas_pixels(figure), good)

    w.light.position = (1, 6, 1)  # It goes on working with the last shaders that compiled.
    with pytest.warns(UserWarning, match="line 4"):
        assert black(bridge.read(w)) == 0
    del w.shaders["compare"]
    assert black(bridge.read(w)) > 0
    assert w.shader_error is None


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("compare", '\n#include "nothing"', 2),
        ("unlit.frag", "in vec3 v_unknown; out vec4 c; void main() { c.rgb = v_unknown; }", None),
    ],
)
def test_errors_before_the_first_picture_fall_back_to_the_original(bridge, name, text, line):
    w = sw.lesson("bias")
    w.shaders[name] = text
    with pytest.warns(UserWarning, match=name):
        assert np.array_equal(bridge.read(w), bridge.read(sw.lesson("bias")))
    assert w.shader_error.line == line


def test_a_whole_shader_with_uniforms_of_its_own(bridge):
    text = """#version 300 es
        precision highp float;
        uniform float u_red; uniform vec2 u_rest; uniform mat2 u_mix; out vec4 color;
        void main() { color = vec4(u_red, u_mix * u_rest, 1); }"""
    w, other = sw.lesson("bias"), sw.lesson("bias")
    w.shaders["unlit.frag"] = other.shaders["unlit.frag"] = text
    w.uniforms["u_red"], w.uniforms["u_rest"], w.uniforms["u_mix"] = 0.0, (0.2, 0.4), [[0, 1], [0, 0]]
    slider = ipywidgets.FloatSlider(max=1)
    ipywidgets.link((w.uniforms, "u_red"), (slider, "value"))
    slider.value = 0.6
    assert bridge.read(w)[400, 320].tolist() == [153, 102, 0, 255]
    assert bridge.read(other)[400, 320].tolist() == [0, 0, 0, 255]  # The two share one program.


@pytest.mark.parametrize(
    ("declared", "read", "good", "bad", "words"),
    [
        ("vec4 u_own", "u_own.x", (1, 0, 0, 1), "red", "u_own takes 4 numbers, not 3"),
        ("float u_own", "u_own", 1, (1, 1), "u_own takes 1 number, not 2"),
        ("bvec2 u_own", "float(u_own.y)", (0, 1), 1, "u_own takes 2 numbers, not 1"),
        ("uvec2 u_own[2]", "float(u_own[1].x)", (0, 0, 1, 0), (1, 1, 1), "u_own takes 2 numbers for each element"),
    ],
)
def test_a_uniform_of_the_wrong_size_is_named(bridge, declared, read, good, bad, words):
    w = sw.lesson("bias", width=64, height=48)
    w.shaders["unlit.frag"] = f"uniform {declared}; out vec4 color; void main() {{ color = vec4({read}, 0, 0, 1); }}"
    w.uniforms["u_own"] = bad
    with pytest.raises(sw.BrowserError, match=words):
        bridge.read(w)
    w.uniforms["u_own"] = good
    assert bridge.read(w)[40, 32, 0] == 255
    if "[" in declared:  # The element that is no longer given must not keep its value.
        w.uniforms["u_own"] = (1, 1)
        assert bridge.read(w)[40, 32, 0] == 0


def test_reading_shaders():
    w = sw.lesson("bias")
    assert {"compare", "project", "bias", "unlit.frag", "depth.vert"} <= set(w.shaders)
    assert w.shaders["compare"]._repr_markdown_().startswith("```c\n")
    w.shaders["compare"] = "```\n<script>"
    assert w.shaders["compare"]._repr_markdown_().startswith("````c\n")
    with pytest.raises(KeyError, match="Did you mean 'compare'"):
        w.shaders["compar"] = ""
