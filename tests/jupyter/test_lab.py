"""What users do, and what goes wrong, in real JupyterLab."""

import base64
import io

import nbformat
import numpy as np
import pytest
from nbconvert import HTMLExporter
from PIL import Image

from tests.support.bridge import canvas_pixels, until
from tests.support.pixels import differing

SPOT = 'w = sw.lesson("spot", width=320, height=240)\n'


def figure(notebook, index=0):
    found = notebook.page.locator(".sw-figure:has(canvas[width])").nth(index)
    found.wait_for(state="attached")
    return found


def changes(notebook, action, index=0):
    before = canvas_pixels(figure(notebook, index))
    action()
    until(notebook.page, lambda: differing(canvas_pixels(figure(notebook, index)), before).mean() > 0.005)


def drag(notebook, button="left"):
    figure(notebook).scroll_into_view_if_needed()
    box, mouse = figure(notebook).bounding_box(), notebook.page.mouse
    mouse.move(box["x"] + 100, box["y"] + 180)
    mouse.down(button=button)
    mouse.move(box["x"] + 150, box["y"] + 180, steps=3)
    mouse.up(button=button)


def is_current(notebook):
    """Whether the page shows the state that the kernel holds."""
    total = notebook.value("int((await w.read())[..., :3].sum())")
    return canvas_pixels(figure(notebook))[..., :3].sum() == total


def test_sliders_and_orbit(lab):
    notebook = lab(SPOT + 'w.controls("light.position", "camera.position")')
    page = notebook.page
    changes(notebook, lambda: page.locator(".noUi-base").first.click(position={"x": 60, "y": 2}))
    assert notebook.value("w.light.position[0]") < 0

    changes(notebook, lambda: drag(notebook))
    until(page, lambda: notebook.value("w.camera.position[0]") == pytest.approx(0.5, abs=0.02))
    page.wait_for_timeout(300)  # The camera's sliders have followed, and must not round it.
    assert notebook.value("np.linalg.norm(w.camera.position)") == pytest.approx(np.sqrt(110), abs=1e-9)

    changes(notebook, lambda: drag(notebook, "right"))
    until(page, lambda: notebook.value("w.camera.target") != [0, 0, 0])
    assert page.locator(".lm-Menu").count() == 0
    changes(notebook, lambda: page.keyboard.press("ArrowDown"))
    assert page.problems == []


def test_showing_controls_changes_no_setting(lab):
    notebook = lab("w = sw.ShadowWidget(sw.Mesh.torus(), refine=False)\nplace = w.light.position\nw.controls()")
    figure(notebook)
    notebook.execute("for w.light.bias in (-0.00123, -0.00234, None): await w.read()")
    notebook.page.wait_for_timeout(500)
    assert notebook.value("[w.light.bias, w.light.width, w.light.position == place]") == [None, None, True]


def test_reads_under_run_all(lab):
    lab(
        SPOT
        + """images = []
for x in (0, 2.5, 5):
    w.light.position = (x, 4.8, 4.3)
    images.append(await w.read("visibility"))
    assert np.mean(np.isclose(images[-1], w.compute("visibility"), equal_nan=True)) > 0.995
assert len({image.tobytes() for image in images}) == 3""",
        """w.light.map_size = 2048
large = await w.read("shadow_map")
assert large.shape == (2048, 2048) and np.mean(np.abs(large - w.compute("shadow_map")) < 1e-3) > 0.999""",
    )


def test_a_flood_of_changes_loses_nothing(lab):
    notebook = lab(SPOT + "w")
    before = canvas_pixels(figure(notebook))
    loop = "for x in np.linspace(2.5, -2, 20_000): w.light.position = (x, 4.8, 4.3)"
    assert notebook.value("'printed'", loop) == "printed"
    notebook.page.wait_for_timeout(1000)
    last = canvas_pixels(figure(notebook))  # Before any read could bring it up to date.
    assert differing(last, before).mean() > 0.01
    assert last[..., :3].sum() == notebook.value("int((await w.read())[..., :3].sum())")


def test_a_sleeping_loop_animates(lab):
    notebook = lab(SPOT + "w")
    figure(notebook)
    loop = "import time\nfor x in range(6):\n w.light.position = (x, 4.8, 4.3); time.sleep(0.4)"
    notebook.page.evaluate("code => { panel.sessionContext.session.kernel.requestExecute({ code }); }", loop)
    seen = set()
    until(notebook.page, lambda: seen.add(canvas_pixels(figure(notebook)).tobytes()) or len(seen) >= 5)


def test_reload_then_restart(lab):
    notebook = lab(SPOT + "w", "w.light.position = (0, 5, 4); w.add(sw.Mesh.torus(position=(0, 1, 3)))", own_page=True)
    assert is_current(notebook)
    notebook.command("docmanager:save")
    notebook.page.reload()
    notebook.wait_until_ready()
    assert is_current(notebook)
    changes(notebook, lambda: notebook.execute("w.light.position = (4, 5, 4)"))

    before = canvas_pixels(figure(notebook))
    notebook.page.evaluate("panel.sessionContext.restartKernel()")
    notebook.wait_until_ready()
    assert np.array_equal(canvas_pixels(figure(notebook)), before)
    changes(notebook, lambda: drag(notebook))
    assert notebook.page.problems == []


def test_rerunning_a_cell_leaks_nothing(lab):
    notebook = lab("sw.ShadowWidget(width=80, height=60, refine=False)", own_page=True)
    page = notebook.page
    figure(notebook)
    first = page.evaluate("({ ...spy.live })")
    for _ in range(50):
        notebook.run(0)
        figure(notebook)
    until(page, lambda: page.evaluate("spy.live") == first)
    assert page.evaluate("spy.contexts.length") == 1


