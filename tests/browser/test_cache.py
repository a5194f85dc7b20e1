"""What is sent, and what is drawn, for each change."""

import numpy as np
import pytest
import trimesh

import shadow_widget as sw
from shadow_widget.link.throttle import THROTTLE
from tests.support.bridge import canvas_pixels
from tests.support.edits import random_edit, twin
from tests.support.pixels import cube_scene


@pytest.fixture(autouse=True)
def rested_throttle(monkeypatch):
    monkeypatch.setattr(THROTTLE, "_paid_until", 0.0)


@pytest.mark.parametrize(
    ("change", "passes"),
    [
        (lambda w: setattr(w.light, "position", (-3, 4, 1)), 1),
        (lambda w: setattr(w.camera, "position", (2, 3, 5)), 1),
        (lambda w: setattr(w.light, "bias", -0.1), 0),
        (lambda w: setattr(w.light, "color", "red"), 0),
        (lambda w: setattr(w.meshes[0], "color", "red"), 0),
        (lambda w: setattr(w, "view", "visibility"), 0),
        (lambda w: setattr(w.meshes[0], "position", (0, 1, 0)), 2),
    ],
)
def test_one_change_is_one_small_message_and_redraws_only_what_it_must(bridge, change, passes):
    w = cube_scene()
    w.add([sw.Mesh.cube(0.02, position=(n / 40, 0.05, 1.2)) for n in range(40)])
    bridge.show(w)  # Out of sight, it would give its textures back after a moment.
    before = bridge.read(w)
    bridge.sent.clear()
    indices = bridge.page.evaluate("spy.indices")
    change(w)
    ((_, message, size),) = bridge.sent
    assert size < 10_000
    assert "geometries" not in message["content"]["patch"]
    assert not np.array_equal(bridge.read(w), before)
    assert bridge.page.evaluate("spy.indices") - indices == passes * 3 * (2 + 41 * 12)


@pytest.mark.parametrize(
    "settings", [{"ground": False}, {"show_frustum": True}, {"ground": "catcher"}, {"refine": True, "antialias": True}]
)
@pytest.mark.parametrize("light", [sw.DirectionalLight, sw.SpotLight])
def test_a_simple_scene_is_drawn_directly_and_looks_the_same(bridge, monkeypatch, light, settings):
    def picture():
        small = {"refine": False, "antialias": False, "width": 160, "height": 120}
        meshes = [sw.Mesh.cube(texture=sw.checker()), sw.Mesh.sphere(0.4, position=(0.5, 1, 0), color="teal")]
        w = sw.ShadowWidget(meshes, lights=[light(position=(2, 4, 3))], background="navy", **small | settings)
        return bridge.read(w).astype(int), w._frame["passes"]["picture"]["steps"][0]["program"]

    direct, program = picture()
    assert program.startswith("forward.frag")
    monkeypatch.setattr("shadow_widget.frame.describe._FEW_MESHES", 0)
    kept, program = picture()
    assert program.startswith("shaded.frag")
    assert (np.abs(direct - kept) > 2).mean() < 1e-3


def test_held_changes_are_one_message(bridge):
    w = cube_scene()
    bridge.read(w)
    bridge.sent.clear()
    with w.hold_sync():
        w.light.position, w.camera.position = (1, 5, 1), (3, 3, 3)
    w.light.position = (1, 5, 1)
    assert len(bridge.sent) == 1


def test_moving_one_of_2000_meshes_sends_under_2_kb(bridge):
    places = np.random.default_rng(0).uniform(-5, 5, (2000, 3))
    w = sw.ShadowWidget([sw.Mesh.cube(0.2, position=place) for place in places], refine=False)
    w.meshes[-1].color = "red"
    bridge.read(w)
    bridge.sent.clear()
    w.meshes[-1].position = (9, -9, 9)  # The ground and the light's fit change too.
    bridge.until(lambda: bridge.sent)
    assert sum(size for _, _, size in bridge.sent) < 2000
    w.camera.position, w.camera.target = (9, -8, 10), (9, -9, 9)
    red, green, *_ = bridge.read(w)[240, 320]
    assert red > 100 > green


def test_a_mesh_that_is_shown_again_is_not_sent_again_nor_saved_while_hidden(bridge, tmp_path):
    ball = sw.Mesh.sphere(around=200, down=100, texture=np.random.default_rng(0).random((300, 300, 3)))
    cubes = [sw.Mesh.cube(0.1, position=(2, n / 10, 0)) for n in range(100)]
    small = {"refine": False, "width": 160, "height": 120}
    w = sw.ShadowWidget([ball, *cubes], **small)
    before = bridge.read(w)
    ball.visible = False
    twin = sw.ShadowWidget(cubes, lights=w.lights, camera=w.camera, **small)
    assert np.array_equal(bridge.read(w), bridge.read(twin))
    for widget in (w, twin):
        widget.save_html(tmp_path / widget.model_id)
    assert (tmp_path / w.model_id).stat().st_size < (tmp_path / twin.model_id).stat().st_size + 1000
    bridge.sent.clear()
    ball.visible = True
    assert np.array_equal(bridge.read(w), before)
    patches = [message["content"].get("patch", {}) for _, message, _ in bridge.sent]
    assert not any("geometries" in patch for patch in patches)
    assert sum(size for _, _, size in bridge.sent) < 50_000
    ball.visible, ball.texture = False, None
    w._sync()
    assert sum(array.nbytes for array in w._frame["arrays"].values()) < 10_000


