"""From a user's action to a finished frame, in real JupyterLab, taking turns with pythreejs."""

import tempfile
from contextlib import closing
from functools import partial

import numpy as np

from tests.support.jupyter import ROOT, Notebook, Server

from .common import STOPWATCH, browser, compared, heading, row

SLIDERS = ("Slider moves the light", "Slider moves the camera", "Slider changes the bias", "Slider changes a colour")
FIRST, DRAG = "Run cell to first frame, cold page", "Drag moves the camera"
#: The most that our time may be, over pythreejs's.
TARGETS = {
    "small": {FIRST: 0.6, DRAG: 1.2, **dict.fromkeys(SLIDERS, 1.2)},
    "large": {FIRST: 0.8, DRAG: 0.5, **dict(zip(SLIDERS, (0.5, 0.5, 0.15, 0.15), strict=True))},
    "scan": {FIRST: 0.8},
    "many": {FIRST: 0.25},
}
#: Each scene's label, and its number of rounds.
SCENES = {
    "small": ("Small", 5),
    "large": ("1M triangles", 5),
    "scan": ("1M, irregular", 5),
    "many": ("2,000 meshes", 1),
}
MODULES = {"Ours": "shadow_widget", "Theirs": "pythreejs", "Least": "anywidget"}
STEPS = 7


def session(server, scene, library, actions):
    """Each action's time in one fresh browser and kernel. Imports and the making of the arrays are not timed."""
    setup = f"import {MODULES[library]}; from benchmarks.notebook_scenes import *; meshes = arrays({scene!r})"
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
        times = {FIRST: page.evaluate(run, 2 * triangles)}  # Once for the map and once for the picture.
        if len(actions) == 1:
            return times
        notebook.run(2)
        page.wait_for_selector(".noUi-handle")
        page.wait_for_timeout(4000 if scene == "large" else 1000)
        for index, label in enumerate(SLIDERS):
            if label in actions:
                times[label] = steps(page, partial(page.evaluate, "index => timeToFrame(() => nudge(index))", index))
        if DRAG in actions:
            times[DRAG] = drag(page)
        return times


def steps(page, step):
    """The median. Steps come at uneven times, some while our picture is being refined. The first warms up."""
    times = []
    for pause in np.linspace(100, 700, STEPS + 1):
        times.append(step())
        page.wait_for_timeout(pause)
    return np.median(times[1:])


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

    median = steps(page, step)
    page.mouse.up()
    return median


def main(scenes=TARGETS):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Server(folder, environment={"PYTHONPATH": str(ROOT)})) as server,
    ):
        heading("Milliseconds in JupyterLab", "Scene", "Action", "pythreejs", "Ours", "Ratio", "Target", "")
        for scene in scenes:
            label, rounds = SCENES[scene]
            actions = TARGETS[scene]
            times = [
                [session(server, scene, library, actions) for library in ("Theirs", "Ours")] for _ in range(rounds)
            ]
            for action, target in actions.items():
                row(label, action, *compared([(theirs[action], ours[action]) for theirs, ours in times], target))

        heading("The floor: a widget that draws one flat triangle", "Action", "Milliseconds")
        actions = (FIRST, SLIDERS[0])
        times = [session(server, "nothing", "Least", actions) for _ in range(5)]
        for label, action in zip((FIRST, "Any slider"), actions, strict=True):
            row(label, np.median([found[action] for found in times]))
