"""Pixels to image files."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ..matrices import Array


def to_image(pixels: Array, transparent: bool) -> Image.Image:
    image = Image.fromarray(pixels)
    return image if transparent else Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def png(pixels: Array, transparent: bool = True) -> bytes:
    to_image(pixels, transparent).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def save_animation(path: Path, frames: Sequence[Image.Image], frames_per_second: float) -> None:
    times = np.arange(len(frames) + 1) * 1000 / frames_per_second
    if path.suffix.lower() == ".gif":
        times = times.round(-1)  # A GIF counts in hundredths of a second, so its frames differ to keep the pace.
        # One palette for all the frames, so that what stands still does not shimmer.
        width, height = frames[0].size
        strip = Image.fromarray(np.vstack([np.asarray(frame) for frame in frames])).quantize(
            256, dither=Image.Dither.NONE
        )
        frames = [strip.crop((0, top, width, top + height)) for top in range(0, strip.height, height)]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=np.diff(times).tolist(), loop=0)
