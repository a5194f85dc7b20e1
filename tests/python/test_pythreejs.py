import math

import numpy as np
import pytest
import pythreejs as three
import trimesh

import shadow_widget as sw

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # pythreejs's own use of traitlets.


def solid(geometry, **options):
    return three.Mesh(geometry, three.MeshLambertMaterial(color="red"), **options)


@pytest.mark.parametrize(
    ("geometry", "extents", "volume"),
    [
        (three.BoxBufferGeometry(1, 2, 3), (1, 2, 3), 6),
        (three.SphereGeometry(2, 48, 24), (4, 4, 4), 32 * math.pi / 3),
        (three.CylinderGeometry(1, 1, 3, 48), (2, 3, 2), 3 * math.pi),
        (three.ConeGeometry(1, 3, 48), (2, 3, 2), math.pi),
        (three.TorusGeometry(2, 0.5, 32, 48), (5, 5, 1), math.pi**2),
        (three.PlaneGeometry(2, 3), (2, 3, 0), 0),
        (three.CircleGeometry(1, 48), (2, 2, 0), 0),
        (three.IcosahedronGeometry(1, 4), (2, 2, 2), 4 * math.pi / 3),
    ],
    ids=lambda value: type(value).__name__,
)
def test_primitives(geometry, extents, volume):
    (mesh,) = sw.load(solid(geometry))
    shape = trimesh.Trimesh(mesh.vertices, mesh.faces)
    assert shape.extents == pytest.approx(extents, abs=0.02)
    with np.errstate(all="ignore"):
        assert shape.volume == pytest.approx(volume, rel=0.02, abs=1e-9)


def test_nested_transforms_lights_and_camera():
    box = solid(three.BoxGeometry(2, 1, 1), position=(1, 0, 0), name="box")
    group = three.Group(children=[box], position=(0, 5, 0), rotation=(0, 0, math.pi / 2, "XYZ"), scale=(2, 1, 1))
    lamp = three.SpotLight(position=(1, 9, 2), angle=0.5, color="yellow", intensity=0.5)
    camera = three.PerspectiveCamera(position=(3, 4, 5), fov=30, children=[three.PointLight(position=(0, 1, 0))])
    scene = three.Scene(children=[group, lamp, camera, three.AmbientLight(intensity=0.25), three.AxesHelper()])
    orbit = three.OrbitControls(controlling=camera, target=(0, 5, 0))
    with pytest.warns(UserWarning, match="Not carried over.*AxesHelper"):
        w = sw.ShadowWidget(three.Renderer(scene, camera, [orbit], width=300, height=200))
    (mesh,) = w.meshes
    assert np.allclose([mesh.vertices.min(0), mesh.vertices.max(0)], [(-0.5, 5, -0.5), (0.5, 9, 0.5)])
    assert (mesh.name, mesh.color, mesh.cast_shadow) == ("box", "red", True)
    assert (w.light.position, w.light.color, w.light.field_of_view) == ((1, 9, 2), "yellow", math.degrees(1))
    assert sw.transform_points(w.camera.view_matrix, w.lights[1].position) == pytest.approx((0, 1, 0))
    assert (w.camera.target, w.camera.field_of_view, w.width, w.ambient) == ((0, 5, 0), 30, 300, (0.25,) * 3)


def test_what_is_lost_is_named():
    wire = three.Mesh(three.BoxGeometry(), three.MeshBasicMaterial(wireframe=True), name="cage")
    with pytest.warns(UserWarning, match="wireframe of Mesh 'cage'"):
        w = sw.ShadowWidget([wire, three.Mesh(three.BoxGeometry())])
    w.add(three.Scene(children=[three.Mesh(three.BoxGeometry()), three.PointLight()]))
    assert (len(w.meshes), len(w.lights)) == (3, 2)
    w.light.size = 2
    with pytest.warns(UserWarning, match="to pythreejs.*size"):
        w.to_pythreejs()


