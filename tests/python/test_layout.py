import ast
from importlib import import_module
from inspect import get_annotations, getmembers_static, getmodule, isfunction, signature
from pathlib import Path
from pkgutil import walk_packages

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


def test_annotations_can_be_inspected():
    """Tooltips evaluate them, so a module with names for the type checker alone must keep them as text."""
    modules = [import_module(name) for _, name, _ in walk_packages([str(PACKAGE)], "shadow_widget.")]
    ours = [one for module in modules for one in vars(module).values() if getmodule(one) is module]
    ours += [member for one in ours if isinstance(one, type) for member in vars(one).values() if isfunction(member)]
    assert sum(len(get_annotations(one)) for one in ours if isfunction(one) or isinstance(one, type)) > 1000


def test_signatures_are_short_enough_for_a_notebook_s_tooltip():
    public = [getattr(sw, name) for name in sw.__all__ if not name.endswith(("Error", "Compute"))]
    methods = [f for kind in (sw.ShadowWidget, sw.Mesh) for name, f in getmembers_static(kind) if name[0] != "_"]
    ours = [f for f in [*public, *methods] if callable(f) and getattr(f, "__module__", "").startswith("shadow_widget")]
    assert len(ours) > 30
    for function in ours:
        assert len(str(signature(function))) < 200, function
