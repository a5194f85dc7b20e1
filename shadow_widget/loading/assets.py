"""The files that a mesh file refers to."""

import io
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from PIL import Image
from trimesh.resolvers import FilePathResolver

from .errors import LoadError

#: What ``str.splitlines`` and ``str.split`` take for line ends and for spaces.
_WHITESPACE = {
    **dict.fromkeys(["\r\n", *"\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"], "\n"),
    **dict.fromkeys([*"\t\x1f\xa0\u1680\u202f\u205f\u3000", *map(chr, range(0x2000, 0x200B))], " "),
}


def plain(data: bytes) -> str:
    """Text with one kind of line end and one kind of space. Only names and comments can hold other than ASCII."""
    if b"\0" in data[:200]:
        raise LoadError("it is not plain text. If it was saved as UTF-16, save it as UTF-8")
    text = data.decode("utf-8-sig", "replace")
    # Passes over the whole text are several times faster than one pass line by line.
    for odd, usual in _WHITESPACE.items():
        if odd[0] in text:
            text = text.replace(odd, usual)
    return text


def tidy(data: bytes) -> str:
    """Plain text with single spaces, and none at the ends of lines."""
    text = plain(data)
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


class Assets(FilePathResolver):
    """Finds them as Windows would, at or below the mesh's folder, and remembers those that trimesh would drop."""

    def __init__(self, source: Path) -> None:
        super().__init__(str(source))
        self.problems: dict[str, str] = {}

    def get(self, name: str) -> bytes:
        try:
            data: bytes = super().get(self._spelling(name))
            if name.lower().endswith(".mtl"):
                return tidy(data).encode()
            if Path(name).suffix.lower() in Image.registered_extensions():
                Image.open(io.BytesIO(data)).load()
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            self.problems[name] = "is missing" if isinstance(error, FileNotFoundError) else f"cannot be used ({error})"
            raise
        return data

    def _spelling(self, name: str) -> str:
        for spelling in (name, unquote(name)):
            parts = PureWindowsPath(spelling.strip().strip('"')).parts
            for wanted in (parts, parts[-1:]):  # Exporters often keep a folder from the author's machine.
                path: Path | None = Path(self.parent)
                for part in wanted:
                    entries = sorted(path.iterdir(), key=lambda e: e.name != part) if path and path.is_dir() else []
                    path = next((entry for entry in entries if entry.name.casefold() == part.casefold()), None)
                if path:
                    return str(path.relative_to(self.parent))
        return name