def test_an_explicit_frustum_is_carried_over_and_diagnosed():
    flags = {"castShadow": True, "receiveShadow": True}
    floor = solid(three.PlaneGeometry(20, 20), rotation=(-math.pi / 2, 0, 0, "XYZ"), **flags)
    box = three.OrthographicCamera(left=-1, right=2, bottom=-1, top=1, near=0.5, far=30)
    shadow = three.DirectionalLightShadow(camera=box, bias=-0.001, mapSize=(512, 512))
    sun = three.DirectionalLight(position=(0, 9, 3), castShadow=True, shadow=shadow)
    eye = three.PerspectiveCamera(position=(5, 6, 9))
    w = sw.ShadowWidget(
        three.Scene(children=[floor, solid(three.BoxGeometry(), position=(3, 1, 0), **flags), sun, eye])
    )
    assert (w.light.width, w.light.bias, w.light.map_size) == (3, -0.001, 512)
    assert sw.transform_points(w.light.texture_matrix, (2, 0, 0))[0] == pytest.approx(1)
    assert [finding.cause for finding in w.diagnose().findings] == ["outside"]


@pytest.mark.parametrize("ground", [True, "catcher"])
def test_a_ground_comes_back_as_the_ground(ground):
    w = sw.ShadowWidget(sw.Mesh.cube(), up="z", ground=ground, ground_level=-2, ground_color="#336699")
    back = sw.ShadowWidget(w.to_pythreejs())
    assert (len(back.meshes), back.ground, back.ground_level) == (1, ground, pytest.approx(-2))
    assert ground == "catcher" or back.ground_color == "#336699"


def test_a_sheet_that_shows_only_shadows_becomes_the_catcher():
    sheet = three.Mesh(three.PlaneGeometry(9, 9), three.ShadowMaterial(), rotation=(-1.57, 0, 0, "XYZ"))
    w = sw.ShadowWidget(scene := three.Scene(children=[sheet, solid(three.BoxGeometry(), position=(0, 2, 0))]))
    assert (len(w.meshes), w.ground, w.ground_level) == (1, "catcher", pytest.approx(0))
    with pytest.warns(UserWarning, match="set ground = 'catcher'"):
        sw.ShadowWidget().add(scene)


def test_a_point_light_s_bias_is_never_taken_in_the_other_library_s_units():
    meshes = [sw.Mesh.sphere(0.7, position=(-1, 0.7, 0)), sw.Mesh.cube(scale=(12, 6, 12), position=(0, 3, 0))]
    lamp, camera = sw.PointLight(position=(-2, 3, 1), bias=-1e-6), sw.Camera(position=(2, 3, 5))
    w = sw.ShadowWidget(meshes, lights=[lamp], camera=camera, width=80, height=60)
    renderer = w.to_pythreejs()
    (shadow,) = (node.shadow for node in renderer.scene.children if isinstance(node, three.PointLight))
    assert shadow.bias * (shadow.camera.far - shadow.camera.near) == pytest.approx(lamp.fit.world_bias)
    with pytest.warns(UserWarning, match="bias of PointLight"):
        back = sw.ShadowWidget(renderer)
    assert np.nanmean(np.abs(back.compute("visibility") - w.trace())) < 0.005


@pytest.mark.filterwarnings("ignore:Not carried over from pythreejs. the bias of PointLight")
@pytest.mark.parametrize("light", [sw.DirectionalLight, sw.SpotLight, sw.PointLight])
def test_there_and_back(light):
    meshes = [sw.Mesh.torus(position=(1, 2, 0), color="#336699"), sw.Mesh.plane(9, texture=sw.checker())]
    w = sw.ShadowWidget(meshes, lights=[light()], ground=False, width=160, height=120)
    renderer = w.to_pythreejs()
    assert renderer.shadowMap.enabled
    back = sw.ShadowWidget(renderer)
    assert back.meshes[0].color == "#336699"
    assert np.array_equal(back.meshes[1].texture, meshes[1].texture)
    assert np.nanmean(np.abs(back.trace() - w.trace())) < 1e-3
    assert np.nanmean(np.abs(back.compute("visibility") - w.trace())) < 0.02
