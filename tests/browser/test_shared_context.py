"""One GL context draws every widget in a page, so nothing that one of them does may show in another."""

import asyncio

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


def test_a_full_cache_of_programs_takes_none_from_a_picture_that_is_being_drawn(bridge):
    bridge.page.evaluate("document.body.style.paddingTop = '3000px'")  # So it links refinement's programs late.
    bridge.show(w := sw.ShadowWidget(sw.Mesh.sphere(around=128, down=80), **OPAQUE))
    bridge.page.evaluate("""() => {
        const gpu = Object.getOwnPropertySymbols(window).map((key) => window[key]).find((found) => found.programs);
        while (gpu.programs.size < 128) gpu.programs.set(`other ${gpu.programs.size}`, gpu.gl.createProgram());
    }""")
    assert np.array_equal(bridge.read(w), bridge.read(twin(w)))


def test_a_read_that_had_to_wait_leaves_no_old_picture_on_screen(bridge, tmp_path):
    figure = bridge.show(w := cube_scene(refine=True, antialias=True, light={"map_size": 64}, **OPAQUE))
    busy = twin(w)

    async def overtake():
        saving = asyncio.create_task(busy.save_png(tmp_path / "busy.png", 480))
        await asyncio.sleep(0.2)
        w.ambient = 0.3
        reading = asyncio.create_task(w.read())
        await asyncio.sleep(0.05)
        w.refine = False
        await asyncio.gather(saving, reading)

    bridge.run(overtake())
    expected = bridge.read(twin(w))
    bridge.until(lambda: np.array_equal(canvas_pixels(figure), expected))


def test_a_saved_file_s_textures_are_given_back(bridge, tmp_path):
    figure = bridge.show(w := cube_scene(**OPAQUE))
    before = canvas_pixels(figure)
    bridge.run(w.save_png(tmp_path / "large.png", 1000))
    bridge.until(lambda: bridge.page.evaluate("spy.live.Texture") == 0)
    assert np.array_equal(canvas_pixels(figure), before)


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
