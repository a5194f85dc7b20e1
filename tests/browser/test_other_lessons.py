"""The per-vertex article, and every row of the framebuffer article's variants."""

import numpy as np
import pytest

import shadow_widget as sw
from tests.support.bridge import canvas_pixels
from tests.support.pixels import differing, reference

COMPLETE = ("FRAMEBUFFER_COMPLETE", "NO_ERROR")
UNSUPPORTED = ("FRAMEBUFFER_UNSUPPORTED", "INVALID_FRAMEBUFFER_OPERATION")
RED, BLACK, CLEAR = (255, 0, 0, 255), (0, 0, 0, 255), (0, 0, 0, 0)
SILENT = {"fragment_output": False, "show": "depth"}


def test_face_colours(bridge):
    w = sw.lesson("per_vertex")
    image = bridge.read(w)
    assert [image[y, x, :3].tolist() for x, y in ((206, 238), (250, 95), (356, 220))] == [
        [255, 0, 0],
        [146, 0, 0],
        [51, 0, 0],
    ]
    w.light_direction, w.light.color, w.ambient = (3, 4, 0), (0.5, 1, 1), (0, 0.1, 0)
    w.mesh.vertex_colors = np.ones((24, 3))
    assert bridge.read(w)[220, 356, :3] == pytest.approx(255 * np.array([0.3, 0.7, 0.6]), abs=1)
    w.light.position = (1, 1, 1)
    assert w.light_direction == (1, 1, 1)
    w.light = sw.DirectionalLight(position=(5, 0, 0))
    assert w.light_direction == sw.lesson("per_vertex", lights=w.lights).light_direction == (5, 0, 0)


def test_per_fragment_differs_only_on_a_curved_mesh(bridge):
    def both(shape):
        return [
            bridge.read(sw.lesson("per_vertex", shape=shape, shading=where)) for where in ("per_vertex", "per_fragment")
        ]

    assert not differing(*both("cube")).any()
    assert differing(*both("sphere")).mean() > 0.1


def test_the_wrong_normal_matrix_shows_in_the_light_and_in_the_normals(bridge):
    w = sw.lesson("per_vertex", shape="stretched", show_normals=True)
    right = bridge.read(w)
    w.normal_transform = "model"
    wrong = bridge.read(w)
    assert differing(right, wrong).mean() > 0.05
    assert ((right[..., 2] > 0) != (wrong[..., 2] > 0)).sum() > 500


@pytest.mark.parametrize(
    ("variant", "verdict", "picture", "word"),
    [
        ({"show": "depth"}, COMPLETE, "depth", "only red"),
        ({"show": "depth", "depth_filter": "linear"}, COMPLETE, BLACK, "cannot be filtered"),
        ({"depth_filter": "linear"}, COMPLETE, "color", ""),
        ({"depth_attachment": "renderbuffer"}, COMPLETE, "color", ""),
        ({"depth_attachment": "renderbuffer", "show": "depth"}, COMPLETE, RED, "still reads 1"),
        (SILENT, ("FRAMEBUFFER_COMPLETE", "INVALID_OPERATION"), RED, "no output"),
        ({**SILENT, "color_attachment": False}, COMPLETE, "depth", ""),
        ({**SILENT, "draw_buffers": "none"}, COMPLETE, "depth", ""),
        ({**SILENT, "color_mask": "off_then_restored"}, COMPLETE, "depth", ""),
        ({**SILENT, "color_mask": "off"}, COMPLETE, CLEAR, "global state"),
        ({**SILENT, "color_attachment": False, "float_input": False, "precision_line": False}, COMPLETE, "depth", ""),
        ({"stencil": "separate"}, UNSUPPORTED, BLACK, "one image"),
        ({"stencil": "separate", "depth_attachment": "renderbuffer"}, UNSUPPORTED, BLACK, "one image"),
        (
            {"stencil": "separate", "depth_attachment": "renderbuffer", "depth_bits": 16},
            UNSUPPORTED,
            BLACK,
            "one image",
        ),
        ({"stencil": "packed", "depth_bits": 24, "show": "depth"}, COMPLETE, "depth", ""),
        ({"stencil": "packed", "show": "depth"}, COMPLETE, "depth", ""),
        ({"stencil": "packed", "depth_bits": 24, "depth_attachment": "renderbuffer"}, COMPLETE, "color", ""),
        ({"stencil": "packed", "depth_attachment": "renderbuffer"}, COMPLETE, "color", ""),
        ({"show": "depth_green"}, COMPLETE, BLACK, ""),
        ({"show": "depth_alpha"}, COMPLETE, (255,) * 4, ""),
    ],
    ids=str,
)
def test_variants(bridge, variant, verdict, picture, word):
    w, neighbour = sw.lesson("torus_normals"), sw.lesson("per_vertex", width=60, height=60)
    sound = {"color": bridge.read(w), "depth": bridge.read(sw.lesson("torus_depth"))}
    undisturbed, figure = bridge.read(neighbour), bridge.show(w)
    with w.hold_sync():
        for name, value in variant.items():
            setattr(w, name, value)
    image = bridge.read(w)
    assert (w.framebuffer_status, w.gl_error) == verdict
    assert (image == sound.get(picture, picture)).all()
    bridge.until(lambda: all(text in figure.inner_text() for text in (*verdict, word)))
    neighbour.width = 61
    bridge.read(neighbour)
    neighbour.width = 60
    assert np.array_equal(bridge.read(neighbour), undisturbed)
    if verdict != COMPLETE:
        bridge.page.problems.clear()


