"""The same numbers in Python, by ray casting: what the GPU should draw, and what is true.

Points are in the GPU's coordinates until they are handed to the user.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = [
    "diagnosis",
    "errors",
    "exposure",
    "probe",
    "shading",
    "shadow_test",
    "snapshot",
    "sweep",
    "truth",
    "verification",
]

if TYPE_CHECKING:
    from . import diagnosis, errors, exposure, probe, shading, shadow_test, snapshot, sweep, truth, verification


def __getattr__(name: str) -> ModuleType:
    """Each module is imported on first use, since showing a picture needs none of them."""
    if name not in __all__:
        raise AttributeError(name)
    return import_module(f".{name}", __name__)


class CannotCompute(NotImplementedError):
    """Python cannot follow what the GPU does here, and will not guess."""
