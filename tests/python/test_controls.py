import time

import ipywidgets
import pytest

import shadow_widget as sw
from shadow_widget.lessons import NAMES


def controls(box):
    for child in box.children:
        if isinstance(child, ipywidgets.Box):
            yield from controls(child)
        elif getattr(child, "description", ""):
            yield child


def test_both_ways():
    w = sw.lesson("spot")
    _, y, _, perspective, view = controls(w.controls("light.position", "light.perspective", "view"))
    y.value, perspective.value, view.value = 6, False, "visibility"
    assert (w.light.position, w.light.perspective, w.view) == ((2.5, 6, 4.3), False, "visibility")
    w.light.position = (0, 99, 0)  # Past the slider's end, which must not clip it.
    assert (y.value, w.light.position[1]) == (99, 99)


def test_the_ends_of_a_colour_scale_start_from_the_values():
    w = sw.ShadowWidget(sw.Mesh.plane(face_values=[250, 350]))
    low, _, high, auto = controls(w.controls("meshes[0].value_min", "meshes[0].value_max"))
    assert (low.min, low.value, high.value, high.max) == (200, 250, 350, 400)
    auto.value = False
    assert w.meshes[0].value_max == 350


def test_a_given_range_is_kept_and_its_name_is_checked():
    w = sw.ShadowWidget()
    (slider,) = controls(w.controls("light.intensity", ranges={"light.intensity": (0.25, 10.25, 0.5)}))
    assert (slider.min, slider.max, slider.step, slider.readout_format) == (0.25, 10.25, 0.5, ".2f")
    with pytest.raises(ValueError, match="Did you mean 'size'"):
        w.controls("light.size", ranges={"light.sise": (0, 1)})


def test_automatic_numbers_are_those_of_this_widget_as_it_is_now():
    w = sw.ShadowWidget(sw.Mesh.cube())
    width, _, level, _ = controls(w.controls("light.width", "ground_level"))
    alone = width.value
    sw.ShadowWidget(sw.Mesh.cube(0.01), lights=w.lights)
    w.meshes[0].scale = 10
    w._sync()
    assert (width.value, level.value) == pytest.approx((10 * alone, -5))
    assert w.light.width is None and w.ground_level is None

    shown, start = [], time.monotonic()
    level.observe(shown.append, "value")
    for w.meshes[0].scale in range(1, 41):
        w._sync()
    while level.value != -20:
        assert time.monotonic() < start + 20
        time.sleep(0.01)
    assert len(shown) <= 1 + 4 * (time.monotonic() - start)  # A message each, and Jupyter limits those.


def test_auto_box_follows_and_sets_none():
    w = sw.ShadowWidget()
    slider, auto = controls(w.controls("light.bias"))
    assert auto.value
    assert slider.value == w.light.fit.bias
    slider.value = slider.min
    assert (w.light.bias, auto.value) == (slider.min, False)
    auto.value = True
    assert w.light.bias is None


def test_a_refused_value_is_explained_and_taken_back():
    w = sw.lesson("spot")
    box = w.controls("light.near", ranges={"light.near": (0.1, 50)})
    slider, _ = controls(box)
    slider.value = 20
    assert slider.value == w.light.near == 0.5
    assert "near below far" in box.children[1].children[-1].value


def test_the_article_s_settings_are_all_there():
    labels = [control.description for control in controls(sw.lesson("spot").controls())]
    assert {"perspective", "field of view", "width", "height", "bias"} <= set(labels)
    assert labels.count("x") == 3  # The light, its target and the camera.


@pytest.mark.parametrize("name", NAMES)
def test_building_controls_changes_nothing(name):
    w = sw.lesson(name)
    w.controls()
    w._sync()
    assert w._frame["version"] == 0


@pytest.mark.parametrize("size", [1e-3, 1e4])
def test_ranges_suit_the_scene(size):
    x = next(controls(sw.ShadowWidget(sw.Mesh.cube(size)).controls("light.position.x")))
    assert size < x.max - x.min < 20 * size
    assert 100 <= (x.max - x.min) / x.step <= 1001


def test_every_setting_with_a_number_has_a_control():
    w = sw.ShadowWidget(sw.Mesh.cube(), lights=[sw.DirectionalLight(), sw.PointLight()])
    owners = {"lights[0].": w.lights[0], "lights[1].": w.lights[1], "camera.": w.camera}
    names = [prefix + name for prefix, owner in owners.items() for name in owner.trait_names()]
    names += [
        "meshes[0].rotation",
        "meshes[0].color",
        "meshes[0].scale",
        "ground",
        "ground_level",
        "ambient",
        "divider",
    ]
    assert len(list(controls(w.controls(*names)))) > len(names)


def test_controls_follow_a_replaced_light():
    w = sw.ShadowWidget()
    (slider,) = controls(w.controls("light.field_of_view"))
    w.light = sw.SpotLight(field_of_view=40)
    assert slider.value == 40
    slider.value = 50
    assert w.light.field_of_view == 50
    w.light = sw.PointLight()
    assert slider.disabled


def test_slider_echoes_are_not_taken_for_moves():
    w = sw.lesson("bias")
    slider, _ = controls(w.controls("light.bias"))
    w.light.bias = -0.00123
    w.light.bias = -0.00456
    for rounded in (-0.0012, -0.0046):  # What the browser sends back, late.
        slider.set_state({"value": rounded})
        assert w.light.bias == -0.00456
    slider.set_state({"value": -0.0047})
    assert w.light.bias == -0.0047


def test_unknown_names():
    with pytest.raises(ValueError, match="Did you mean 'bias'"):
        sw.ShadowWidget().controls("light.bais")
