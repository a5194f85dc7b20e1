"""Drives three.js from npm, which ``./run benchmarks`` installs."""

import base64
from pathlib import Path

import numpy as np

import shadow_widget as sw
from tests.support import chromium

HERE = Path(__file__).parent
BUILD = HERE.parent / "js/node_modules/three/build"


def open_page(browser):
    def serve(route):
        name = route.request.url.rpartition("/")[2]
        if name:
            route.fulfill(path=(HERE if name == "three.js" else BUILD) / name, content_type="text/javascript")
        else:
            route.fulfill(body='<script type="module" src="three.js"></script>', content_type="text/html")

    page = chromium.new_page(browser)
    page.route("http://localhost/**", serve)
    page.goto("http://localhost/")
    page.wait_for_function("window.leastWrong !== undefined")
    return page


def packed(array, dtype):
    return base64.b64encode(np.ascontiguousarray(array, dtype)).decode()


def describe(widget):
    """A widget's scene, with a shadow camera that is fitted to every vertex, and the size of one of its texels."""
    light, camera = widget.light, widget.camera
    placed = [sw.transform_points(mesh.model_matrix, mesh.vertices) for mesh in widget.meshes]
    seen = sw.transform_points(sw.look_at(light.position, light.target), np.vstack(placed))
    (left, bottom, far), (right, top, near) = seen.min(0) * (1, 1, -1), seen.max(0) * (1, 1, -1)
    aim = {"position": light.position, "target": light.target}
    if isinstance(light, sw.SpotLight):
        near, distance = max(near, far / 50), np.linalg.norm(np.subtract(light.position, light.target))
        angle = np.radians(light.field_of_view / 2)
        aim |= {"angle": angle, "frustum": {"near": near, "far": far}}
        texel = 2 * np.tan(angle) * distance / 1024
        depth = texel * near * far / (far - near) / distance**2
    else:
        slack = 0.001 * (far - near)
        aim["frustum"] = {
            "left": left,
            "right": right,
            "bottom": bottom,
            "top": top,
            "near": near - slack,
            "far": far + slack,
        }
        texel = max(right - left, top - bottom) / 1024
        depth = texel / (far - near)
    distance = np.linalg.norm(np.subtract(camera.position, camera.target))
    eye = {"position": camera.position, "target": camera.target, "fov": camera.field_of_view}
    eye |= {"up": np.eye(3)["xyz".index(widget.up)].tolist(), "near": distance / 50, "far": 50 * distance}
    meshes = [
        {"vertices": packed(v, "f4"), "faces": packed(m.faces, "u4")}
        for v, m in zip(placed, widget.meshes, strict=True)
    ]
    return {"meshes": meshes, "camera": eye, "light": aim}, texel, depth


def tuned_error(page, widget, truth):
    """The percentage of wrong pixels at the best of 25 pairs of biases, and of two choices of casting faces."""
    described, texel, depth = describe(widget)
    biases = [
        (-along * depth, across * texel) for along in (-0.5, 0, 0.5, 1.5, 4) for across in (0, 0.3, 0.7, 1.2, 2.5)
    ]
    arguments = [described, packed(truth.pixels, "u4"), packed(truth.lit, "u1"), biases]
    return 100 * page.evaluate("given => leastWrong(...given)", arguments) / len(truth.pixels)
