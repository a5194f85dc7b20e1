"""From a user's action to a finished frame, in real JupyterLab, taking turns with pythreejs."""

import tempfile
import time
from contextlib import closing
from functools import cache, partial

import numpy as np

from tests.support.jupyter import READY, ROOT, Server

from .common import STOPWATCH, compared, heading, row
from .notebook_scenes import arrays
from .tab import fresh_tab

SLIDERS = ("Slider moves the light", "Slider moves the camera", "Slider changes the bias", "Slider changes a colour")
FIRST, DRAG = "Run cell to first frame, cold page", "Drag moves the camera"
#: The most that our time may be, over pythreejs's.
TARGETS = {
    "small": {FIRST: 0.6, DRAG: 1.2, **dict.fromkeys(SLIDERS, 1.2)},
    "large": {FIRST: 0.8, DRAG: 0.5, **dict(zip(SLIDERS, (0.5, 0.5, 0.15, 0.15), strict=True))},
    "scan": {FIRST: 0.8, **dict.fromkeys(SLIDERS[:2], 0.5)},
    "many": {FIRST: 0.25},
}
#: Each scene's label, and its number of rounds.
SCENES = {
    "small": ("Small", 5),
    "large": ("1M, a solid", 5),
    "scan": ("1M, an irregular sheet", 3),
    "many": ("2,000 meshes", 1),
}
MODULES = {"Ours": "shadow_widget", "Theirs": "pythreejs", "Least": "anywidget"}
STEPS = 7
RUN = "jupyterapp.commands.execute('notebook:run-cell')"


def session(server, scene, library, actions):
    """Each action's time in one fresh browser and kernel. Imports and the making of the arrays are not timed."""
    setup = f"import {MODULES[library]}; from benchmarks.notebook_scenes import *; meshes = arrays({scene!r})"
    setup += "; meshes = Theirs.prepare(meshes)" * (library == "Theirs")
    name = server.write(setup, f"it = {library}(meshes); it.widget", "it.sliders()")
    triangles = triangles_in(scene)
    with fresh_tab() as tab:
        tab.send("Page.navigate", url=server.address(name))
        tab.wait_for(READY)
        tab.evaluate(f"({STOPWATCH})()")
        assert tab.evaluate(f"{choose(0)}; {RUN}")
        tab.evaluate(choose(1))
        time.sleep(1)
        # pythreejs draws each triangle once for the map and once for the picture.
        first = f"timeToWholeFrame(() => {RUN})" if library == "Ours" else f"timeToFrame(() => {RUN}, {2 * triangles})"
        times = {FIRST: tab.evaluate(first)}
        if len(actions) > 1:
            assert tab.evaluate(f"{choose(2)}; {RUN}")
            tab.wait_for("document.querySelector('.noUi-handle')")
            time.sleep(4 if triangles > 100_000 else 1)
        for index, label in enumerate(SLIDERS):
            if label in actions:
                times[label] = steps(partial(tab.evaluate, f"timeToFrame(() => nudge({index}))"))
        if DRAG in actions:
            times[DRAG] = drag(tab)
    server.stop_kernel(name)
    return times


@cache
def triangles_in(scene):
    return sum(len(faces) for _, faces in arrays(scene))


def choose(cell):
    return f"panel.content.activeCellIndex = {cell}"


def steps(step):
    """The median. Steps come at uneven times, some while our picture is being refined. The first warms up."""
    times = []
    for pause in np.linspace(0.1, 0.7, STEPS + 1):
        times.append(step())
        time.sleep(pause)
    return np.median(times[1:])


def drag(tab):
    box = tab.evaluate("document.querySelector('.jp-OutputArea :is(canvas, img)').getBoundingClientRect().toJSON()")
    x, y = box["x"] + 200, box["y"] + 300
    tab.mouse("mousePressed", x, y)

    def step():
        nonlocal x
        x += 8
        tab.evaluate("""void (window.dragged = new Promise((resolve) =>
            addEventListener("pointermove", () => resolve(timeToFrame(() => {}, 1)), { once: true, capture: true })))
        """)
        tab.mouse("mouseMoved", x, y)
        return tab.evaluate("dragged")

    return steps(step)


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
