import asyncio
import time

import numpy as np
import pytest

import shadow_widget as sw
from shadow_widget.link import connection
from tests.support.bridge import canvas_pixels
from tests.support.edits import twin
from tests.support.pixels import cube_scene

OPAQUE = {"background": "white", "width": 160, "height": 120}


def test_a_lost_context_comes_back(bridge):
    w = cube_scene(**OPAQUE)
    figure = bridge.show(w)
    before = figure.locator("canvas").screenshot()
    bridge.page.evaluate("window.loser = spy.contexts[0].getExtension('WEBGL_lose_context'); loser.loseContext()")
    w.light.position = (3, 3, 0)
    bridge.until(lambda: "lost" in figure.inner_text())
    assert figure.locator("canvas").screenshot() == before
    with pytest.raises(sw.BrowserError, match="lost"):
        bridge.read(w)
    newcomer = bridge.show(twin(w))
    bridge.page.evaluate("loser.restoreContext()")
    bridge.until(lambda: "lost" not in figure.inner_text() + newcomer.inner_text())
    expected = bridge.read(twin(w))
    assert np.array_equal(canvas_pixels(figure), expected) and np.array_equal(canvas_pixels(newcomer), expected)


def test_a_picture_that_cannot_be_read_is_not_saved_as_a_blank(bridge):
    w = cube_scene(**OPAQUE)
    w._displayed = True
    w._sync()
    bridge.received.clear()
    bridge.show(w)
    bridge.page.evaluate("window.loser = spy.contexts[0].getExtension('WEBGL_lose_context'); loser.loseContext()")
    bridge.page.wait_for_timeout(1000)
    sent_while_lost = {message["type"] for message in bridge.received}
    bridge.page.evaluate("loser.restoreContext()")
    assert "picture" not in sent_while_lost
    bridge.until(lambda: "picture" in {message["type"] for message in bridge.received})


def test_two_views_of_one_widget(bridge):
    w = cube_scene(**OPAQUE)
    first, second = bridge.show(w), bridge.show(w)
    before = canvas_pixels(second)
    first.locator("canvas").press("ArrowLeft")
    bridge.until(lambda: not np.array_equal(canvas_pixels(second), before))
    assert np.array_equal(canvas_pixels(first), canvas_pixels(second))


def test_closing_during_a_read(bridge):
    w = sw.ShadowWidget()

    async def read_and_close():
        reading = asyncio.create_task(w.read())
        await asyncio.sleep(0.2)
        w.close()
        await reading

    with pytest.raises(sw.BrowserError, match="closed"):
        bridge.run(read_and_close())
    with pytest.raises(sw.BrowserError, match="closed"):
        bridge.read(w)
    assert bridge.read(cube_scene(**OPAQUE)).std() > 10
    bridge.until(lambda: bridge.page.evaluate("spy.live.Texture") == 0)


def test_a_map_too_large_for_the_gpu(bridge):
    w = cube_scene(**OPAQUE)
    figure = bridge.show(w)
    before = canvas_pixels(figure)
    light, w.lights = w.light, [sw.PointLight(map_size=16384)]
    with pytest.raises(sw.BrowserError, match=r"49152 x 32768.*at most \d+"):
        bridge.read(w)
    assert "this GPU allows at most" in figure.inner_text()
    bridge.read(w, "depth")  # This needs no map, but the picture is still out of date.
    bridge.until(lambda: "this GPU allows at most" in figure.inner_text())
    assert np.array_equal(canvas_pixels(figure), before)
    w.lights = [light]
    assert np.array_equal(bridge.read(w), before)
    bridge.until(lambda: "GPU" not in figure.inner_text())


#: A GPU that goes down at a large texture or a marked shader, and that the browser then restores.
FRAGILE = """() => {
    const gl = spy.contexts[0], loser = gl.getExtension("WEBGL_lose_context");
    window.losses = 0;
    gl.canvas.addEventListener("webglcontextlost", () => setTimeout(() => loser.restoreContext(losses++)));
    for (const name of ["texStorage2D", "shaderSource"]) {
        gl[name] = (...given) => {
            if (given.some((value) => /^5000$|endless/.test(value))) loser.loseContext();
            WebGL2RenderingContext.prototype[name].apply(gl, given);
        };
    }
}"""


@pytest.mark.parametrize("cause", ["5000 x 5000", "filter_smooth"])
def test_what_brings_the_gpu_down_is_not_tried_again(bridge, cause):
    w, neighbour = cube_scene(**OPAQUE), cube_scene(**OPAQUE)
    figure, before = bridge.show(w), bridge.read(neighbour)
    bridge.read(w)
    bridge.page.evaluate(FRAGILE)
    original = w.shaders["filter_smooth"]
    if cause == "filter_smooth":
        w.shaders[cause] = f"{original}\nfloat endless;"
    else:
        w.light.map_size = 5000
    bridge.until(lambda: bridge.page.evaluate("losses && !spy.contexts[0].isContextLost()"))
    w.camera.field_of_view += 1
    with pytest.raises(sw.BrowserError, match=f"gave up.*{cause}"):
        bridge.read(w)
    assert cause in figure.inner_text()
    assert np.array_equal(bridge.read(neighbour), before)
    with w.hold_sync():
        w.shaders["filter_smooth"], w.light.map_size = original, 1024
        w.camera.field_of_view -= 1
    assert np.array_equal(bridge.read(w), before)
    assert bridge.page.evaluate("losses") == 1


