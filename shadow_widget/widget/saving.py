"""A display that can leave the notebook: as a file, or as a picture in the saved notebook."""

from __future__ import annotations

import base64
import os
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .. import limits
from ..fitting.stage import Stage
from ..frame.parts import Part
from ..link.connection import Message
from ..progress import progress
from ..scene.mesh import Mesh
from .display import straight_alpha
from .paths import SettingPath
from .probing import Probing

#: Set this environment variable to "compute" where notebooks are run with no browser.
PICTURES = "SHADOW_WIDGET_PICTURES"
#: A PNG's signature and first chunk.
_PNG_HEAD = 33
#: Browsers slow shorter frames right down.
_FASTEST_GIF = 50


class Saving(Probing):
    def __init__(self, **settings: Any) -> None:
        self._display_id = uuid.uuid4().hex
        self._displayed = False
        super().__init__(**settings)

    def save_html(self, path: str | os.PathLike[str], title: str | None = None) -> None:
        """Write one file that works offline, with the orbit, the views and refinement."""
        from ..export.page import page

        target = _target(path)
        self._study()
        frame = {**self._describe(with_hidden=False), "version": 0}
        target.write_text(page(frame, target.stem if title is None else title), "utf-8")

    async def save_png(
        self,
        path: str | os.PathLike[str],
        width: int | None = None,
        height: int | None = None,
        *,
        transparent: bool = False,
    ) -> None:
        """Write the settled picture at any size. With one side given, the other keeps the shape. Use ``await``."""
        from ..export.images import png

        target, size = _target(path), self._size(width, height)
        with progress(f"Drawing {target.name}"), self._shaped(size), SettingPath(self, "background").borrowed():
            if transparent:
                self.background = None
            pixels = await self._read(None, 4, timeout=3600, size=size)
        target.write_bytes(png(straight_alpha(pixels), transparent))

    async def save_animation(
        self,
        path: str | os.PathLike[str],
        setting: str,
        values: Iterable[Any],
        *,
        frames_per_second: float = 20,
        width: int | None = None,
        height: int | None = None,
    ) -> None:
        """Write a GIF or an animated PNG with one frame for each value of a setting, such as ``"light.position"``.

        The setting is put back afterwards. Use ``await``.
        """
        from ..export.images import save_animation, to_image

        target, size, chosen, steps = _target(path), self._size(width, height), SettingPath(self, setting), list(values)
        if target.suffix.lower() not in (".gif", ".png", ".apng"):
            raise ValueError(f"path must end in .gif, .png or .apng, not {target.name!r}")
        if not steps or not frames_per_second > 0:
            raise ValueError("values must not be empty, and frames_per_second must be above 0")
        if target.suffix.lower() == ".gif" and frames_per_second > _FASTEST_GIF:
            raise ValueError(f"A GIF plays at most {_FASTEST_GIF} frames_per_second. An animated .png can be faster")
        frames = []
        with progress(f"Drawing {target.name}", len(steps)) as step, chosen.borrowed():
            for value in steps:
                chosen.set(value)
                with self._shaped(size):
                    frames.append(to_image(straight_alpha(await self._read(None, 4, size=size)), transparent=False))
                step()
        save_animation(target, frames, frames_per_second)

    def _size(self, width: int | None, height: int | None) -> list[int]:
        if width is None:
            width = self.width if height is None else round(height * self.width / self.height)
        size = [width, round(width * self.height / self.width) if height is None else height]
        if not all(1 <= side <= limits.PICTURE_SIZE and side == int(side) for side in size):
            raise ValueError(f"width and height must be whole numbers from 1 to {limits.PICTURE_SIZE}, not {size}")
        return [int(side) for side in size]

    @contextmanager
    def _shaped(self, size: list[int]) -> Iterator[None]:
        """Cascades and two views are laid out for the widget's shape, so for them it takes the file's for a while."""
        before = self.width, self.height
        try:
            if self.view in ("light", "error") or any(light._beam.cascades > 1 for light in self.lights):
                self.width, self.height = (max(round(side * max(before) / max(size)), 1) for side in size)
            yield
        finally:
            self.width, self.height = before

    # Updating an output would rebuild its live view. So the PNG goes into a second output, which the live view hides.

    def _ipython_display_(self) -> None:
        self._display(self)

    def _display(self, widget: Any) -> None:
        """Display this widget, or a box that holds it."""
        from IPython.display import display

        bundle = widget._repr_mimebundle_() if widget.comm else {"text/plain": f"{self!r} (closed)"}
        data, metadata = bundle if isinstance(bundle, tuple) else (bundle, {})
        computed = os.environ.get(PICTURES, "").lower() == "compute"
        display(data | (self._computed_picture() if computed else {}), metadata=metadata, raw=True)
        if not computed:
            display({"text/plain": ""}, raw=True, display_id=self._display_id)
            self._displayed = True
            self._changed()

    def _computed_picture(self) -> dict[str, str]:
        from ..export.images import png

        with suppress(NotImplementedError):  # No picture is better than a wrong one.
            return {"image/png": base64.b64encode(png(self.compute("color"))).decode()}
        return {}

    @property
    def _mark(self) -> bytes:
        """A text chunk by which the page knows this widget's PNG."""
        body = b"tEXtshadow_widget\0" + self._display_id.encode()
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)

    def _overlays(self, meshes: tuple[Mesh, ...], stage: Stage) -> Part:
        part = super()._overlays(meshes, stage)
        if self._displayed:
            part["picture"]["mark"] = base64.b64encode(self._mark[:48]).decode()
        return part

    def _handle(self, message: Message, buffers: list[Any]) -> None:
        if message["type"] != "picture":
            return super()._handle(message, buffers)
        from IPython.display import update_display

        picture = bytes(buffers[0])
        marked = base64.b64encode(picture[:_PNG_HEAD] + self._mark + picture[_PNG_HEAD:]).decode()
        update_display({"image/png": marked, "text/plain": repr(self)}, raw=True, display_id=self._display_id)
        return None


def _target(path: str | os.PathLike[str]) -> Path:
    """Checked before the slow part."""
    target = Path(path).expanduser()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {target.parent}")
    return target
