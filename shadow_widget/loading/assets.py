"""The files that a mesh file refers to."""

import io
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from PIL import Image, UnidentifiedImageError
from trimesh.resolvers import FilePathResolver

_UNUSABLE = (OSError, ValueError, Image.DecompressionBombError)
_CAUSES: dict[type, str] = {
    FileNotFoundError: "is missing",
    ValueError: "is outside the mesh's folder",
    UnidentifiedImageError: "is not an image that Pillow reads",
}


class Assets(FilePathResolver):
    """Finds them as Windows would, at or below the mesh's folder, and remembers what has to be left out."""

    def __init__(self, source: Path) -> None:
        super().__init__(str(source))
        #: What the mesh is drawn without, and words that can follow "which".
        self.problems: dict[str, str] = {}

    def get(self, name: str, beside: str = "", image: bool = False) -> bytes:
        """A file's bytes. ``beside`` is the file that names it, if that is not the mesh's own."""
        try:
            data: bytes = super().get(self._spelling(name, Path(self._spelling(beside)).parent.parts))
            if image or Path(name).suffix.lower() in Image.registered_extensions():
                Image.open(io.BytesIO(data)).load()
        except _UNUSABLE as error:
            self.problems[name] = _CAUSES.get(type(error), f"cannot be used ({error})")
            raise
        return data

    def optional(self, name: str, beside: str = "", image: bool = False) -> bytes:
        """Empty if the file is missing or broken."""
        with suppress(*_UNUSABLE):
            return self.get(name, beside, image)
        return b""

    def leave_out_lines(self) -> None:
        self.problems["its points and lines"] = "are not triangles"

    def _spelling(self, name: str, folder: tuple[str, ...] = ()) -> str:
        for spelling in (name, unquote(name)):
            parts = PureWindowsPath(spelling.strip().strip('"')).parts
            for skipped in range(len(parts)):  # Exporters often keep folders from the author's machine.
                if path := self._find(folder + parts[skipped:]) or self._find(parts[skipped:]):
                    return str(path.relative_to(self.parent))
        return name

    def _find(self, parts: tuple[str, ...]) -> Path | None:
        path: Path | None = Path(self.parent)
        for part in parts:
            entries = sorted(path.iterdir(), key=lambda entry: entry.name != part) if path and path.is_dir() else []
            path = next((entry for entry in entries if entry.name.casefold() == part.casefold()), None)
        return path
