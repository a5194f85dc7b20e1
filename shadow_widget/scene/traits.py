"""Trait types that turn what users pass into one immutable form, or say what they expected."""

import math
import numbers
import reprlib
from collections.abc import Iterable, Mapping
from os import PathLike
from types import MappingProxyType
from typing import Any

import numpy as np
from traitlets import Bool, HasTraits, TraitError, TraitType

from .. import limits
from ..matrices import Array, Vector
from .image_files import bare_file, remember


def refusal(owner: object, name: str | None, problem: str) -> TraitError:
    return TraitError(f"{type(owner).__name__}.{name} {problem}")


class _Converted[T](TraitType[T, Any]):
    """Subclasses raise ValueError or TypeError from ``convert``."""

    def __init__(self, default: Any = None, help: str = "") -> None:
        super().__init__(default, allow_none=default is None, help=help)

    def validate(self, obj: HasTraits, value: Any) -> T:
        try:
            return self.convert(value)
        except (ValueError, TypeError, OverflowError, OSError) as error:
            found = error if isinstance(error, Found) else f"not {reprlib.repr(value)}"
            raise refusal(obj, self.name, f"must be {self.info_text}, {found}") from None

    def convert(self, value: Any) -> T:
        raise NotImplementedError


class Found(ValueError):
    """Says what was wrong with a value that is too large to print."""


def _check_magnitude(largest: float, divisor: float = 1) -> None:
    if largest > limits.LARGEST or divisor < limits.SMALLEST:
        found = largest if largest > limits.LARGEST else divisor
        raise Found(f"between {limits.SMALLEST:g} and {limits.LARGEST:g} in size, not {found:g}")


class Switch(Bool[bool, Any]):
    def validate(self, obj: Any, value: Any) -> Any:
        return super().validate(obj, bool(value) if isinstance(value, np.bool_) else value)


