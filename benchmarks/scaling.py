"""Time and memory as a mesh grows, and the cost of the import."""

import gc
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc

import numpy as np

import shadow_widget as sw

from .common import bridged, bumpy_ball, compared, heading, row, verdict

#: What makes each kind of mesh out of a smooth one.
KINDS = {
    "Smooth": lambda vertices, faces: {},
    "A value for each face": lambda vertices, faces: {"face_values": vertices[faces[:, 0], 1]},
    "Creased all over": lambda vertices, faces: {"vertices": np.round(80 * vertices) / 80},
    "Loose triangles": lambda vertices, faces: {
        "vertices": vertices[faces.ravel()],
        "faces": np.arange(faces.size, dtype=np.int32).reshape(-1, 3),
    },
}


def growth():
    columns = (
        "To first frame, s",
        "Normals, s",
        "Light move in Python, ms",
        "Peak memory",
        "Memory held",
        "Target",
        "",
    )
    heading(
        "Growth with size. Times are for each million triangles, and memory is over that of the arrays",
        "Triangles",
        *columns,
    )
    with bridged() as (_, bridge):
        bridge.show(sw.ShadowWidget(sw.Mesh.cube(), refine=False))
        for millions in (0.5, 1, 2, 5):
            vertices, faces = bumpy_ball(millions * 1e6)
            vertices = vertices.astype(np.float32)  # The leanest arrays that users bring.
            start = time.perf_counter()
            w = sw.ShadowWidget((vertices, faces), refine=False)
            bridge.run(w._read_pixels(None, 4, 300))
            first = time.perf_counter()
            w._study()
            studied = time.perf_counter()
            w.light.position = (1, 3, 2)
            w._sync()
            times = (first - start) / millions, (studied - first) / millions, 1000 * (time.perf_counter() - studied)
            w.close()
            del w
            bridge.sent.clear()
            peak, held, _ = memory(len(faces))
            row(f"{millions}M", *times, peak, *verdict(held, 3))


def kinds():
    title = "Kinds of mesh at 1M triangles. Memory is over that of the arrays"
    heading(title, "Mesh", "MB sent", "Peak memory", "Memory held", "Target", "")
    for kind in KINDS:
        peak, held, sent = memory(1_000_000, kind)
        row(kind, sent, peak, *verdict(held, 3))


def memory(triangles, kind="Smooth"):
    """The peak, what stays held, and the megabytes sent, in a process of its own."""
    code = f"from benchmarks.scaling import traced; print(*traced({triangles}, {kind!r}))"
    return map(float, subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split())


def traced(triangles, kind):
    vertices, faces = bumpy_ball(triangles)
    vertices = vertices.astype(np.float32)
    arrays = {"vertices": vertices, "faces": faces, **KINDS[kind](vertices, faces)}
    sw.ShadowWidget(sw.Mesh.plane(face_values=[0, 1]))  # For the imports.
    tracemalloc.start()
    w = sw.ShadowWidget(sw.Mesh(**arrays))
    w._study()
    w._sync()
    gc.collect()
    shares = np.array(tracemalloc.get_traced_memory()[::-1]) / sum(array.nbytes for array in arrays.values())
    return *shares, sum(array.nbytes for array in w._frame["arrays"].values()) / 1e6


def imports():
    heading("Milliseconds to import", "anywidget and numpy", "shadow_widget", "Ratio", "Target", "")
    with tempfile.TemporaryDirectory() as cache:  # Compiled, as an installed package is.
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}

        def timed(modules):
            code = f"import time; start = time.perf_counter(); import {modules}; print(time.perf_counter() - start)"
            return 1000 * float(subprocess.check_output([sys.executable, "-c", code], env=environment))

        pairs = [(timed("anywidget, numpy"), timed("shadow_widget")) for _ in range(61)]
    row(*compared(pairs, 1.1))


def main():
    growth()
    kinds()
    imports()
