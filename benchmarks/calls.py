"""Every public call, on a small mesh, a usual one, and ten times that."""

import io
import tempfile
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

import shadow_widget as sw

from .common import bridged, bumpy_ball, heading, row

SIZES = (1000, 100_000, 1_000_000)
#: The side of the JPEG that goes with each size.
TEXTURES = dict(zip(SIZES, (512, 2048, 4096), strict=True))
FILES = {
    **{kind: {} for kind in ("STL", "PLY", "GLB", "OBJ", "OFF")},
    "text STL": {"file_type": "stl_ascii"},
    "text PLY": {"encoding": "ascii"},
}


def calls(bridge, folder, triangles):
    """Each call's name, and a function that makes it. What comes between is not timed."""
    vertices, faces = bumpy_ball(triangles, seed=3)
    source = trimesh.Trimesh(vertices, faces)
    for label, options in FILES.items():
        source.export(path := folder / f"mesh.{label[-3:].lower()}", **options)
        yield f"`load` {label}", lambda path=path: sw.load(path)
        yield f"{label} in trimesh alone", lambda path=path: trimesh.load_mesh(path)
    made = []
    yield "`ShadowWidget`", lambda: made.append(sw.ShadowWidget((vertices, faces), refine=False))
    w = made[0]
    yield "`controls`", w.controls
    bridge.read(w)
    for name in ("color", "visibility", "depth", "shadow_map"):
        yield f"`read` {name}", lambda name=name: bridge.read(w, name)
    yield "`trace`, with the ray structure's build", w.trace
    w.camera.field_of_view += 0.1
    yield "`trace`", w.trace
    for name in ("visibility", "color", "shadow_map"):
        w.camera.field_of_view += 0.1  # So that the camera's rays are cast afresh.
        yield f"`compute` {name}", lambda name=name: w.compute(name)
    w.probe(300, 200)
    yield "`probe`", lambda: w.probe(320, 240)._repr_html_()
    w.close_probe()
    yield "`verify`", lambda: bridge.run(w.verify())
    yield "`diagnose`", w.diagnose
    yield "`bias_sweep`", w.bias_sweep
    points = np.random.default_rng(0).normal(size=(100_000, 3))
    yield "`is_lit`, 100,000 points", lambda: w.is_lit(points)
    yield "`lit_area`", w.lit_area
    yield "`exposure`, 20 directions", lambda: w.exposure(np.abs(points[:20]), show=False)
    for view in ("visibility", "shadow_map", "projected_depth", "light", "texel_density", "error", "shaded"):
        yield f"View {view}", lambda view=view: (setattr(w, "view", view), bridge.read(w))
    yield "`to_pythreejs`", lambda: made.append(w.to_pythreejs())
    yield "From pythreejs", lambda: sw.load(made[1])
    yield "`save_html`", lambda: w.save_html(folder / "scene.html")
    yield "`save_png`, 2048 wide", lambda: bridge.run(w.save_png(folder / "scene.png", 2048))
    w.refine = True
    yield "Time to settle", lambda: bridge.read(w)
    w.close()
    yield from edits(bridge, folder, vertices, faces, TEXTURES[triangles])


def edits(bridge, folder, vertices, faces, side):
    """A textured model, and changes to it, each until its picture has been read."""
    noise = np.random.default_rng(0).integers(0, 256, (side // 8, side // 8, 3), np.uint8)
    Image.fromarray(noise).resize((side, side)).save(jpeg := io.BytesIO(), "JPEG")
    visual = trimesh.visual.TextureVisuals(vertices[:, :2], image=Image.open(jpeg))
    trimesh.Trimesh(vertices, faces, visual=visual, process=False).export(path := folder / "textured.glb")
    made = []
    yield (
        "Textured GLB, to its picture",
        lambda: bridge.read(made.append(sw.ShadowWidget(path, refine=False)) or made[0]),
    )
    w = made[0]
    yield "Textured `save_html`", lambda: w.save_html(folder / "scene.html")
    w.meshes[0].visible = False
    bridge.read(w)
    for label, name, value in (
        ("A hidden mesh is shown", "visible", True),
        ("A mesh moves", "position", (0.1, 0, 0)),
        ("New `vertices`", "vertices", 1.1 * vertices),
    ):
        yield label, lambda name=name, value=value: (setattr(w.meshes[0], name, value), bridge.read(w))
    w.light.map_size = 32
    yield "`diagnose`, with a cure to find", w.diagnose
    w.close()


def main():
    times = defaultdict(list)
    with bridged() as (_, bridge), tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for triangles in (SIZES[0], *SIZES):  # The first round pays for the imports.
            for name, call in calls(bridge, Path(folder), triangles):
                start = time.perf_counter()
                call()
                times[name].append(1000 * (time.perf_counter() - start))
    heading("Milliseconds for each call, at 640 x 480", "Call", *(f"{size:,} triangles" for size in SIZES))
    for name, found in times.items():
        row(name, *found[1:])