@pytest.mark.parametrize(("frame", "count"), [(30, 3), (75, 6035)])
def test_without_depth_far_triangles_show_through(bridge, frame, count):
    pictures = [
        bridge.read(sw.lesson("torus_normals", frame=frame, depth_attachment=kind)) for kind in ("texture", "none")
    ]
    assert differing(*pictures, 0).sum() == pytest.approx(count, rel=0.01, abs=3)


def test_frame_75(bridge, data):
    image = bridge.read(sw.lesson("torus_normals", frame=75))
    assert differing(image, reference(data, "torus_normals_frame75")).mean() < 0.003


def test_a_float_input_needs_the_precision_line(bridge):
    w = sw.lesson("torus_depth", fragment_output=False, color_attachment=False)
    figure = bridge.show(w)
    before = canvas_pixels(figure)
    w.precision_line = False
    bridge.until(lambda: "Put the precision line back" in figure.inner_text())
    assert w.shader_error.text == "in vec3 v_normal;"
    assert np.array_equal(canvas_pixels(figure), before)


def test_flip_projection_and_linear_depth(bridge):
    upright = bridge.read(sw.lesson("torus_normals"))
    assert np.array_equal(bridge.read(sw.lesson("torus_normals", flip_y=False)), upright[::-1])
    assert differing(bridge.read(sw.lesson("torus_normals", projection="by_hand")), upright).mean() < 1e-3
    w = sw.lesson("torus_depth", show="linear_depth")
    depth, grey = bridge.read(w, "depth"), bridge.read(w)[..., 0]
    distance = 1 / (1 / w.camera.near + depth * (1 / w.camera.far - 1 / w.camera.near))
    assert np.corrcoef(distance[depth < 1], grey[depth < 1])[0, 1] > 0.9999


def test_the_animation_needs_no_kernel_and_stops_off_screen(bridge):
    w, page = sw.lesson("torus_normals"), bridge.page
    figure = bridge.show(w)
    w.play()
    page.wait_for_timeout(300)
    messages, draws = len(bridge.sent) + len(bridge.received), page.evaluate("spy.draws")
    bridge.until(lambda: page.evaluate("spy.draws") > draws + 20)
    assert len(bridge.sent) + len(bridge.received) == messages

    figure.evaluate("figure => { figure.style.marginTop = '5000px'; }")
    page.wait_for_timeout(400)
    draws = page.evaluate("spy.draws")
    page.wait_for_timeout(400)
    assert page.evaluate("spy.draws") == draws

    w.pause()
    bridge.until(lambda: w.frame != 30)
    assert np.array_equal(bridge.read(w), bridge.read(sw.lesson("torus_normals", frame=w.frame)))
