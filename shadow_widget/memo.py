"""A cache of one value."""

import operator
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """Keeps a result for as long as it is asked for with the very same objects.

    Identity is enough, and costs nothing on large arrays, because everything that traits hold is immutable.
    """

    def __init__(self) -> None:
        self._held: tuple[tuple[object, ...], T] | None = None

    def get(self, inputs: tuple[object, ...], build: Callable[[], T]) -> T:
        held = self._held
        if held is None or len(held[0]) != len(inputs) or not all(map(operator.is_, held[0], inputs)):
            held = self._held = (inputs, build())
        return held[1]
