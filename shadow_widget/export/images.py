"""Pixels to image files."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from ..matrices import Array


def to_image(pixels: Array, transparent: bool) -> Image.Image:
    image = Image.fromarray(pixels)
    return image if transparent else Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def png(pixels: Array, transparent: bool = True) -> bytes:
    to_image(pixels, transparent).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def save_animation(path: Path, frames: Sequence[Image.Image], frames_per_second: float) -> None:
    if path.suffix.lower() == ".gif":
        # One palette for all the frames, without dithering, so that what stands still does not shimmer.
        some = frames[:: -(-len(frames) // 8)]
        sheet = Image.new("RGB", (max(frame.width for frame in some), sum(frame.height for frame in some)), "white")
        for index, frame in enumerate(some):
            sheet.paste(frame, (0, index * sheet.height // len(some)))
        palette = sheet.quantize(256)
        frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 / frames_per_second, loop=0)