@pytest.mark.parametrize("cure", ["map", "filter", "uniform"])
def test_a_change_to_any_suspect_is_tried(bridge, cure):
    w = cube_scene(**OPAQUE)
    w.add(sw.Mesh.plane(texture=np.zeros((4200, 4200, 3), np.uint8), position=(0, 5, 0)))
    w.shaders["filter_smooth"] += "\nuniform int u_turns;"
    bridge.show(w)
    bridge.read(w)
    bridge.page.evaluate(FRAGILE)
    w.light.map_size = 5000
    with pytest.raises(sw.BrowserError, match=r"gave up(?=.*a shadow map of 5000)(?=.*a mesh's texture of 4200)"):
        bridge.read(w)
    bridge.until(lambda: bridge.page.evaluate("losses && !spy.contexts[0].isContextLost()"))
    bridge.page.evaluate("delete spy.contexts[0].texStorage2D")
    if cure == "map":
        w.light.map_size = 1024
    elif cure == "filter":
        w.light.filter = "hard"
    else:
        w.uniforms["u_turns"] = 3
    assert bridge.read(w, "depth").min() < 1


def test_a_texture_that_the_browser_refuses_is_not_drawn_without(bridge):
    w = cube_scene(**OPAQUE)
    before = bridge.read(w)
    bridge.page.evaluate("""() => {
        const gl = spy.contexts[0], store = gl.texStorage2D.bind(gl), getError = gl.getError.bind(gl), errors = [];
        gl.texStorage2D = (...given) => (given[3] === 5000 ? errors.push(gl.OUT_OF_MEMORY) : store(...given));
        gl.getError = () => errors.pop() ?? getError();
    }""")
    w.light.map_size = 5000
    with pytest.raises(sw.BrowserError, match=r"5000 x 5000.*no memory"):
        bridge.read(w)
    w.light.map_size = 1024
    assert np.array_equal(bridge.read(w), before)


def test_without_webgl2(bridge):
    bridge.page.evaluate("() => { OffscreenCanvas.prototype.getContext = () => null; }")
    w = cube_scene()
    assert "needs WebGL2" in bridge.show(w).inner_text()
    with pytest.raises(sw.BrowserError, match="needs WebGL2"):
        bridge.read(w)


def test_refinement_where_32_bit_floats_cannot_be_blended(bridge):
    def settled():
        bridge.page.evaluate("""() => {
            const { prototype } = WebGL2RenderingContext, { texStorage2D } = prototype;
            window.halves = 0;
            prototype.texStorage2D = function (...given) {
                halves += [this.R16F, this.RGBA16F].includes(given[2]);
                texStorage2D.apply(this, given);
            };
        }""")
        w = cube_scene(**OPAQUE, refine=True, antialias=True, light={"map_size": 64})
        return bridge.read(w) / 255, bridge.read(w, "visibility"), bridge.page.evaluate("halves")

    *exact, halves = settled()
    assert halves == 0
    bridge.page.reload()
    bridge.page.wait_for_function("window.connected")
    bridge.page.evaluate("""() => {
        const { prototype } = WebGL2RenderingContext, { getExtension } = prototype;
        prototype.getExtension = function (name) {
            return name === "EXT_float_blend" ? null : getExtension.call(this, name);
        };
    }""")
    *rough, halves = settled()
    assert halves == 2
    for found, expected in zip(rough, exact, strict=True):
        assert np.allclose(found, expected, atol=0.01, equal_nan=True)


def test_a_browser_that_has_gone(bridge, monkeypatch):
    monkeypatch.setattr(connection, "_PATIENCE", 0.3)
    w = cube_scene()
    bridge.page.goto("about:blank")
    with pytest.raises(sw.BrowserError, match="No browser answered"):
        bridge.read(w)


def test_a_page_that_missed_a_patch_catches_up(bridge):
    w = cube_scene(**OPAQUE)
    figure = bridge.show(w)
    socket, bridge._socket = bridge._socket, None
    w.meshes[0].color = "red"
    w._sync()
    time.sleep(0.1)
    bridge._socket = socket
    w.light.position = (3, 3, 0)
    bridge.until(lambda: (canvas_pixels(figure)[..., 1] < 60).any())
    assert np.array_equal(canvas_pixels(figure), bridge.read(w))
