"""The course's notebooks, and running their cells outside Jupyter."""

import ast
import inspect
from pathlib import Path

import nbformat

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def cells(path):
    return nbformat.read(path, 4).cells


async def run(source, names):
    """Run code that may ``await`` at its top level."""
    result = eval(compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    if inspect.isawaitable(result):
        await result
