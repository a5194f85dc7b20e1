"""How loading complains."""

import inspect
import warnings
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


class LoadError(ValueError):
    """A source holds no usable triangles. The message names it and the cause."""


class MissingFile(LoadError, FileNotFoundError):
    """Also what Python raises for any other missing file."""


def tell(message: str) -> None:
    """Warn of something that was left out, pointing at the user's own line."""
    level, frame = 1, inspect.currentframe()
    while frame and Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)
