"""Small scenes, and ways of looking at pictures, that several tests share."""

import numpy as np
from PIL import Image

import shadow_widget as sw

PLAIN = {"ground": False, "antialias": False, "refine": False}


def differing(a, b, levels=3):
    """Where two pictures' colours differ by more than ``levels``."""
    return np.abs(a[..., :3].astype(int) - b[..., :3]).max(-1) > levels


def reference(data, name):
    return np.array(Image.open(data / "reference" / f"{name}.png").convert("RGB"))


def black(image):
    return int((image[..., :3].max(-1) == 0).sum())


def pixel_of(widget, point):
    """The (row, column) that shows a point."""
    x, y, _ = sw.transform_points(
        widget.camera.projection_matrix, sw.transform_points(widget.camera.view_matrix, point)
    )
    assert abs(x) < 1 and abs(y) < 1, f"{point} is out of sight"
    return int((1 - y) / 2 * widget.height), int((1 + x) / 2 * widget.width)


def cube_scene(scale=1.0, offset=(0, 0, 0), light_shift=(0, 0, 0), wall=False, light=(), **settings):
    """A unit box, or only its wall at x = 1, on a 10 x 10 ground. Its shadow runs from x = 1 to x = 2."""

    def placed(point):
        return np.multiply(point, scale) + offset

    box = sw.Mesh.plane(position=(1, 0.5, 0), rotation=(0, 0, 90)) if wall else sw.Mesh.cube(position=(0.5, 0.5, 0))
    meshes = [(placed(sw.transform_points(m.model_matrix, m.vertices)), m.faces) for m in (box, sw.Mesh.plane(10))]
    aim = {"position": placed(np.add((-3, 3, 0), light_shift)), "target": placed(light_shift)}
    camera = sw.Camera(position=placed((1, 2.5, 5)), target=placed((1, 0, 0)), field_of_view=35)
    return sw.ShadowWidget(
        meshes, lights=[sw.DirectionalLight(**aim, **dict(light))], camera=camera, **PLAIN | settings
    )
