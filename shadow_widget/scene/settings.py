"""The base of every object that holds settings."""

from __future__ import annotations

import reprlib
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from traitlets import HasTraits

from ..threads import DESCRIBING

if TYPE_CHECKING:
    from .scene import Scene


def suggestion(name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"It has {', '.join(known)}."


class Settings(HasTraits):
    """Traits that refuse misspelt names, which traitlets would let through."""

    #: A new object after every change, so that caches can tell by identity.
    _revision: object = None
    #: The scenes that it is in, the latest last.
    _owners: tuple[weakref.ref[Scene], ...] = ()
    #: How many blocks of changes are open. Within one, its settings need not fit together.
    _holds = 0

    def __init__(self, **settings: Any) -> None:
        self._check_keywords(settings)
        super().__init__(**settings)

    def _check_keywords(self, settings: dict[str, Any]) -> None:
        for name in settings:
            if not self.has_trait(name):
                raise TypeError(self._unknown(name))

    def _unknown(self, name: str) -> str:
        return f"{type(self).__name__} has no setting {name!r}. {suggestion(name, self._setting_names())}"

    def _setting_names(self) -> list[str]:
        return [name for name in self.trait_names() if not name.startswith("_")]

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            object.__setattr__(self, name, value)
        elif hasattr(type(self), name):
            # Also here, because hold_trait_notifications holds notify_change back while values change.
            object.__setattr__(self, name, value)
            self._revision = object()
        else:
            raise AttributeError(self._unknown(name))

    def notify_change(self, change: Any) -> None:
        self._revision = object()  # Before any observer can look at a cache.
        try:
            super().notify_change(change)
        finally:  # An observer that raises has not undone the change.
            self._announce()

    def _announce(self) -> None:
        for owner in self._owners:
            if scene := owner():
                scene._member_changed(self)

    @contextmanager
    def _held(self) -> Iterator[None]:
        with DESCRIBING:
            self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            self._released()

    def _released(self) -> None:
        self._revision = object()  # A refused block is undone without a word.
        self._announce()

    @contextmanager
    def hold_trait_notifications(self) -> Iterator[None]:
        """Change several settings, and check them together at the end. If anything raises, none of them changes."""
        before = {name: getattr(self, name) for name in self._setting_names()}
        with self._held(), super().hold_trait_notifications():
            try:
                yield
            except BaseException:  # traitlets would keep the values, unchecked.
                for name, value in before.items():
                    if getattr(self, name) is not value:
                        self.set_trait(name, value)
                raise

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies and pickles hold the settings, and no link to a widget."""
        return partial(type(self), **{name: getattr(self, name) for name in self._setting_names()}), ()

    def _copy(self, **changes: Any) -> Any:
        return type(self)(**{name: getattr(self, name) for name in self._setting_names()} | changes)

    def __repr__(self) -> str:
        def show(value: Any) -> str:
            return f"<array {value.shape}>" if isinstance(value, np.ndarray) else reprlib.repr(value)

        values = {name: getattr(self, name) for name in self._setting_names()}
        chosen = [
            f"{n}={show(v)}" for n, v in values.items() if isinstance(v, np.ndarray) or v != self.trait_defaults(n)
        ]
        return f"{type(self).__name__}({', '.join(chosen)})"
