"""Keeps one control and one setting in step."""

from collections import deque
from collections.abc import Callable
from typing import Any

from ipywidgets import FloatSlider
from traitlets import All, TraitError

from .paths import SettingPath


class Binding:
    """Like ``ipywidgets.link``, but a refused value is explained and undone, and showing one never changes it."""

    def __init__(
        self,
        control: Any,
        setting: SettingPath,
        shown: Callable[[], Any],
        store: Callable[[Any], None],
        refuse: Callable[[str], None],
    ) -> None:
        self._control, self._shown, self._store, self._refuse = control, shown, store, refuse
        self._showing = False
        self._last_shown: Any = None
        #: What the slider has been given and may still send back.
        self._given: deque[float] = deque(maxlen=1000)
        self._setting = setting
        self._owner: Any = None
        # What "auto" stands for follows the owner's other settings at once, and the rest of the scene a moment later.
        self._watched = All if setting.trait.allow_none else setting.name
        self._follow()
        control.observe(self._take, "value")
        setting.scene.observe(self._follow, ["lights", "meshes", "camera"])
        if setting.trait.allow_none:
            setting.scene._followers.append(self._show_automatic)

    def _show_automatic(self) -> None:
        if self._owner is not None and self._shown() != self._last_shown:
            self._show()

    def _follow(self, _: object = None) -> None:
        """The path may lead to another light or mesh now, or to none."""
        if self._owner is not None:
            self._owner.unobserve(self._show, self._watched)
        try:
            self._setting.resolve()
        except ValueError:
            self._owner = None
        else:
            self._owner = self._setting.owner
            self._owner.observe(self._show, self._watched)
            self._show()
        self._control.disabled = self._owner is None

    def _show(self, _: object = None) -> None:
        control, self._showing = self._control, True
        try:
            value = self._last_shown = self._shown()
            if hasattr(control, "min"):  # A slider would clip a value that was set from a cell.
                control.min, control.max = min(control.min, value), max(control.max, value)
            if isinstance(control, FloatSlider) and value != control.value:
                self._given.append(value)
            control.value = value
        finally:
            self._showing = False

    def _is_echo(self, value: float, given: float) -> bool:
        """In the browser, a slider rounds what it is given to its step, and sends that back as if the user had."""
        from_browser = isinstance(self._control, FloatSlider) and "value" in self._control._property_lock
        return from_browser and 0 < abs(value - given) <= 0.501 * self._control.step

    def _take(self, change: Any) -> None:
        if self._showing or self._owner is None:
            return
        if self._is_echo(change.new, self._shown()):
            self._given.clear()
            return
        if any(self._is_echo(change.new, given) for given in self._given):  # Overtaken on its way here.
            self._show()
            return
        self._given.clear()
        try:
            self._store(change.new)
            self._refuse("")
        except TraitError as error:
            self._refuse(str(error))
            self._show()
