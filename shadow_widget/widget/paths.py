"""Settings by name, such as "light.bias" or "meshes[1].position.y"."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .display import Display


def _follow(owner: Any, step: str) -> Any:
    return owner[int(step)] if step.lstrip("-").isdigit() else getattr(owner, step)


class SettingPath:
    def __init__(self, scene: Display, path: str) -> None:
        if not isinstance(path, str):
            raise TypeError(f"Each setting must be named by a string such as 'light.bias', not {path!r}")
        self.scene = scene
        whole, _, last = path.rpartition(".")
        #: The component of a vector, if the path ends in one.
        self.axis = "xyz".index(last) if whole and last in ("x", "y", "z") else None
        #: Without the component.
        self.path = path if self.axis is None else whole
        *self.steps, self.name = re.findall(r"-?\w+", self.path) or [""]
        self.resolve()

    def resolve(self) -> None:
        """Find the object that the path leads to now."""
        self.owner: Any = self.scene
        try:
            for step in self.steps:
                self.owner = _follow(self.owner, step)
            self.trait = self.owner.traits()[self.name]
        except AttributeError, IndexError, KeyError, TypeError, ValueError:
            hint = (
                self.owner._unknown(self.name) if hasattr(self.owner, "_unknown") else "Paths look like 'light.bias'."
            )
            raise ValueError(f"There is no setting {self.path!r}. {hint}") from None

    @property
    def value(self) -> Any:
        """The whole value, even if the path names a component."""
        return getattr(self.owner, self.name)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Puts the setting back afterwards. So too for a mesh's arrays, since setting one can drop another."""
        owner = self.owner
        arrays = [name for name in owner.trait_names() if isinstance(getattr(owner, name), np.ndarray)]
        before = {name: getattr(owner, name) for name in (self.name, *arrays)}
        try:
            yield
        finally:
            for name, value in before.items():
                setattr(owner, name, value)

    def set(self, value: Any, axis: int | None = None) -> None:
        axis = self.axis if axis is None else axis
        setattr(self.owner, self.name, value if axis is None else (*self.value[:axis], value, *self.value[axis + 1 :]))
