import ast
from pathlib import Path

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
