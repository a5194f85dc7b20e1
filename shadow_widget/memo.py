"""Caches that go by identity."""

import operator
import weakref
from collections.abc import Callable


def same(old: tuple[object, ...], new: tuple[object, ...]) -> bool:
    if len(old) != len(new):
        return False
    return all(map(operator.is_, old, new, strict=True)) or all(
        a is b or (type(a) is int and a == b) for a, b in zip(old, new, strict=True)
    )


class Memo[T]:
    """Keeps a result for as long as it is asked for with the very same objects.

    Identity is enough, and costs nothing on large arrays, because everything that traits hold is immutable.
    Whole numbers need only be equal.
    """

    def __init__(self) -> None:
        self._held: tuple[tuple[object, ...], T] | None = None

    def get(self, inputs: tuple[object, ...], build: Callable[[], T]) -> T:
        held = self._held
        if held is None or not same(held[0], inputs):
            held = self._held = (inputs, build())
        return held[1]


class Remembered[T]:
    """A fact about each of some read-only arrays, which cannot be keys, kept for as long as the array lives."""

    def __init__(self) -> None:
        self._facts: dict[int, T] = {}

    def get(self, array: object, build: Callable[[], T]) -> T:
        if id(array) not in self._facts:
            self._facts[id(array)] = build()
            weakref.finalize(array, self._facts.pop, id(array), None)
        return self._facts[id(array)]
