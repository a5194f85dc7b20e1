from contextlib import closing

import numpy as np
import pytest

import shadow_widget as sw
from shadow_widget.widget.display import VIEWS
from tests.support import chromium
from tests.support.bridge import Bridge, canvas_pixels
from tests.support.pixels import cube_scene, differing, pixel_of


def drag(page, start, end, button="left"):
    page.mouse.move(*start)
    page.mouse.down(button=button)
    page.mouse.move(*end, steps=4)
    page.mouse.up(button=button)


def distance(w):
    return np.linalg.norm(np.subtract(w.camera.position, w.camera.target))


def settle(bridge, w):
    """The picture, once Python has heard the input. The browser's camera must be the one that Python has."""
    bridge.read(w)
    assert bridge.run(w.verify()).ok


@pytest.mark.parametrize("change", [{}, {"offset": (500000.01, 0, 5400000.01)}, {"scale": 1e-9}], ids=str)
def test_an_orbit_keeps_its_distance_and_a_pan_follows_the_pointer(bridge, change):
    w = cube_scene(**change)
    bridge.show(w)
    before, position, target = distance(w), w.camera.position, w.camera.target
    drag(bridge.page, (300, 300), (380, 330))
    settle(bridge, w)
    assert distance(w) == pytest.approx(before, rel=1e-6, abs=0)
    assert w.camera.position[0] < position[0] and w.camera.position[1] > position[1]
    drag(bridge.page, (300, 300), (350, 300), "right")
    settle(bridge, w)
    assert pixel_of(w, target) == pytest.approx((240, 370), abs=1)


def test_the_wheel_scrolls_the_page_until_the_picture_is_clicked(bridge):
    w, page = cube_scene(), bridge.page
    bridge.show(w)
    page.evaluate("document.body.style.height = '5000px'")
    before = distance(w)
    page.mouse.move(300, 300)
    page.mouse.wheel(0, 100)
    bridge.until(lambda: page.evaluate("scrollY") == 100)
    assert distance(w) == before
    page.mouse.click(300, 300)
    page.mouse.wheel(0, 100)
    bridge.until(lambda: distance(w) > 1.05 * before)
    assert page.evaluate("scrollY") == 100


def test_keyboard(bridge):
    w = cube_scene()
    canvas, before = bridge.show(w).locator("canvas"), distance(w)
    for key in ("ArrowLeft", "+", "Shift+ArrowUp"):
        canvas.press(key)
    settle(bridge, w)
    assert distance(w) == pytest.approx(0.9 * before)
    assert w.camera.position[0] > 1 and w.camera.target[1] < 0


def test_touch(browser):
    with closing(chromium.new_page(browser, has_touch=True)) as page, closing(Bridge(page)) as bridge:
        w = cube_scene()
        bridge.show(w)
        session, before = bridge.page.context.new_cdp_session(bridge.page), distance(w)

        def gesture(*moves):
            for kind, xs in zip(("touchStart", "touchMove", "touchEnd"), (*moves, ()), strict=True):
                points = [{"x": x, "y": 300, "id": index} for index, x in enumerate(xs)]
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        gesture([300], [360])
        bridge.until(lambda: w.camera.position[0] < 0)
        gesture([250, 350], [200, 400])
        bridge.until(lambda: distance(w) == pytest.approx(before / 2, rel=0.02))


def test_dragging_the_light(bridge):
    w = cube_scene(light_shift=(3, -1.8, 0))
    figure, (y, x) = bridge.show(w), pixel_of(w, w.light.position)
    before = bridge.read(w)
    box = figure.get_by_label("Drag to move the light").bounding_box()
    start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    assert start == pytest.approx((x + 8, y + 8), abs=1.5)  # The page's margin is 8.
    drag(bridge.page, start, (start[0] + 60, start[1] + 20))
    bridge.until(lambda: pixel_of(w, w.light.position) == pytest.approx((y + 20, x + 60), abs=1))
    assert differing(bridge.read(w), before).mean() > 0.01


def test_the_menu_gives_each_view_and_the_map_has_its_scale(bridge):
    w = cube_scene(light={"cascades": 2})
    figure, seen = bridge.show(w), set()
    for view in VIEWS:
        figure.get_by_label("View").select_option(view)
        bridge.until(lambda view=view: w.view == view)
        seen.add(bridge.read(w).tobytes())
    assert len(seen) == len(VIEWS)
    w.view = "shadow_map"
    depths = bridge.read(w, "shadow_map")
    ends = [float(word) for word in figure.locator(".sw-legend").inner_text().split()[-2:]]
    assert ends == pytest.approx([depths.min(), depths[depths < 1].max()], rel=1e-3)


def test_hidpi(browser):
    with closing(chromium.new_page(browser, device_scale_factor=2)) as page, closing(Bridge(page)) as bridge:
        w = cube_scene(width=600, height=400)
        figure = bridge.show(w)
        bridge.until(lambda: canvas_pixels(figure).shape == (800, 1200, 4))
        figure.locator("canvas").click(position={"x": 400, "y": 250})
        bridge.until(lambda: "Pixel (400, 250)" in figure.inner_text())
        assert bridge.read(w).shape == (400, 600, 4)


def test_the_browser_s_zoom(browser):
    with closing(chromium.new_page(browser)) as page, closing(Bridge(page)) as bridge:
        figure = bridge.show(cube_scene(width=120, height=90))
        zoomed = {"width": 700, "height": 500, "deviceScaleFactor": 2, "mobile": False}
        page.context.new_cdp_session(page).send("Emulation.setDeviceMetricsOverride", zoomed)
        bridge.until(lambda: canvas_pixels(figure).shape == (180, 240, 4))


def test_a_figure_that_is_resized_out_of_sight(bridge):
    figure = bridge.show(w := cube_scene(width=80, height=60))
    bridge.page.wait_for_timeout(100)
    figure.evaluate("figure => { figure.hidden = true; }")
    bridge.until(lambda: bridge.page.evaluate("spy.live.Texture") == 0)
    w.width, w.height = 320, 240
    bridge.until(lambda: canvas_pixels(figure).shape == (240, 320, 4))  # The saved notebook's PNG is taken from it.


def test_a_narrow_pane_and_full_screen(bridge):
    figure = bridge.show(sw.lesson("spot"))
    figure.evaluate("figure => { figure.style.width = '200px'; }")
    bridge.until(lambda: canvas_pixels(figure).shape == (150, 200, 4))
    figure.get_by_label("Full screen").click()
    bridge.until(lambda: canvas_pixels(figure).shape == (1000, 1333, 4))
