"""Wrong pixels against Embree: our defaults beside three.js with a fitted frustum and its best bias."""

import os
from pathlib import Path

import numpy as np

import shadow_widget as sw
from tests.support.scenes import SCENES
from tests.support.truth import Truth

from . import threejs
from .common import bridged, heading, row

FILES = {
    "plate_holes.STL": "z",
    "1002_tray_bottom.STL": "y",
    "cycloidal.ply": "z",
    "cubevc.glb": "y",
    "AlphaBlendModeTest.glb": "y",
    "demosthenes-low-res.obj": "y",
    "mountain.obj": "y",
    "spot_control_mesh.obj": "y",
    "kenney/building-small-c.glb": "y",
    "urban/model.obj": "z",
}


def file_widget(path, up):
    """The one-line picture, with a ground of 1.5 times its width that all three renderers get as a mesh."""
    framed = sw.ShadowWidget([(mesh.vertices, mesh.faces) for mesh in sw.load(path)], up=up)
    stage = framed._staged
    middle = stage.centre - (stage.centre - stage.box[0] + 0.002 * stage.radius) * stage.up
    ground = sw.Mesh.plane(3 * stage.radius, position=middle, rotation=(90 * (up == "z"), 0, 0))
    plain = {"ground": False, "antialias": False, "refine": False}
    return sw.ShadowWidget([*framed.meshes, ground], lights=framed.lights, camera=framed.camera, up=up, **plain)


def widgets():
    for name, scene in SCENES.items():
        yield name, scene.widget()
    if data := os.environ.get("SHADOW_WIDGET_TEST_DATA"):
        for name, up in FILES.items():
            yield name, file_widget(Path(data, "meshes", name), up)


def main():
    heading("Wrong pixels, %", "Scene", "three.js, tuned", "One map", "Ratio", "Refined", "Ratio")
    ratios = []
    with bridged() as (browser, bridge):
        page = threejs.open_page(browser)
        for name, widget in widgets():
            truth = Truth(widget)
            theirs = threejs.tuned_error(page, widget, truth)
            ours = []
            for widget.refine in (False, True):
                ours.append(truth.error(bridge.read(widget, "visibility")))
            # One wrong pixel is the least that can be measured, and keeps the mean of the logarithms finite.
            ratios.append(np.maximum(ours, 100 / len(truth.pixels)) / theirs)
            row(name, theirs, ours[0], ratios[-1][0], ours[1], ratios[-1][1])
            widget.close()
    for label, (quick, refined) in (("Geometric mean", np.exp(np.log(ratios).mean(0))), ("Worst", np.max(ratios, 0))):
        row(f"**{label}**", "", "", quick, "", refined)
