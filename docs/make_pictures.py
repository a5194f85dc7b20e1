"""Draws the course's pictures and the README's. Run it as: python -m docs.make_pictures"""

import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

import shadow_widget as sw
from benchmarks.common import bridged
from shadow_widget.export.images import to_image
from tests.support.cells import NOTEBOOKS, cells, run
from tests.support.jupyter import Notebook, Server

HERE = Path(__file__).parent


def course_pictures(bridge):
    """Each notebook's picture is what its first cell shows."""
    for path in NOTEBOOKS[1:]:
        first = next(cell for cell in cells(path) if cell.cell_type == "code")
        bridge.run(run(first.source, names := {}))
        image = to_image(bridge.read(names["w"]), transparent=False)
        image.thumbnail((360, 270), Image.Resampling.LANCZOS)
        image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4).save(
            path.parent / f"pictures/{path.stem}.png", optimize=True
        )
        names["w"].close()


def animation(bridge):
    things = [
        sw.Mesh.torus(0.8, 0.28, across=32, position=(-1.3, 1.08, 0), rotation=(0, 25, 0), color="tomato"),
        sw.Mesh.sphere(0.6, around=64, down=48, position=(0.5, 0.6, 1.2), color="#f2c14e"),
        *[
            sw.Mesh.cube(position=(0.6 + 0.4 * n, 0.9, -0.6), scale=(0.14, 1.8, 0.14), color="steelblue")
            for n in range(5)
        ],
    ]
    camera = sw.Camera(position=(1, 4.2, 8), target=(0.2, 0.5, 0), field_of_view=30)
    w = sw.ShadowWidget(things, lights=[sw.DirectionalLight(size=5)], camera=camera, width=560, height=300)
    w.background = "white"
    angles = np.linspace(0, 2 * np.pi, 36, endpoint=False)
    path = np.column_stack([5 * np.cos(angles), np.full(36, 5), 5 * np.sin(angles)])
    bridge.run(w.save_animation(HERE / "pictures/sun.gif", "light.position", path, frames_per_second=10))


def screenshot(browser):
    code = 'w = sw.lesson("basic", width=600, height=380)\nw.probe(482, 322)\n'
    code += 'w.controls("view", "light.bias", "light.position")'
    with tempfile.TemporaryDirectory() as folder, closing(Server(folder)) as server:
        name = server.write("import shadow_widget as sw\n\n" + code)
        with closing(Notebook(server, browser, name, viewport={"width": 1130, "height": 1200})) as notebook:
            notebook.command("application:toggle-left-area")
            notebook.run_all()
            notebook.page.get_by_role("cell", name="GPU").wait_for()
            notebook.page.locator(".jp-Cell").first.screenshot(path=HERE / "pictures/probe.png")


if __name__ == "__main__":
    with bridged() as (launched, opened):
        course_pictures(opened)
        animation(opened)
        screenshot(launched)
