"""Live GLSL: reading and replacing a widget's shaders, and giving them uniforms."""

import re
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any, NamedTuple

import numpy as np
from traitlets import HasTraits, TraitType

from ..frame.parts import Entry, columns
from ..frame.sources import originals
from ..scene.settings import suggestion
from ..scene.traits import refusal, rgb


class Source(str):
    """A shader's text. A notebook shows it highlighted."""

    def _repr_markdown_(self) -> str:
        # A fence is highlighted in the notebook's own theme, and on GitHub too. C is the nearest that all of them know.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self))])
        return f"{fence}c\n{self.strip(chr(10))}\n{fence}"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class ShaderError(NamedTuple):
    """Why the browser turned a shader down."""

    shader: str
    #: Counted from 1 in the text that you gave. None for an error that has no line, such as a failed link.
    line: int | None
    text: str
    message: str

    def __str__(self) -> str:
        if self.line is None:
            return f"{self.shader}: {self.message}"
        return f"{self.shader}, line {self.line}: {self.message}\n    {self.text.strip()}"


class Shaders(MutableMapping[str, str]):
    """A widget's GLSL by name. Assign to replace a shader or a step, and delete it to get the original back."""

    def __init__(self, in_use: Callable[[], Mapping[str, str]], changed: Callable[[], None]) -> None:
        self._in_use, self._changed = in_use, changed
        self._edits: dict[str, str] = {}

    @property
    def edited(self) -> list[str]:
        """The names that have been replaced."""
        return list(self._edits)

    def reset(self, *names: str) -> None:
        """Bring back the originals of these names, or of all."""
        gone = {self._known(name) for name in names} or set(self._edits)
        self._edits = {name: text for name, text in self._edits.items() if name not in gone}
        self._changed()

    def __getitem__(self, name: str) -> Source:
        name = self._known(name)
        return Source(self._edits.get(name, originals()[name]))

    def __setitem__(self, name: str, text: str) -> None:
        name = self._known(name)
        if not isinstance(text, str):
            raise TypeError(f"shaders[{name!r}] must be GLSL text, not {type(text).__name__}")
        self._edits = {key: t for key, t in {**self._edits, name: str(text)}.items() if t != originals()[key]}
        self._changed()

    def __delitem__(self, name: str) -> None:
        self.reset(name)

    def clear(self) -> None:
        self.reset()

    def __iter__(self) -> Iterator[str]:
        return iter({**self._in_use(), **self._edits})

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _known(self, name: str) -> str:
        bare = str(name).removesuffix(".glsl")
        if bare not in originals():  # Those that other settings would bring into use are known too.
            raise KeyError(f"This widget has no shader {name!r}. {suggestion(bare, list(self))}")
        return bare

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        return f"Shaders({', '.join(self)})"

    def _repr_html_(self) -> str:
        import html

        def row(name: str) -> str:
            summary = self[name].strip().partition("\n")[0]
            note = "edited" if name in self._edits else summary[2:] if summary.startswith("//") else ""
            return f'<tr><td><code>{name}</code></td><td style="text-align:left">{html.escape(note)}</td></tr>'

        return f"<table>{''.join(map(row, self))}</table>"


class _Uniform(TraitType[Any, Any]):
    def validate(self, obj: HasTraits, value: Any) -> Any:
        try:
            array = np.asarray(rgb(value) if isinstance(value, str) else value, dtype=float)
            if array.ndim <= 2 and array.size and np.isfinite(array).all():
                numbers = array.tolist()
                return value if array.ndim == 0 or isinstance(value, str) else _tuples(numbers)
        except TypeError, ValueError:
            pass
        raise refusal(obj, self.name, f"must be a finite number, vector or matrix, or a colour's name, not {value!r}")


def _tuples(numbers: Any) -> Any:
    return tuple(map(_tuples, numbers)) if isinstance(numbers, list) else numbers


class Uniforms(HasTraits):
    """Your own uniforms. ``uniforms["u_name"] = value`` makes one, which is then a trait that sliders can drive."""

    _revision: object = None

    def notify_change(self, change: Any) -> None:
        self._revision = object()
        super().notify_change(change)

    def __setitem__(self, name: str, value: Any) -> None:
        if not self.has_trait(name):
            if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name) or hasattr(self, name):
                raise ValueError(f"{name!r} cannot name a uniform: use letters, digits and _, as in 'u_gain'")
            trait = _Uniform(help="A uniform of your own.")
            trait.name = name
            trait.validate(self, value)
            self.add_traits(**{name: trait})
        setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            self[name] = value

    def __getitem__(self, name: str) -> Any:
        return self.trait_values()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.trait_names())

    def __repr__(self) -> str:
        return f"Uniforms({self.trait_values()})"

    def _describe(self) -> Entry:
        def numbers(value: Any) -> Any:
            array = np.asarray(rgb(value) if isinstance(value, str) else value, dtype=float)
            return columns(array) if array.ndim == 2 and len(array) == len(array[0]) else array.ravel().tolist()

        return {name: numbers(value) for name, value in self._trait_values.items()}
