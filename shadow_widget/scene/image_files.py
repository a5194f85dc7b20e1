"""The JPEG or PNG that an image's pixels came from. It is many times smaller, so it travels in their place."""

import io
import re
import zlib
from typing import Any

import numpy as np

from ..matrices import Array
from ..memo import Remembered

#: Fewer pixels than this cross the wire sooner than a browser starts to decode them.
_FEWEST_PIXELS = 512**2
#: Those that browsers read as Pillow does.
_MODES = ("RGB", "RGBA", "P", "L", "LA")

_PNG_SIGNATURE = 8
_PNG_PIXELS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")

#: Any JPEG marker but those within a scan's data.
_MARKER = rb"\xff[^\0\xd0-\xd7\xff]"
_SCAN, _END, _JFIF, _ADOBE, _COMMENT = 0xDA, 0xD9, 0xE0, 0xEE, 0xFE
#: The three kinds of frame that browsers read, and their tables.
_JPEG_PIXELS = (0xC0, 0xC1, 0xC2, 0xC4, 0xDB, 0xDD)

_files: Remembered[Array | None] = Remembered()


def bare_file(image: Any) -> bytes | None:
    """A Pillow image's file, if it is whole and of a kind that browsers read, with nothing in it but the pixels.

    A browser would obey an orientation or a colour profile, and a photograph's place must not end up in a saved page.
    """
    from PIL import Image

    # Once Pillow has decoded an image, it may have been drawn on.
    if image.format not in ("JPEG", "PNG") or not image.tile or not image.fp or image.tell() or image.decoderconfig:
        return None
    if image.mode not in _MODES or image.width * image.height < _FEWEST_PIXELS:
        return None
    image.fp.seek(0)
    file = (_bare_jpeg if image.format == "JPEG" else _bare_png)(image.fp.read())
    if not file or Image.open(io.BytesIO(file)).info.get("transparency") != image.info.get("transparency"):
        return None
    beyond_palette = image.mode == "P" and 3 * image.getextrema()[1] >= len(image.getpalette())
    return None if beyond_palette else file


def _bare_jpeg(data: bytes) -> bytes | None:
    kept, end, marker = [data[:2]], 2, re.compile(_MARKER)
    while found := marker.search(data, end):
        start, kind = found.start(), found[0][1]
        if kind == _END:
            return b"".join([*kept, found[0]])
        end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if kind == _SCAN and (following := marker.search(data, end)):
            end = following.start()
        content = data[start + 4 : end]
        if kind == _SCAN or kind in _JPEG_PIXELS:
            kept.append(data[start:end])
        elif (kind, content[:5]) in ((_JFIF, b"JFIF\0"), (_ADOBE, b"Adobe")):
            # Their first bytes say how the colours are coded. A thumbnail may follow.
            kept.append(found[0] + (16).to_bytes(2) + content[:12].ljust(14, b"\0"))
        elif not _JFIF <= kind <= _COMMENT:
            return None
    return None


def _bare_png(data: bytes) -> bytes | None:
    kept, start = [data[:_PNG_SIGNATURE]], _PNG_SIGNATURE
    while kind := data[start + 4 : start + 8]:
        chunk = data[start : start + 12 + int.from_bytes(data[start : start + 4])]
        if kind in _PNG_PIXELS:
            if zlib.crc32(chunk[4:-4]).to_bytes(4) != chunk[-4:]:  # Pillow overlooks this, and browsers do not.
                return None
            kept.append(chunk)
        if kind == b"IEND":
            return b"".join(kept)
        start += len(chunk)
    return None


def remember(pixels: Array, file: bytes | None) -> Array:
    """``pixels`` must be read-only."""
    if file and 2 * len(file) < pixels.nbytes:
        _files.get(pixels, lambda: np.frombuffer(file, np.uint8))
    return pixels


def file_of(pixels: Array) -> Array | None:
    return _files.get(pixels, lambda: None)
