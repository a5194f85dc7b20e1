"""The GLSL files, and which of them a set of programs needs."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from . import constants
from .parts import Entry

_INCLUDE = r'(?m)^\s*#include\s+"([^"]+)"'


@cache
def originals() -> dict[str, str]:
    """Steps go by their bare name, such as "compare". Whole shaders keep their ".vert" or ".frag"."""
    files = sorted((Path(__file__).parents[1] / "glsl").glob("*/*.*"))
    return {"constants": constants.glsl()} | {f.name.removesuffix(".glsl"): f.read_text("utf-8") for f in files}


def needed(programs: Iterable[Entry], edits: Mapping[str, str]) -> dict[str, str]:
    """The original text of everything that the programs include, with or without the edits."""
    found: dict[str, str] = {}
    waiting = [
        n for program in programs for n in (program["vertex"], program["fragment"], *program["aliases"].values())
    ]
    while waiting:
        name = waiting.pop()
        if name in originals() and name not in found:
            found[name] = originals()[name]
            waiting += re.findall(_INCLUDE, f"{found[name]}\n{edits.get(name, '')}")
    return dict(sorted(found.items()))
