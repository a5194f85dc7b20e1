"""An OBJ's material files, cut down to the lines that are drawn, in the forms that trimesh reads rightly."""

import re
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from trimesh.exchange.obj import parse_mtl
from trimesh.visual.material import SimpleMaterial

from ...matrices import Array
from ..assets import Assets
from ..errors import LoadError
from .text import tidy

# Each starts with a literal and never backtracks far, because they run over the whole file.
_COMMENT = re.compile(r"#(?<!\S#).*")
_NAMED = re.compile(r"\n(o|usemtl|mtllib|(?i:newmtl|map_kd)) (.*?)(?: # .*)?(?=\n)")
_NUMBERS = re.compile(r"[-+.\deE ]+")
_OPTION = re.compile(r"-(\w+)((?: (?:[-+.\deE]+|on|off|[rgbmlz]|(?<=colorspace )\w+)(?= ))+) ")
_OPTIONS_LAST = re.compile(r"(.+?\.\w+) (-[a-z].*)")


def statements(data: bytes) -> str:
    """An OBJ's or an MTL's lines, without comments. Names are quoted as in a URL, since they may hold "#" or "/"."""
    text = _NAMED.sub(lambda line: f"\n{line[1]} {quote(line[2], safe=' ')}", f"\n{tidy(data)}\n")
    if "#" in text:
        text = _COMMENT.sub("", text).replace(" \n", "\n")
    return text.replace(" \\\n", " ").replace("\\\n", " ") if "\\" in text else text


def materials(obj: str, assets: Assets) -> dict[str, SimpleMaterial]:
    """The materials in all the files that an OBJ names."""
    lines = []
    images: Any = {}  # trimesh looks files up as in a dictionary.
    for library in dict.fromkeys(_libraries(obj)):
        try:
            text = statements(assets.optional(library))
        except LoadError:
            assets.problems[library] = "is not UTF-8 text"
            continue
        for key, value in re.findall(r"\n(newmtl|kd|map_kd) (.+)", text, re.IGNORECASE):
            if key.lower() == "kd":
                if not _NUMBERS.fullmatch(value):
                    assets.problems[f"the colour {value!r}"] = "is not one or three numbers"
                value = " ".join((value.split() * 3)[:3])  # One number is a grey.
            elif key.lower() == "map_kd":
                name, options = _split_options(unquote(value))
                lines += [f"uv_{letter} {options[letter]}" for letter in options.keys() & {"s", "o"}]
                value = quote(f"{library}/{name}")
                if value not in images:
                    images[value] = assets.optional(name, library, image=True)
            lines.append(f"{key} {value}")
    return {name: SimpleMaterial(**given) for name, given in parse_mtl("\n".join(lines), images).items()}


def tiled(uv: Array, material: SimpleMaterial) -> Array:
    """Applies the scale and the offset that a material gives its texture."""
    options = material.kwargs
    scale, offset = ([*options.get(key, ()), usual, usual][:2] for key, usual in (("uv_s", 1), ("uv_o", 0)))
    return uv * np.array(scale, float) + np.array(offset, float)


def _libraries(obj: str) -> list[str]:
    named = re.findall("\nmtllib (.+)", obj)
    return [unquote(name) for line in named for name in re.split(r"(?<=\.mtl) ", line, flags=re.IGNORECASE)]


def _split_options(text: str) -> tuple[str, dict[str, str]]:
    """From "-s 2 2 1 wood.png" to the file's name and its options. Some programs write those last."""
    options = {}
    while option := _OPTION.match(text):
        options[option[1]], text = option[2], text[option.end() :]
    if (last := _OPTIONS_LAST.match(f"{text} ")) and not _OPTION.sub("", last[2]):
        return last[1], options | dict(_OPTION.findall(last[2]))
    return text, options