def test_forty_widgets_under_run_all(lab):
    notebook = lab(
        "all = [sw.ShadowWidget(width=80, height=60, refine=False) for _ in range(40)]\nipywidgets.VBox(all)"
    )
    pictures = [canvas_pixels(figure(notebook, index)) for index in range(40)]
    assert all(np.array_equal(picture, pictures[0]) for picture in pictures)
    assert pictures[0].std() > 20
    changes(notebook, lambda: notebook.execute("all[0].light.position = (-3, 5, 0)"))


@pytest.mark.parametrize("mode", ["full", "defer", "contentVisibility", "none"])
def test_scrolling_away_and_back(lab, reader, mode):
    page, settings = reader.page, 'jupyterapp.docRegistry.getWidgetFactory("notebook").notebookConfig'
    usual = page.evaluate(settings)
    page.evaluate(f"given => {{ {settings} = given; }}", usual | {"windowingMode": mode})
    try:
        notebook = lab(SPOT + "w", *["pass"] * 100)
    finally:
        page.evaluate(f"given => {{ {settings} = given; }}", usual)
    assert page.evaluate("panel.content.notebookConfig.windowingMode") == mode

    def scroll_to(cell):
        page.evaluate("cell => panel.content.scrollToItem(cell)", cell)
        page.wait_for_timeout(300)

    scroll_to(0)
    before = canvas_pixels(figure(notebook))
    scroll_to(100)
    until(page, lambda: page.evaluate("spy.live.Texture") == 0)  # Out of sight, it gives its memory back.
    scroll_to(0)
    assert np.array_equal(canvas_pixels(figure(notebook)), before)
    changes(notebook, lambda: drag(notebook))


def test_containers(lab):
    notebook = lab(
        'a, b, c = (sw.lesson("spot", width=320, height=240) for _ in range(3))\nipywidgets.HBox([a])',
        "folded = ipywidgets.Accordion([b]); folded",
        "tabs = ipywidgets.Tab([ipywidgets.Label(), c]); tabs",
    )
    expected = canvas_pixels(figure(notebook))
    notebook.execute("folded.selected_index, tabs.selected_index = 0, 1")
    for index in range(3):
        canvas = figure(notebook, index).locator("canvas")
        until(notebook.page, lambda canvas=canvas: (canvas.bounding_box() or {}).get("width") == 320)
        assert np.array_equal(canvas_pixels(figure(notebook, index)), expected)


def saved_pictures(notebook):
    outputs = [output for cell in notebook.check() for output in cell["outputs"]]
    texts = [output["data"]["image/png"] for output in outputs if "image/png" in output.get("data", {})]
    return [np.array(Image.open(io.BytesIO(base64.b64decode(text))).convert("RGBA")) for text in texts]


@pytest.mark.parametrize("shown", ["w", "w.controls('view')"])
def test_the_saved_notebook_holds_the_settled_picture(lab, server, shown):
    notebook = lab(f"w = sw.ShadowWidget(width=200, height=150, background='white')\n{shown}")
    page, canvas = notebook.page, figure(notebook).locator("canvas").element_handle()
    for _ in range(2):
        total = notebook.value("int((await w.read()).sum())")
        until(page, lambda total=total: [picture.sum() for picture in saved_pictures(notebook)] == [total])
        notebook.execute("w.light.position = (0, 6, 2)")
    assert canvas.evaluate("canvas => canvas.isConnected")  # The live view was never rebuilt,
    assert not page.locator(".jp-OutputArea img").is_visible()  # and is not shown twice.
    notebook.command("docmanager:save")
    html, _ = HTMLExporter().from_notebook_node(nbformat.read(server.folder / notebook.name, 4))
    assert "data:image/png;base64,iVBOR" in html[html.index("<body") :]


def test_saved_state_reopens_live_with_no_kernel(lab, server):
    server.set("@jupyter-widgets/jupyterlab-manager/plugin", {"saveState": True})
    try:
        notebook = lab(SPOT + "w", "w.add(sw.Mesh.torus(position=(0, 1, 3)))", own_page=True)
        assert is_current(notebook)
        before = canvas_pixels(figure(notebook))
        notebook.command("docmanager:save")
        notebook.page.evaluate("panel.sessionContext.shutdown()")
        notebook.page.reload()  # The kernel that this starts has never heard of the widget.
        assert np.array_equal(canvas_pixels(figure(notebook)), before)
        notebook.wait_until_ready()
        changes(notebook, lambda: drag(notebook))
    finally:
        server.set("@jupyter-widgets/jupyterlab-manager/plugin", {})


def test_cells_that_await_all_end_although_messages_come_between_them(lab):
    notebook = lab("import asyncio, time; w = sw.ShadowWidget(width=32, height=24); w")
    unended = notebook.page.evaluate(
        """async id => {
            const { kernel } = panel.sessionContext.session, comm = kernel._comms.get(id);
            let left = 40;
            const cells = Array.from({ length: left }, () => {
                const cell = kernel.requestExecute({ code: "time.sleep(0.02); await asyncio.sleep(0.005)" });
                return cell.done.then(() => left--);
            });
            const chatter = setInterval(() => comm.send({ method: "custom", content: { type: "shown" } }), 4);
            await Promise.race([Promise.all(cells), new Promise((resolve) => setTimeout(resolve, 30_000))]);
            clearInterval(chatter);
            return left;
        }""",
        notebook.value("w.model_id"),
    )
    assert unended == 0
