"""Ray-traced visibility through trimesh's Embree binding. It shares no code with the package."""

import numpy as np
import trimesh


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class Truth:
    """What a widget's camera sees, and the pixels to judge: those with n.l > 0.1, a degree inside a spot's cone."""

    def __init__(self, widget, light=0):
        self.light, camera, self.shape = widget.lights[light], widget.camera, (widget.height, widget.width)
        parts = [
            trimesh.Trimesh(m.vertices, m.faces, process=False).apply_transform(m.model_matrix) for m in widget.meshes
        ]
        self.mesh = trimesh.util.concatenate(parts)
        back = unit(np.subtract(camera.position, camera.target))
        right = unit(np.cross(np.eye(3)["xyz".index(widget.up)], back))
        y, x = np.indices(self.shape).reshape(2, -1, 1) + 0.5
        step = 2 * np.tan(np.radians(camera.field_of_view) / 2) / widget.height
        rays = unit(
            (x - widget.width / 2) * step * right + (widget.height / 2 - y) * step * np.cross(back, right) - back
        )
        faces = self.mesh.ray.intersects_first(np.broadcast_to(camera.position, rays.shape), rays)
        pixels = np.flatnonzero(faces >= 0)
        rays, faces = rays[pixels], faces[pixels]
        normals = self.mesh.face_normals[faces]
        normals = normals * -np.sign((normals * rays).sum(1, keepdims=True))
        points = camera.position + rays * self._distances(camera.position, rays, faces)[:, None]

        kind = type(self.light).__name__
        self.axis = unit(np.subtract(self.light.position, getattr(self.light, "target", (0, -1e9, 0))))
        self.parallel = kind == "DirectionalLight"
        to_light = self.axis if self.parallel else unit(self.light.position - points)
        judged = (normals * to_light).sum(1) > 0.1
        if kind == "SpotLight":
            judged &= to_light @ self.axis > np.cos(np.radians(self.light.field_of_view / 2 - 1))
        self.pixels, self.points = pixels[judged], points[judged]
        self._origins = (points + 1e-6 * self.mesh.scale * normals)[judged]
        self.lit = self.lit_from(0)

    def _distances(self, origins, rays, faces):
        normals = self.mesh.face_normals[faces]
        return ((self.mesh.triangles[faces, 0] - origins) * normals).sum(1) / (rays * normals).sum(1)

    def lit_from(self, offset):
        """From a point that is ``offset`` from the light, or in a direction that is tilted by it."""
        ways = (
            np.broadcast_to(self.axis + offset, self._origins.shape)
            if self.parallel
            else np.add(self.light.position, offset) - self._origins
        )
        faces = self.mesh.ray.intersects_first(self._origins, unit(ways))
        lit, hit = faces < 0, faces >= 0
        if not self.parallel:
            lit[hit] = self._distances(self._origins[hit], ways[hit], faces[hit]) > 1
        return lit

    def judged(self, image):
        return image.ravel()[self.pixels]

    def error(self, visibility):
        """The percentage of judged pixels on the wrong side of 0.5."""
        return 100 * np.mean((self.judged(visibility) > 0.5) != self.lit)