class Number[T](_Converted[T]):
    """A finite number. ``above`` and ``below`` exclude their bound; ``least`` and ``most`` include it."""

    def __init__(
        self,
        default: T,
        help: str,
        *,
        above: float = -math.inf,
        below: float = math.inf,
        least: float = -math.inf,
        most: float = math.inf,
        whole: bool = False,
    ) -> None:
        super().__init__(default, help)
        self.above, self.below, self.least, self.most, self.whole = above, below, least, most, whole
        rules = {"above": above, "at least": least, "below": below, "at most": most}
        ranges = " and ".join(f"{word} {bound:g}" for word, bound in rules.items() if math.isfinite(bound))
        self.info_text = f"a {'whole' if whole else 'finite'} number {ranges}".strip()

    def convert(self, value: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            raise TypeError
        number = float(value)
        if not (self.above < number < self.below and self.least <= number <= self.most):
            raise ValueError
        _check_magnitude(abs(number), abs(number) if self.above == 0 else 1)
        if self.whole and not number.is_integer():
            raise ValueError
        return int(number) if self.whole else number


class Triple(_Converted[Vector]):
    info_text = "three finite numbers"

    def convert(self, value: Any) -> Vector:
        array = np.asarray(value)
        if array.shape != (3,) or array.dtype.kind not in "iuf" or not np.isfinite(array).all():
            raise ValueError
        _check_magnitude(np.abs(array).max())
        x, y, z = array.astype(float).tolist()
        return x, y, z


class Scale(Triple):
    info_text = "one or three finite numbers other than 0"

    def convert(self, value: Any) -> Vector:
        factors = super().convert([value] * 3 if isinstance(value, numbers.Real) else value)
        if 0 in factors:
            raise ValueError
        _check_magnitude(1, min(map(abs, factors)))
        return factors


ColorValue = str | float | Vector


def rgb(color: ColorValue) -> Vector:
    """Red, green and blue, from 0 to 1."""
    if isinstance(color, str):
        from PIL.ImageColor import getrgb

        red, green, blue = getrgb(color)[:3]
        return red / 255, green / 255, blue / 255
    return color if isinstance(color, tuple) else (color, color, color)


def css(color: ColorValue) -> str:
    return "#" + bytes(round(255 * channel) for channel in rgb(color)).hex()


class Color[T](_Converted[T]):
    info_text = "a CSS colour such as 'tomato' or '#ff6347', a grey from 0 to 1, or (red, green, blue) from 0 to 1"

    def __init__(self, default: T, help: str) -> None:
        super().__init__(default, help)

    def convert(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.ndim == 2:
            raise Found("not a table. A mesh takes those as vertex_colors or face_colors")
        if not isinstance(value, str):
            value = float(value) if isinstance(value, numbers.Real) else Triple().convert(value)
        if not all(0 <= channel <= 1 for channel in rgb(value)):
            raise ValueError
        return value


class _Array(_Converted[Any]):
    def set(self, obj: HasTraits, value: Any) -> None:
        """traitlets would compare the old array with the new one, element by element, only to give up."""
        name = str(self.name)
        old, new = obj._trait_values.get(name), self._validate(obj, value)
        obj._trait_values[name] = new
        if new is not old:
            obj._notify_trait(name, old, new)


def _frozen(array: Array, dtype: type[np.generic]) -> Array:
    """A read-only copy, so that neither side's later edits can go unseen. One of ours is passed through."""
    if array.dtype != dtype or array.flags.writeable or array.base is not None or not array.flags.c_contiguous:
        array = np.array(array, dtype=dtype, order="C")
        array.flags.writeable = False
    return array


def _numbers(value: Any) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in "buif":
        raise TypeError
    return array


class Rows(_Array):
    """A table of finite numbers with one row for each vertex or face."""

    def __init__(self, columns: int, dtype: type[np.generic], help: str, *, row: str = "row") -> None:
        super().__init__(None, help)
        self.columns, self.dtype, self.row = columns, dtype, row
        self.info_text = (
            f"an array of shape (n, {columns}) of {'indices from 0 up' if dtype is np.int32 else 'finite numbers'}"
        )

    def convert(self, value: Any) -> Array:
        array = _numbers(value)
        if array.ndim != 2 or array.shape[1] != self.columns or not len(array):
            raise Found(f"with at least one row, but its shape is {array.shape}")
        if len(array) > (most := limits.TRIANGLES * (1 if self.dtype is np.int32 else 3)):
            raise Found(f"with at most {most:,} rows, but it has {len(array):,}")
        good = np.isfinite(array) if array.dtype.kind == "f" else None
        if self.dtype is np.int32 and (good is not None or array.min() < 0 or array.max() >= 2**31):
            good = (array == np.floor(array)) & (array >= 0) & (array < 2**31)
        if good is not None and not good.all():
            index = int(np.argmin(good.all(1)))
            raise Found(f"but {self.row} {index} is {tuple(array[index].tolist())}")
        _check_magnitude(max(-float(array.min()), float(array.max())))
        return _frozen(array, self.dtype)


class Values(_Array):
    info_text = "an array of shape (n,), with NaN where there is no value"

    def convert(self, value: Any) -> Array:
        array = _numbers(value)
        if array.ndim != 1:
            raise Found(f"but its shape is {array.shape}")
        if hasattr(value, "filled"):  # A masked array. Importing numpy.ma to ask would be slow.
            array = value.astype(float).filled(np.nan)
        return _frozen(array, np.float64)


def _rgba_bytes(array: Array) -> Array:
    if array.dtype != np.uint8:
        full = 255 if array.dtype.kind in "iu" and array.max() > 1 else 1
        if not 0 <= array.min() <= array.max() <= full:
            raise Found(f"but its values run from {array.min():g} to {array.max():g}")
        array = np.round(array * (255 / full)).astype(np.uint8)
    if array.shape[-1] == 3:
        array = np.concatenate([array, np.full((*array.shape[:-1], 1), 255, np.uint8)], -1)
    return _frozen(array, np.uint8)


class Colors(_Array):
    info_text = "an array of shape (n, 3) or (n, 4), of floats from 0 to 1 or whole numbers from 0 to 255"

    def convert(self, value: Any) -> Array:
        array = _numbers(value)
        if array.ndim != 2 or array.shape[1] not in (3, 4):
            raise Found(f"but its shape is {array.shape}")
        return _rgba_bytes(array)


class Image(_Array):
    info_text = (
        "an image file, a PIL image, or an array of shape (h, w), (h, w, 3) or (h, w, 4) "
        "of floats from 0 to 1 or whole numbers from 0 to 255"
    )

    def convert(self, value: Any) -> Array:
        if isinstance(value, str | PathLike):
            from PIL import Image as pillow

            try:
                with pillow.open(value) as image:
                    return self.convert(image)
            except (OSError, pillow.DecompressionBombError) as error:
                raise Found(f"but {value} cannot be read: {error}") from None
        if hasattr(value, "getbands"):
            self._check_size(value.size)
            file = bare_file(value)
            pixels = np.asarray(value) / 65535 if value.mode.startswith("I;16") else np.asarray(value.convert("RGBA"))
            return remember(self.convert(pixels), file)
        array = _numbers(value)
        self._check_size(array.shape[:2])
        if array.ndim == 2:
            array = np.repeat(array[..., None], 3, -1)
        if array.ndim != 3 or array.shape[2] not in (3, 4) or not array.size:
            raise Found(f"but its shape is {np.shape(value)}")
        return _rgba_bytes(array)

    @staticmethod
    def _check_size(size: tuple[int, ...]) -> None:
        if max(size) > limits.TEXTURE_SIZE:
            raise Found(f"at most {limits.TEXTURE_SIZE} pixels a side, but its size is {size}")


class Changes(_Converted[Mapping[str, Any]]):
    info_text = "a dictionary of settings"

    def convert(self, value: Any) -> Mapping[str, Any]:
        return MappingProxyType(dict(value))


class Several[T](tuple[T, ...]):
    """A tuple, so that it cannot change unseen, to which a list can be added."""

    def __add__(self, more: Iterable[T]) -> Several[T]:  # type: ignore[override]
        return Several((*self, *more))


class Members[T](_Converted[Several[T]]):
    def __init__(self, kind: type[T], help: str, most: float = math.inf) -> None:
        super().__init__(Several(), help)
        self.kind, self.most = kind, most
        count = f"at most {most} " if math.isfinite(most) else ""
        self.info_text = f"a list of {count}{kind.__name__} objects, each of them once"

    def convert(self, value: Any) -> Several[T]:
        members: Several[T] = Several([value] if isinstance(value, self.kind) else value)
        if not all(isinstance(member, self.kind) for member in members) or len(set(members)) < len(members):
            raise TypeError
        if len(members) > self.most:
            raise Found(f"but it has {len(members)}")
        return members
