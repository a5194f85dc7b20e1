"""From a path to meshes, or to an error that names the file and the cause."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from traitlets import TraitError

from .. import limits
from ..progress import progress
from ..scene.mesh import Mesh
from .assets import Assets
from .errors import LoadError, MissingFile, tell
from .formats import READERS, stated_triangles
from .formats.gltf import read_gltf
from .from_trimesh import convert


def read(source: str | PathLike[str]) -> list[Mesh]:
    path = Path(source).expanduser()
    if not path.exists():
        raise MissingFile(f"Cannot load {source}: there is no such file (looked for {path.absolute()})")
    assets = Assets(path)
    try:
        _check(path)
        reader = READERS[path.suffix.lower()]
        with progress(f"Loading {path.name}"), _without_collection():
            meshes = convert(reader(path.read_bytes(), assets), path.stem, linear_colors=reader is read_gltf)
    except Exception as error:  # trimesh raises whatever a broken file happens to cause.
        cause = str(error)
        if isinstance(error, OSError) and assets.problems:
            cause = "; ".join(f"{name} {problem}" for name, problem in assets.problems.items())
        elif not isinstance(error, LoadError | TraitError | OSError):
            cause = f"it is damaged, truncated or not a valid {path.suffix} file ({type(error).__name__}: {error})"
        raise LoadError(f"Cannot load {source}: {cause}") from None
    for name, problem in assets.problems.items():
        tell(f"{path.name} is drawn without {name}, which {problem}.")
    return meshes


@contextmanager
def _without_collection() -> Iterator[None]:
    """trimesh makes a list for each line. Searching millions of those for cycles takes longer than reading them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _check(path: Path) -> None:
    """Refuse whatever can be refused without reading the file through."""
    size, suffix = path.stat().st_size, path.suffix.lower()
    if path.is_dir():
        raise LoadError("it is a folder")
    if suffix not in READERS:
        raise LoadError(f"{suffix or 'a file with no extension'} is unsupported. Use {', '.join(READERS)}")
    if not size:
        raise LoadError("the file is empty")
    if size > limits.FILE_BYTES:
        raise LoadError(f"it has {size:,} bytes, and the limit is {limits.FILE_BYTES:,}")
    with path.open("rb") as file:
        triangles = stated_triangles(file.read(4096), suffix, size)
    if triangles > limits.TRIANGLES:
        raise LoadError(f"it has {triangles:,} triangles, and the limit is {limits.TRIANGLES:,}")