def check_each_form_of_indices(bridge):
    ball, random = sw.Mesh.sphere(around=360, down=210), np.random.default_rng(0)
    nearby = np.argsort(np.arange(len(ball.vertices)) // 500 + random.random(len(ball.vertices)))
    spread = 9 * random.permutation(len(ball.vertices))
    pictures, forms = [], []
    for places in (np.arange(len(ball.vertices)), nearby, spread):
        vertices = np.zeros((places.max() + 1, 3))
        vertices[places] = ball.vertices
        w = sw.ShadowWidget((vertices, places[ball.faces]), refine=False, width=160, height=120)
        forms.append({"jumps", "deflated"} & set(w._frame["geometries"][w._frame["draws"]["1"]["geometry"]]))
        pictures.append(bridge.run(w._read_pixels("read depth", 1, 60)))
    assert forms == [{"jumps", "deflated"}, {"jumps"}, set()]
    assert pictures[0].min() < 1
    assert np.array_equal(pictures[0], pictures[1]) and np.array_equal(pictures[0], pictures[2])


def test_indices_arrive_whole_however_they_travel(bridge):
    check_each_form_of_indices(bridge)


@pytest.mark.parametrize("around", [8, 120])  # The larger is sifted.
def test_faces_with_a_colour_each_travel_with_shared_vertices(bridge, around):
    random = np.random.default_rng(0)
    ball = sw.Mesh.sphere(around=around, down=around // 2, texture=random.integers(128, 256, (8, 8, 3), np.uint8))
    corners = ball.faces.ravel()
    arrays = {name: getattr(ball, name)[corners] for name in ("vertices", "normals", "uv")}
    loose = sw.Mesh(faces=np.arange(len(corners)).reshape(-1, 3), texture=ball.texture, **arrays)
    plain = sw.Mesh.sphere(around=around, down=around // 2, position=(2, 0, 0))  # It shares the ball's arrays.
    ours, theirs = (sw.ShadowWidget([mesh, plain], refine=False, width=160, height=120) for mesh in (ball, loose))
    for _ in range(2):
        colors = random.integers(0, 256, (len(ball.faces), 3), np.uint8)
        bridge.sent.clear()
        ball.face_colors = colors
        picture = bridge.read(ours)
        assert sum(size for *_, size in bridge.sent) < 4 * len(colors) + 3000
        loose.vertex_colors = colors.repeat(3, axis=0)
        assert np.array_equal(picture, bridge.read(theirs))


@pytest.mark.parametrize("colors", ["vertex_colors", "face_colors"])
@pytest.mark.parametrize("sections", [24, 600])  # At the larger's hubs, a byte cannot count the normals.
def test_creases_are_parted_in_the_browser(bridge, sections, colors):
    drum, random = trimesh.creation.cylinder(1, 1, sections=sections), np.random.default_rng(0)
    on_cap = np.abs(drum.face_normals[:, None, 2:]) > 0.5
    normals = np.where(on_cap, drum.face_normals[:, None], drum.triangles * (1, 1, 0)).reshape(-1, 3)
    rows = drum.faces.ravel() if colors == "vertex_colors" else np.arange(len(drum.faces)).repeat(3)
    paint = random.integers(0, 256, (rows.max() + 1, 3), np.uint8)
    shared = sw.Mesh(drum.vertices, drum.faces, **{colors: paint})
    corners = np.arange(len(rows)).reshape(-1, 3)
    loose = sw.Mesh(drum.triangles.reshape(-1, 3), corners, normals=normals, vertex_colors=paint[rows])
    ours, theirs = (sw.ShadowWidget(mesh, refine=False, antialias=False, width=160) for mesh in (shared, loose))
    assert "sides" in ours._frame["geometries"][ours._frame["draws"]["1"]["geometry"]]
    assert np.abs(bridge.read(ours).astype(int) - bridge.read(theirs)).max() <= 1


@pytest.mark.parametrize("hidden_at_first", [False, True])
def test_a_large_mesh_is_drawn_at_once_and_smoothed_after(bridge, hidden_at_first):
    ball = sw.Mesh.sphere(around=400, down=200)
    w = sw.ShadowWidget((ball.vertices.copy(), ball.faces), refine=False, width=160, height=120)

    def flat():
        return "constant" in w._frame["geometries"][w._frame["draws"]["1"]["geometry"]]["attributes"]["a_normal"]

    assert flat()
    assert w._frame["draws"]["1"]["cull"] == "BACK"
    w.meshes[0].visible = not hidden_at_first
    bridge.show(w)
    bridge.page.wait_for_timeout(300)
    w.meshes[0].visible = True
    bridge.until(lambda: "1" in w._frame["draws"] and not flat())


def test_refinement_runs_alone_stops_and_waits_off_screen(bridge):
    w, page = cube_scene(refine=True, antialias=True, width=200, height=150), bridge.page
    settled, figure = bridge.read(cube_scene(refine=True, antialias=True, width=200, height=150)), bridge.show(w)
    page.wait_for_timeout(100)
    messages = len(bridge.sent)

    def shows_settled():
        return np.abs(canvas_pixels(figure).astype(int) - settled)[settled[..., 3] == 255].max() == 0

    def draws_in(milliseconds):
        draws = page.evaluate("spy.draws")
        page.wait_for_timeout(milliseconds)
        return page.evaluate("spy.draws") - draws

    bridge.until(shows_settled)
    assert draws_in(600) == 0
    assert len(bridge.sent) == messages

    w.refine = False  # The quick frame's inputs are unchanged, but it must come back.
    bridge.until(lambda: not shows_settled())
    figure.evaluate("figure => { figure.style.marginTop = '5000px'; }")
    page.wait_for_timeout(200)
    w.refine = True
    assert draws_in(800) == 0
    figure.scroll_into_view_if_needed()
    bridge.until(shows_settled)


def test_input_stops_refinement(bridge):
    bridge.show(cube_scene(refine=True, antialias=True, light={"size": 5}))
    bridge.until(lambda: bridge.page.evaluate("spy.draws") > 30)
    moved = bridge.page.evaluate("""async () => {
        const before = spy.draws;
        for (let press = 0; press < 20; press++) {
            dispatchEvent(new KeyboardEvent("keydown"));
            await new Promise((resolve) => setTimeout(resolve, 20));
        }
        return spy.draws - before;
    }""")
    assert moved == 0


@pytest.mark.parametrize("light", [sw.SpotLight, sw.PointLight])
def test_refinement_that_is_cut_short_between_bands_spoils_nothing(bridge, light):
    def widget(refine):
        return sw.ShadowWidget(sw.Mesh.cube(), lights=[light(map_size=50)], width=90, height=61, refine=refine)

    quick, settled = bridge.read(widget(False)), bridge.read(widget(True))
    bridge.page.evaluate("""() => {
        const { scissor } = WebGL2RenderingContext.prototype;
        window.cuts = window.bands = 0;
        WebGL2RenderingContext.prototype.scissor = function (...box) {
            scissor.apply(this, box);
            if (!this.isEnabled(this.SCISSOR_TEST) || ++bands % 13 || cuts >= 3) return;
            cuts++;
            dispatchEvent(new KeyboardEvent("keydown"));
        };
    }""")
    bridge.show(w := widget(True))
    bridge.until(lambda: bridge.page.evaluate("cuts") == 3)
    assert np.array_equal(bridge.read(widget(False)), quick)
    assert np.array_equal(bridge.read(w), settled)


def test_refinement_is_not_starved_by_a_browser_that_is_slow_to_report(bridge):
    bridge.page.evaluate("""() => {
        const { prototype } = WebGL2RenderingContext, { fenceSync } = prototype;
        window.fences = [];
        prototype.fenceSync = function (...given) {
            fences.push(performance.now());
            return fenceSync.apply(this, given);
        };
        prototype.getSyncParameter = function () {
            return performance.now() - fences.at(-1) < 60 ? this.UNSIGNALED : this.SIGNALED;
        };
    }""")
    bridge.show(cube_scene(refine=True, antialias=True, width=32, height=24, light={"map_size": 32}))
    bridge.until(lambda: bridge.page.evaluate("spy.draws") > 400)
    assert bridge.page.evaluate("fences.length") < 100


def test_500_random_edits_end_as_a_fresh_widget_does(bridge):
    w, random = sw.ShadowWidget(width=64, height=48, lights=[sw.SpotLight(map_size=64)]), np.random.default_rng(11)
    figure = bridge.show(w)
    for step in range(1, 501):
        random_edit(w, random)
        w._sync()
        if step % 5 == 0:  # Let the browser draw, so that there is something in the cache to go stale.
            bridge.run(w._read(w._frame["views"][w.view]["texture"], 4))
        if step % 50 == 0:
            fresh = twin(w)
            assert np.array_equal(bridge.read(w), bridge.read(fresh)), step
            fresh.close()
    assert figure.locator(".sw-problem").inner_text() == ""
