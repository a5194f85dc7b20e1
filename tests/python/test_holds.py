"""No frame shows half of a block of changes, and the last frame shows how things stand."""

import threading
import time

import pytest
from traitlets import TraitError

import shadow_widget as sw
from shadow_widget.link.throttle import THROTTLE, Throttle


@pytest.fixture
def w(monkeypatch):
    monkeypatch.setattr(THROTTLE, "_paid_until", 0.0)
    monkeypatch.setattr(THROTTLE, "_waiting", {})
    return sw.ShadowWidget(sw.Mesh.cube())


def is_current(w):
    return {**w._describe(), "version": w._frame["version"]} == w._frame


@pytest.mark.parametrize("block", [lambda w: w.hold_sync(), lambda w: w.meshes[0].hold_trait_notifications()])
def test_a_frame_that_was_put_off_does_not_go_out_within_a_block(w, block):
    THROTTLE._paid_until = time.monotonic() + 0.7
    w.light.intensity = 2
    with block(w):
        version = w._frame["version"]
        w.meshes[0].position = (0, 1, 0)
        while THROTTLE._waiting:
            time.sleep(0.01)
        time.sleep(0.1)
        assert w._frame["version"] == version
    assert is_current(w)


def test_a_refused_block_leaves_no_trace_in_the_picture(w):
    mesh, draws = w.meshes[0], w._frame["draws"]
    with pytest.raises(TraitError), mesh.hold_trait_notifications():
        mesh.position = (0, 2, 0)
        w.light.intensity = 2
        mesh.face_values = [1, 2, 3]
    assert w._frame["draws"] == draws
    assert is_current(w)


def test_a_change_is_drawn_although_an_observer_raises(w):
    w.light.observe(lambda change: 1 / 0, "intensity")
    with pytest.raises(ZeroDivisionError):
        w.light.intensity = 2
    assert is_current(w)


def test_one_widget_s_fault_does_not_cost_another_its_frame():
    throttle, ran = Throttle(), threading.Event()
    throttle._waiting = dict.fromkeys([lambda: 1 / 0, ran.set])
    with pytest.raises(ZeroDivisionError):
        throttle._catch_up()
    assert ran.is_set()


def test_a_large_mesh_that_another_widget_has_smoothed_is_smoothed_here_too(w):
    ball = sw.Mesh.sphere(around=400, down=200, normals=None)
    w.meshes, other = [ball], sw.ShadowWidget(ball)
    other._study()
    THROTTLE._paid_until, flat = 0.0, w._frame["geometries"]
    w._handle({"type": "shown"}, [])
    assert w._frame["geometries"] != flat
    assert is_current(w)
