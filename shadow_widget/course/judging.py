"""How answers are judged. A wrong one gets the hint of the known mistake that gives the same result."""

import copy
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..lessons import lesson
from ..link.readback import BrowserError
from ..matrices import Array
from ..widget.shadow_widget import ShadowWidget

#: Each takes an answer, and gives a hint, or None if the answer is right.
EXERCISES: dict[str, Callable[[Any], Awaitable[str | None]]] = {}
SIZE = {"width": 200, "height": 150}


class Unattempted(Exception):
    pass


class Bench(AsyncExitStack):
    """Makes small widgets, and closes them when the check is over."""

    def lesson(self, name: str, **settings: Any) -> ShadowWidget:
        return self._kept(lesson(name, **SIZE, **settings))

    def widget(self, meshes: Any, **settings: Any) -> ShadowWidget:
        return self._kept(ShadowWidget(meshes, **SIZE, antialias=False, refine=False, **settings))

    def _kept(self, widget: ShadowWidget) -> ShadowWidget:
        async def close() -> None:
            with suppress(BrowserError):  # anywidget logs an error if a widget goes before the browser has loaded it.
                await widget._read_pixels("read depth", 1, timeout=10)
            widget.close()

        self.push_async_callback(close)
        return widget


def agreement(found: Array, expected: Array, tolerance: float) -> float:
    if np.shape(found) != np.shape(expected):
        return 0.0
    return float(np.isclose(found, expected, rtol=0, atol=tolerance, equal_nan=True).mean())


@dataclass
class Trial:
    """Arguments for the learner's function, and what the GPU or the ray tracer says that it should return."""

    arguments: tuple[Any, ...]
    expected: Any
    tolerance: float = 1e-4
    #: The share of the values that must agree. Pixels on an edge can fall either way.
    enough: float = 0.99


Setup = Callable[[Bench], Awaitable[Trial]]


def numpy_exercise(mistakes: dict[str, Callable[..., Any]]) -> Callable[[Setup], Setup]:
    """``mistakes`` maps each hint to a function that makes that mistake."""

    def register(setup: Setup) -> Setup:
        async def judge(answer: Callable[..., Any]) -> str | None:
            async with Bench() as bench:
                trial = await setup(bench)

            def run(function: Callable[..., Any]) -> Array:
                with np.errstate(all="ignore"):
                    result = function(*copy.deepcopy(trial.arguments))
                if result is None or result is ...:
                    raise Unattempted
                return np.asarray(result, dtype=float)

            def is_like(other: Array) -> bool:
                return agreement(found, other, trial.tolerance) >= trial.enough

            found, expected = run(answer), np.asarray(trial.expected, dtype=float)
            if is_like(expected):
                return None
            known = {hint: run(mistake) for hint, mistake in mistakes.items()}
            textbook = " Write matrices as in a textbook, with the translation in the last column."
            known["It is transposed." + (textbook if expected.shape == (4, 4) else " Give each point a row.")] = (
                expected.T
            )
            known["The sign is wrong."] = -expected
            if hint := next((hint for hint, result in known.items() if is_like(result)), None):
                return hint
            if found.shape != expected.shape:
                return f"It should have the shape {expected.shape}, but has {found.shape}."
            worst = np.unravel_index(np.argmax(np.nan_to_num(np.abs(found - expected), nan=np.inf)), found.shape)
            where = f"At {list(map(int, worst))} it" if worst else "It"
            return f"{where} gives {found[worst]:.4g}, where {expected[worst]:.4g} was measured."

        EXERCISES[setup.__name__] = judge
        return setup

    return register
