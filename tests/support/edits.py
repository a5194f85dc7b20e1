"""Random changes to a widget, and the fresh widget that they must end as."""

import shadow_widget as sw
from shadow_widget.widget.display import VIEWS


def random_edit(w, random):
    def pick(options):
        return options[random.integers(len(options))]

    def place(low=-3):
        return random.uniform((-3, low, -3), (3, 4, 3))

    mesh, light = pick(w.meshes), pick(w.lights)
    choices = [
        (mesh, "position", place()),
        (mesh, "rotation", 90 * place()),
        (mesh, "scale", pick([0.5, 1, (-1, 2, 1)])),
        (mesh, "color", random.random(3)),
        (mesh, "texture", pick([None, sw.checker(), random.random((4, 4, 4))])),
        (mesh, "face_values", pick([None, random.random(len(mesh.faces))])),
        *[(mesh, name, random.random() < 0.8) for name in ("visible", "cast_shadow", "receive_shadow")],
        (light, "position", 2 * place(1)),
        (light, "color", random.random(3)),
        (light, "filter", pick(["smooth", "hard", "pcf", "pcss", "variance"])),
        (light, "map_size", pick([32, 64, 100])),
        (light, "bias", pick([None, -0.01])),
        (light, "size", pick([0, 0.5])),
        (light, "cascades", pick([1, 2, 4])),
        (light, "perspective", pick([False, True])),
        (w.camera, "position", 3 * place(0.5)),
        (w, "view", pick(VIEWS)),
        (w, "ground", pick([True, False, "catcher"])),
        (w, "width", pick([64, 80])),
        (w, "background", pick([None, "navy"])),
        (w, "split", pick([{}, {"filter": "hard"}])),
        *[(w, name, random.random() < 0.5) for name in ("antialias", "show_frustum", "refine")],
        (w, "meshes", [*w.meshes[-3:], pick([sw.Mesh.cube, sw.Mesh.sphere, sw.Mesh.plane])(position=place())]),
        (w, "meshes", w.meshes[1:] or w.meshes),
        (w, "lights", [*w.lights[-2:], pick([sw.SpotLight, sw.DirectionalLight, sw.PointLight])(map_size=64)]),
        (w, "lights", w.lights[1:] or w.lights),
    ]
    owner, name, value = pick(choices)
    if owner.has_trait(name):
        setattr(owner, name, value)


def twin(w):
    settings = {name: getattr(w, name) for name in w._setting_names() if name != "shader_error"}
    copies = {name: [thing._copy() for thing in settings[name]] for name in ("meshes", "lights")}
    return sw.ShadowWidget(**settings | copies | {"camera": w.camera._copy()})
