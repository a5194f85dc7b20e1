"""The browser's share alone: from a change's arrival to its finished frame."""

import time

import numpy as np

import shadow_widget as sw
from tests.support.scenes import SCENES
from tests.support.truth import Truth

from . import threejs
from .common import STOPWATCH, bridged, compared, heading, row, verdict
from .notebook_scenes import Ours, arrays

ARM = """() => {
    const receive = socket.onmessage;
    window.timed = new Promise((resolve) => {
        socket.onmessage = (event) => {
            socket.onmessage = receive;
            resolve(timeToFrame(() => receive(event)));
        };
    });
}"""
STEPS = 15


def frame(bridge, thing, pause=60):
    """Milliseconds to draw a small move of a light or a camera."""
    bridge.page.wait_for_timeout(pause)
    bridge.page.evaluate(ARM)
    thing.position = np.add(thing.position, (0.01, 0, 0))
    return bridge.page.evaluate("timed")


def beside_three_js(browser, bridge):
    heading("Milliseconds a frame at 1M triangles", "Change", "three.js", "Ours", "Ratio", "Target", "")
    w, page = Ours(arrays("large")).widget, threejs.open_page(browser)
    w.refine = False
    bridge.show(w)
    bridge.read(w)
    page.evaluate("scene => prepareFrames(scene)", threejs.describe(w)[0])
    for label, moved, target in (("The light moves", "light", 0.5), ("An orbit, with the map kept", "camera", 0.6)):
        pairs = [
            (page.evaluate("moved => timeFrame(moved)", moved), frame(bridge, getattr(w, moved))) for _ in range(STEPS)
        ]
        row(label, *compared(pairs, target))
    page.context.close()
    w.close()


def refinement(bridge):
    heading(
        "Milliseconds to the first frame after a change",
        "Scene",
        "The change comes",
        "refine off",
        "refine on",
        "Ratio",
        "Target",
        "",
    )
    for name in ("small", "large"):
        w = Ours(arrays(name)).widget
        bridge.show(w)
        bridge.read(w, "depth")
        for label, pauses in (("in a run of changes", [60] * STEPS), ("while refining", np.linspace(350, 900, STEPS))):
            times = [[frame(bridge, w.light, pause) for w.refine in (False, True)] for pause in pauses]
            row(name, label, *compared(times, 1.1))
        w.close()


def backlog(bridge):
    heading("A held slider at 1M triangles", "Changes, at 60 a second", "Frames drawn after the last", "Target", "")
    w = Ours(arrays("large")).widget
    w.refine = False
    bridge.show(w)
    bridge.read(w)
    for step in range(120):
        w.light.position = (4 + step / 100, 8, 7)
        time.sleep(1 / 60)
    before = bridge.page.evaluate("stopwatch.frames")
    bridge.page.wait_for_timeout(2000)
    row(120, *verdict(bridge.page.evaluate("stopwatch.frames") - before + 1, 2))  # One may have been under way.
    w.close()


def techniques(bridge):
    columns = ("Wrong pixels, % (hard light)", "Mean error in the penumbra (light 1.5 wide)")
    heading("Each technique on the rings scene", "Technique", "ms a frame", *columns)
    hard, soft = SCENES["rings"].widget(), SCENES["rings"].widget({"size": 1.5})
    truth = Truth(hard)
    traced = truth.judged(soft.trace())
    penumbra = (traced > 0) & (traced < 1)
    bridge.show(soft)
    for name in ("hard", "smooth", "pcf", "pcss", "variance", "refined"):
        for w in (hard, soft):
            w.light.filter, w.refine = ("smooth", True) if name == "refined" else (name, False)
        error = np.abs(truth.judged(bridge.read(soft, "visibility")) - traced)[penumbra].mean()
        row(
            name,
            np.median([frame(bridge, soft.light) for _ in range(STEPS)]),
            truth.error(bridge.read(hard, "visibility")),
            float(error),
        )
        soft.light.position = hard.light.position
    hard.close()
    soft.close()

    heading("Cascades on city_street", "Maps", "Wrong pixels, %")
    for light in ({"map_size": 1024}, {"cascades": 4, "map_size": 512}):
        w = SCENES["city_street"].widget(light)
        row(f"{w.light.cascades} x {w.light.map_size}", Truth(w).error(bridge.read(w, "visibility")))
        w.close()


def light_types(bridge):
    heading("Each kind of light", "Lights", "ms a frame, small", "ms a frame, 1M triangles", "Seconds to settle, small")
    kinds = {
        "Directional": lambda: [sw.DirectionalLight()],
        "Spot": lambda: [sw.SpotLight()],
        "Point": lambda: [sw.PointLight()],
        "Four cascades": lambda: [sw.DirectionalLight(cascades=4)],
        "Four spots, one moving": lambda: [sw.SpotLight(position=(4 - 2 * n, 8, 7)) for n in range(4)],
    }
    widgets = [Ours(arrays(name)).widget for name in ("small", "large")]
    for w in widgets:
        w.refine = False  # Or the large one would still be refining while the small one is timed.
        bridge.show(w)
        bridge.read(w)
    for label, lights in kinds.items():
        times = []
        for w in widgets:
            w.lights, w.refine = lights(), False
            bridge.read(w)
            times.append(np.median([frame(bridge, w.light) for _ in range(5)]))
        widgets[0].refine, start = True, time.perf_counter()
        bridge.read(widgets[0])
        row(label, *times, time.perf_counter() - start)


def main():
    with bridged() as (browser, bridge):
        bridge.page.evaluate(STOPWATCH)
        beside_three_js(browser, bridge)
        refinement(bridge)
        backlog(bridge)
        techniques(bridge)
        light_types(bridge)
