"""One scene in both libraries, as a notebook would write it. benchmarks/speed.py runs these in a kernel."""

import ipywidgets
import numpy as np

from tests.support.scenes import box, ground, tutorial

from .common import bumpy_ball, hills, scanned

LIGHT, EYE = (4.0, 8.0, 7.0), (6.0, 5.0, 9.0)


def arrays(name):
    if name == "nothing":
        return []
    if name == "small":
        return tutorial()
    if name == "many":
        places = np.random.default_rng(0).uniform((-4, 0.1, -4), (4, 3, 4), (1999, 3))
        return [ground(20), *(box((0.12, 0.12, 0.12), place) for place in places)]
    if name == "scan":
        return [ground(20), scanned(*hills(1_000_000))]
    vertices, faces = bumpy_ball(1_000_000)
    return [ground(20), (2 * vertices + (0, 2.3, 0), faces)]


def _sliders(*actions):
    sliders = [ipywidgets.FloatSlider(0, min=-1, max=1, step=0.01) for _ in actions]
    for slider, action in zip(sliders, actions, strict=True):
        slider.observe(lambda change, action=action: action(change.new), "value")
    return ipywidgets.VBox(sliders)


def _tint(value):
    return f"#{int(128 + 127 * value):02x}8060"


class Ours:
    def __init__(self, meshes):
        import shadow_widget as sw

        light, camera = sw.DirectionalLight(position=LIGHT), sw.Camera(position=EYE)
        self.widget = sw.ShadowWidget(meshes, lights=[light], camera=camera, ground=False)

    def sliders(self):
        w = self.widget
        return _sliders(
            lambda value: setattr(w.light, "position", (LIGHT[0] + 3 * value, *LIGHT[1:])),
            lambda value: setattr(w.camera, "position", (EYE[0] + 3 * value, *EYE[1:])),
            lambda value: setattr(w.light, "bias", -0.003 + 0.002 * value),
            lambda value: setattr(w.meshes[1], "color", _tint(value)),
        )


class Least:
    """The floor under any widget: no scene, and one flat triangle for each change."""

    ESM = """export default { render({ model, el }) {
        const canvas = el.appendChild(Object.assign(document.createElement("canvas"), { width: 640, height: 480 }));
        const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
        const program = gl.createProgram();
        const bodies = ["gl_Position = vec4(gl_VertexID & 1, gl_VertexID / 2, 0, 1);", "color = vec4(1);"];
        for (const [index, type] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
            const shader = gl.createShader(type);
            gl.shaderSource(shader, `#version 300 es\\nout lowp vec4 color; void main() { ${bodies[index]} }`);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
        }
        gl.linkProgram(program);
        gl.useProgram(program);
        const draw = () => gl.drawArrays(gl.TRIANGLES, 0, 3);
        model.on("msg:custom", draw);
        draw();
    } }"""

    def __init__(self, meshes):
        import anywidget

        self.widget = type("Least", (anywidget.AnyWidget,), {"_esm": self.ESM})()

    def sliders(self):
        return _sliders(lambda value: self.widget.send({}))


class Theirs:
    """Given normals, as its users must, but spared the time of working them out. Its antialiasing is off."""

    @staticmethod
    def prepare(meshes):
        import trimesh

        return [(v, f, trimesh.Trimesh(v, f, process=False).vertex_normals) for v, f in meshes]

    def __init__(self, meshes):
        import pythreejs as three

        def mesh(vertices, faces, normals):
            given = {
                "position": vertices.astype("f4"),
                "normal": normals.astype("f4"),
                "index": faces.astype("u4").ravel(),
            }
            attributes = {name: three.BufferAttribute(array, normalized=False) for name, array in given.items()}
            material = three.MeshPhongMaterial(color="tan")
            return three.Mesh(
                three.BufferGeometry(attributes=attributes), material, castShadow=True, receiveShadow=True
            )

        self.meshes = [mesh(*arrays) for arrays in meshes]
        frustum = three.OrthographicCamera(left=-8, right=8, bottom=-8, top=8, near=0.5, far=40)
        shadow = three.DirectionalLightShadow(camera=frustum, mapSize=(1024, 1024), bias=-0.001)
        self.light = three.DirectionalLight(position=LIGHT, castShadow=True, shadow=shadow)
        self.camera = three.PerspectiveCamera(position=EYE, fov=45, aspect=4 / 3)
        scene = three.Scene(children=[*self.meshes, self.light, three.AmbientLight(intensity=0.3), self.camera])
        controls = [three.OrbitControls(controlling=self.camera)]
        self.widget = three.Renderer(scene, self.camera, controls, width=640, height=480)
        self.widget.shadowMap.enabled = True

    def sliders(self):
        return _sliders(
            lambda value: setattr(self.light, "position", (LIGHT[0] + 3 * value, *LIGHT[1:])),
            lambda value: setattr(self.camera, "position", (EYE[0] + 3 * value, *EYE[1:])),
            lambda value: setattr(self.light.shadow, "bias", -0.003 + 0.002 * value),
            lambda value: setattr(self.meshes[1].material, "color", _tint(value)),
        )
