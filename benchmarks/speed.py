"""From a user's action to a finished frame, in real JupyterLab, taking turns with pythreejs."""

import tempfile
from collections import defaultdict
from contextlib import closing

import numpy as np

from tests.support.jupyter import ROOT, Notebook, Server

from .common import STOPWATCH, browser, heading, row, verdict

SLIDERS = ("Slider moves the light", "Slider moves the camera", "Slider changes the bias", "Slider changes a colour")
FIRST, DRAG = "Run cell to first frame, cold page", "Drag moves the camera"
#: The most that our time may be, over pythreejs's.
TARGETS = {
    "small": {FIRST: 0.6, DRAG: 1.2, **dict.fromkeys(SLIDERS, 1.2)},
    "large": {FIRST: 0.8, DRAG: 0.5, **dict(zip(SLIDERS, (0.5, 0.5, 0.15, 0.15), strict=True))},
    "many": {FIRST: 0.25},
}
LABELS = {"small": "Small", "large": "1M triangles", "many": "2,000 meshes"}
STEPS = 7


def session(server, scene, library):
    """One fresh browser and kernel. Imports and the making of the arrays are not timed."""
    module = "shadow_widget" if library == "Ours" else "pythreejs"
    setup = f"import {module}; from benchmarks.notebook_scenes import *; meshes = arrays({scene!r})"
    setup += "; meshes = Theirs.prepare(meshes)" * (library == "Theirs")
    name = server.write(setup, f"it = {library}(meshes); it.widget", "it.sliders()")
    with browser() as launched, closing(Notebook(server, launched, name)) as notebook:
        page = notebook.page
        page.evaluate(STOPWATCH)
        notebook.run(0)
        triangles = notebook.value("sum(len(mesh[1]) for mesh in meshes)")
        page.evaluate("panel.content.activeCellIndex = 1")
        page.wait_for_timeout(1000)
        run = "triangles => timeToFrame(() => jupyterapp.commands.execute('notebook:run-cell'), triangles)"
        times = {FIRST: [page.evaluate(run, 2 * triangles)]}  # Once for the map and once for the picture.
        if scene == "many":
            return times
        notebook.run(2)
        page.wait_for_selector(".noUi-handle")
        page.wait_for_timeout(4000 if scene == "large" else 1000)
        for index, label in enumerate(SLIDERS):
            times[label] = steps(
                page, lambda index=index: page.evaluate("index => timeToFrame(() => nudge(index))", index)
            )
        times[DRAG] = drag(page)
        return times


def steps(page, step):
    """Steps come at uneven times, some while our picture is being refined. The first warms up."""
    times = []
    for pause in np.linspace(100, 700, STEPS + 1):
        times.append(step())
        page.wait_for_timeout(pause)
    return times[1:]


def drag(page):
    box = page.locator(".jp-OutputArea canvas, .jp-OutputArea img").first.bounding_box()
    x, y = box["x"] + 200, box["y"] + 300
    page.mouse.move(x, y)
    page.mouse.down()

    def step():
        nonlocal x
        x += 8
        page.evaluate("""() => { window.dragged = new Promise((resolve) =>
            addEventListener("pointermove", () => resolve(timeToFrame(() => {}, 1)), { once: true, capture: true }));
        }""")
        page.mouse.move(x, y)
        return page.evaluate("dragged")

    times = steps(page, step)
    page.mouse.up()
    return times


def main(scenes=TARGETS, rounds=3):
    heading("Milliseconds in JupyterLab", "Scene", "Action", "pythreejs", "Ours", "Ratio", "Target", "")
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Server(folder, environment={"PYTHONPATH": str(ROOT)})) as server,
    ):
        for scene in scenes:
            times = defaultdict(list)
            for _ in range(1 if scene == "many" else rounds):
                for library in ("Theirs", "Ours"):
                    for action, found in session(server, scene, library).items():
                        times[library, action] += found
            for action, target in TARGETS[scene].items():
                theirs, ours = (float(np.median(times[library, action])) for library in ("Theirs", "Ours"))
                row(LABELS[scene], action, theirs, ours, *verdict(ours / theirs, target))
