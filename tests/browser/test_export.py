from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageSequence

import shadow_widget as sw
from tests.support import chromium
from tests.support.bridge import canvas_pixels, until
from tests.support.pixels import cube_scene, differing

MARKUP = "</script><img src=x onerror='window.ran = 1'><!-- $title"


def test_the_page_works_offline_and_keeps_text_as_text(bridge, browser, tmp_path):
    w = cube_scene(background="white", refine=True, antialias=True, width=200, height=150)
    w.meshes[0].name = w.meshes[0].value_label = MARKUP
    w.meshes[0].face_values = np.arange(12)
    w.shaders["compare"] += f"// {MARKUP}"
    settled = bridge.read(w)
    w.save_html(tmp_path / "scene.html", title=MARKUP)
    page = chromium.new_page(browser, offline=True)
    with closing(page.context):
        page.goto((tmp_path / "scene.html").as_uri())
        page.wait_for_selector("canvas[width]")
        until(page, lambda: np.array_equal(canvas_pixels(page), settled))
        assert (page.title(), page.locator(".sw-legend-title").inner_text()) == (MARKUP, MARKUP)
        assert page.locator("img").count() == 0
        page.locator("canvas").press("ArrowLeft")
        until(page, lambda: differing(canvas_pixels(page), settled).mean() > 0.02)
        page.get_by_label("View").select_option("visibility")
        until(page, lambda: canvas_pixels(page)[..., :3].min() == 0)
        assert page.problems == []


def test_a_saved_error_view_says_that_it_holds_one_viewpoint(browser, tmp_path):
    cube_scene(view="error", width=200, height=150).save_html(tmp_path / "scene.html")
    page = chromium.new_page(browser, offline=True)
    with closing(page.context):
        page.goto((tmp_path / "scene.html").as_uri())
        assert "saved viewpoint only" in page.locator(".sw-notes").inner_text()


def test_png_at_any_size(bridge, tmp_path):
    w, path = cube_scene(background="navy"), tmp_path / "a.png"
    bridge.run(w.save_png(path, 4096, 300))
    wide = np.array(Image.open(path))
    assert wide.shape == (300, 4096, 3)
    w.width, w.height = 400, 300
    assert differing(wide[:, 1848:2248], bridge.read(w)).mean() < 0.002  # More scene, not a stretched one.
    bridge.run(w.save_png(path, height=60, transparent=True))
    assert Image.open(path).size == (80, 60)
    assert Image.open(path).getchannel("A").getextrema() == (0, 255)
    assert w.background == "navy"
    with pytest.raises(ValueError, match="4096"):
        bridge.run(w.save_png(path, 5000))


@pytest.mark.parametrize("view", ["light", "error"])
def test_a_view_saved_in_another_shape_is_not_stretched(bridge, tmp_path, view):
    w = cube_scene(background="white", view=view, width=160, height=120, light={"map_size": 16})
    bridge.run(w.save_png(tmp_path / "a.png", 160, 60))
    assert (w.width, w.height) == (160, 120)
    w.height = 60
    assert not differing(np.array(Image.open(tmp_path / "a.png")), bridge.read(w)).any()


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_animation(bridge, tmp_path, name):
    w = cube_scene(background="white", width=160, height=120)
    bridge.run(w.save_animation(tmp_path / name, "light.position.x", [-2, 0.5, 2]))
    assert w.light.position == (-3, 3, 0)
    frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(tmp_path / name))]
    for frame, x in zip(frames, [-2, 0.5, 2], strict=True):
        w.light.position = (x, 3, 0)
        assert differing(frame, bridge.read(w), 6).mean() < 0.002


def test_each_frame_of_an_animation_is_laid_out_for_the_file_s_shape(bridge, tmp_path):
    w, path, views = cube_scene(background="white", width=160, height=80), tmp_path / "a.png", ["shaded", "light"]
    bridge.run(w.save_animation(path, "view", views, width=80, height=160))
    assert (w.width, w.height) == (160, 80)
    w.width, w.height = 80, 160
    for frame, w.view in zip(ImageSequence.Iterator(Image.open(path)), views, strict=True):
        assert not differing(np.array(frame.convert("RGB")), bridge.read(w)).any()


def test_a_gif_keeps_its_pace_and_leaves_the_mesh_as_it_was(bridge, tmp_path):
    mesh, path = sw.Mesh.plane(face_values=[1, 2]), tmp_path / "a.gif"
    w = sw.ShadowWidget(mesh, refine=False, width=40, height=30)
    bridge.run(w.save_animation(path, "meshes[0].vertex_values", np.eye(4)[:3], frames_per_second=30))
    assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(path))) == 100
    assert (mesh.face_values.tolist(), mesh.vertex_values) == ([1, 2], None)
    bridge.run(w.save_animation(path, "meshes[0].vertices", [2 * mesh.vertices]))
    assert mesh.normals is not None
    with pytest.raises(ValueError, match="at most 50"):
        bridge.run(w.save_animation(path, "light.size", [0], frames_per_second=60))


def test_a_failed_animation_puts_the_setting_back(bridge, tmp_path):
    w = sw.lesson("bias", width=40, height=30)
    with pytest.raises(Exception, match="near below far"):
        bridge.run(w.save_animation(tmp_path / "a.gif", "light.near", [1, 99]))
    assert w.light.near == 0.5
