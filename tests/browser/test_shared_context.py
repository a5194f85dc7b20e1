"""One GL context draws every widget in a page, so nothing that one of them does may show in another."""

import numpy as np
import pytest

import shadow_widget as sw
from tests.support.bridge import canvas_pixels
from tests.support.edits import random_edit, twin
from tests.support.pixels import cube_scene

OPAQUE = {"background": "white", "width": 160, "height": 120}


def test_fifty_widgets_share_one_context(bridge):
    widgets = [cube_scene(**OPAQUE, light={"map_size": 256}) for _ in range(50)]
    figures = [bridge.show(w) for w in widgets]
    expected = bridge.read(widgets[0])
    assert all(np.array_equal(canvas_pixels(figure), expected) for figure in figures)
    widgets[0].light.position = (3, 3, 0)
    bridge.until(lambda: not np.array_equal(canvas_pixels(figures[0]), expected))
    assert bridge.page.evaluate("spy.contexts.length") == 1


@pytest.mark.parametrize("last_drawn", ["color", "visibility"])
def test_freeing_a_picture_that_was_read_blanks_no_other(bridge, last_drawn):
    w, other = cube_scene(**OPAQUE), cube_scene(**OPAQUE)
    bridge.show(w)
    figure = bridge.show(other)
    bridge.read(other, last_drawn)
    bridge.read(w)  # It is on screen already, so this draws nothing.
    held = bridge.page.evaluate("spy.live.Texture")
    w.close()
    bridge.until(lambda: bridge.page.evaluate("spy.live.Texture") < held)
    other.light.position = (3, 3, 0)
    fresh = twin(other)
    for name in ("visibility", "color"):
        assert np.array_equal(bridge.read(other, name), expected := bridge.read(fresh, name), equal_nan=True)
    assert np.array_equal(canvas_pixels(figure), expected)


def test_widgets_that_are_edited_read_and_closed_in_any_order_show_what_fresh_ones_do(bridge):
    def shown():
        w = sw.ShadowWidget(width=64, height=48, refine=False, lights=[sw.SpotLight(map_size=64)])
        return w, bridge.show(w)

    random, page = np.random.default_rng(24), [shown() for _ in range(3)]
    for _ in range(40):
        (w, _), deed = page[index := random.integers(3)], random.choice(["edit", "read", "close"], p=[0.5, 0.3, 0.2])
        if deed == "edit":
            random_edit(w, random)
        elif deed == "read":
            bridge.read(w, random.choice(["color", "color", "visibility", "depth", "shadow_map"]))
        else:
            w.close()
            page[index] = shown()
    for w, figure in page:
        w.background = "white"  # A canvas rounds translucent pixels.
        expected = bridge.read(twin(w))
        bridge.until(lambda figure=figure, expected=expected: np.array_equal(canvas_pixels(figure), expected))
