"""The course and the manual, run as a reader would run them."""

import re
import shutil

import pytest

from shadow_widget.course.command import copy_course
from tests.support.cells import NOTEBOOKS, cells
from tests.support.jupyter import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippets(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("path", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_run_all(server, reader, path):
    shutil.copy(path, server.folder)
    notebook = reader.open(path.name)
    ran = [cell for cell in notebook.run_all() if cell["cell_type"] == "code"]
    outputs = [output for cell in ran for output in cell["outputs"]]
    assert all(cell["execution_count"] for cell in ran)
    assert [output["text"] for output in outputs if output.get("name") == "stderr"] == []
    assert sum("Not attempted" in str(output) for output in outputs) >= 2
    assert notebook.page.locator(".sw-problem:not(:empty)").count() == 0
    # One lesson provokes this error on purpose.
    assert [text for text in notebook.page.problems if "missing fragment shader outputs" not in text] == []


@pytest.mark.parametrize("page", [page for page in PAGES if snippets(page)], ids=lambda page: page.name)
def test_snippets(server, reader, page):
    part = "import trimesh; trimesh.creation.annulus(4, 9, 5).export('part.stl')"
    notebook = reader.open(server.write(part, *snippets(page)))
    notebook.run_all()
    assert notebook.page.problems == []


def test_links_lead_somewhere_and_the_index_is_whole():
    texts = {path: "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown") for path in NOTEBOOKS}
    for path, text in {**texts, **{page: page.read_text("utf-8") for page in PAGES}}.items():
        for link in re.findall(r'(?:\]\(|src=")(?!http|#)([\w./-]+\.\w+)', text):
            assert (path.parent / link).exists(), f"{path.name} links to {link}"
    assert all(f"{path.stem}.png" in texts[NOTEBOOKS[0]] for path in NOTEBOOKS[1:])
    assert max(path.stat().st_size for path in NOTEBOOKS) < 20_000


def test_copying_the_course_keeps_a_learner_s_work(tmp_path):
    assert len(copy_course(tmp_path)) == 2 * len(NOTEBOOKS) - 1
    (tmp_path / NOTEBOOKS[1].name).write_text("my work")
    (tmp_path / NOTEBOOKS[2].name).unlink()
    assert copy_course(tmp_path) == [tmp_path / NOTEBOOKS[2].name]
    assert (tmp_path / NOTEBOOKS[1].name).read_text() == "my work"
