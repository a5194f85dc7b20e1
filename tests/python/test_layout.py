import ast
from inspect import getmembers_static, signature
from pathlib import Path

import shadow_widget as sw

PACKAGE = Path(__file__).parents[2] / "shadow_widget"
#: As docs/how-it-works.md lists them. Single modules at the top of the package are below all of these.
FOLDERS = [
    "course",
    "lessons",
    "widget",
    "analysis",
    "export",
    "loading",
    "link",
    "frame",
    "scene",
    "fitting",
    "geometry",
]


def test_imports_point_one_way():
    for rank, folder in enumerate(FOLDERS):
        for path in (PACKAGE / folder).rglob("*.py"):
            depth = len(path.relative_to(PACKAGE).parts)
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.ImportFrom) and node.level == depth:
                    names = [node.module.partition(".")[0]] if node.module else [alias.name for alias in node.names]
                    assert not set(names) & set(FOLDERS[:rank]), f"{path} imports {names}"


def test_signatures_are_short_enough_for_a_notebook_s_tooltip():
    public = [getattr(sw, name) for name in sw.__all__ if not name.endswith(("Error", "Compute"))]
    methods = [f for kind in (sw.ShadowWidget, sw.Mesh) for name, f in getmembers_static(kind) if name[0] != "_"]
    ours = [f for f in [*public, *methods] if callable(f) and getattr(f, "__module__", "").startswith("shadow_widget")]
    assert len(ours) > 30
    for function in ours:
        assert len(str(signature(function))) < 200, function
