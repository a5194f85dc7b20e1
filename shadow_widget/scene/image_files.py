"""The JPEG or PNG that an image's pixels came from. It is many times smaller, so it travels in their place."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..matrices import Array
from ..memo import Remembered

if TYPE_CHECKING:
    from collections.abc import Iterator

#: Fewer pixels than this cross the wire sooner than a browser starts to decode them.
_FEWEST_PIXELS = 512**2
#: Those that browsers read as Pillow does.
_MODES = ("RGB", "RGBA", "P", "L", "LA")
_PNG_SIGNATURE = 8
#: These say how a JPEG's colours are coded.
_JPEG_CODING = (b"JFIF", b"Adobe")

_files: Remembered[Array | None] = Remembered()


def bare_file(image: Any) -> bytes | None:
    """A Pillow image's file, if a browser can read it, with nothing in it but the pixels.

    A browser would obey an orientation or a colour profile, and a photograph's place must not end up in a saved page.
    """
    # Once Pillow has decoded an image, it may have been drawn on.
    if image.format not in ("JPEG", "PNG") or not image.tile or not image.fp or image.tell() or image.decoderconfig:
        return None
    if image.mode not in _MODES or image.width * image.height < _FEWEST_PIXELS:
        return None
    image.fp.seek(0)
    data: bytes = image.fp.read()
    return _bare_jpeg(data, image.applist) if image.format == "JPEG" else b"".join(_png_pixels(data))


def _bare_jpeg(data: bytes, segments: list[tuple[str, bytes]]) -> bytes:
    for _, content in segments:
        if not content.startswith(_JPEG_CODING):
            length = (len(content) + 2).to_bytes(2)
            data = data.replace(length + content, length + bytes(len(content)), 1)
    # Telephones put videos after the end.
    return data[: data.find(b"\xff\xd9", data.find(b"\xff\xda")) + 2]


def _png_pixels(data: bytes) -> Iterator[bytes]:
    yield data[: (start := _PNG_SIGNATURE)]
    while kind := data[start + 4 : start + 8]:
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if kind in (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"):
            yield data[start:end]
        start = end


def remember(pixels: Array, file: bytes | None) -> Array:
    """``pixels`` must be read-only."""
    if file and 2 * len(file) < pixels.nbytes:
        _files.get(pixels, lambda: np.frombuffer(file, np.uint8))
    return pixels


def file_of(pixels: Array) -> Array | None:
    return _files.get(pixels, lambda: None)
