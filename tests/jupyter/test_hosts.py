"""Other hosts, other kernels, and the package as it is installed."""

import base64
import io
import os
import site
import subprocess
import sys
import venv
from contextlib import closing

import nbformat
import pytest
from PIL import Image

from tests.jupyter.test_lab import SPOT, changes, drag, figure
from tests.support import chromium
from tests.support.bridge import canvas_pixels, until
from tests.support.cells import NOTEBOOKS
from tests.support.jupyter import JUPYTER_FLAGS, ROOT, Notebook, Server

IMPORT = "import shadow_widget as sw\n"
MARIMO = """import marimo
app = marimo.App()

@app.cell
def _():
    import marimo as mo, shadow_widget as sw
    w = sw.lesson("spot", width=320, height=240)
    slider = mo.ui.slider(-5, 5, value=2.5, label="x")
    mo.vstack([w, slider])
    return w, slider

@app.cell
def _(w, slider):
    w.light.position = (slider.value, 4.8, 4.3)
    return
"""


class Page:
    """A host that runs the notebook by itself."""

    def __init__(self, browser, url):
        self.page = chromium.new_page(browser)
        self.page.goto(url)


def main_job(notebook, slider=".noUi-base"):
    """The shadow shows, a slider moves the light through the kernel, and a drag orbits."""
    notebook.page.locator(".sw-figure canvas[width]").wait_for(timeout=90_000)
    assert canvas_pixels(figure(notebook)).std() > 20
    changes(notebook, lambda: notebook.page.locator(slider).first.click(position={"x": 30, "y": 2}))
    changes(notebook, lambda: drag(notebook))


def test_notebook_7(tmp_path, browser):
    with closing(Server(tmp_path, ["notebook", *JUPYTER_FLAGS])) as server:
        name = server.write(IMPORT + SPOT + "w.controls('light.position.x')", "assert (await w.verify()).ok")
        with closing(Notebook(server, browser, name, "notebooks/{path}")) as notebook:
            notebook.run_all()
            main_job(notebook)


def test_voila(tmp_path, browser):
    with closing(Server(tmp_path, ["voila", "--no-browser", "--Voila.ip=127.0.0.1"])) as server:
        name = server.write(IMPORT + SPOT + "w.controls('light.position.x')")
        host = Page(browser, f"{server.url}/voila/render/{name}?token={server.token}")
        with closing(host.page.context):
            main_job(host)


def test_marimo(tmp_path, browser):
    (tmp_path / "app.py").write_text(MARIMO)
    command = ["marimo", "run", "app.py", "--headless", "--no-token", "--host=127.0.0.1"]
    with closing(Server(tmp_path, command, environment={"MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"})) as server:
        host = Page(browser, server.url)
        with closing(host.page.context):
            main_job(host, "[data-orientation=horizontal]:has([role=slider])")


def test_a_run_with_no_browser(tmp_path, monkeypatch):
    monkeypatch.setenv("SHADOW_WIDGET_PICTURES", "compute")
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}")
    path = tmp_path / "headless.ipynb"
    cells = [IMPORT + SPOT + "w.controls()", "await w.read()"]
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), path)
    subprocess.run([sys.executable, "-m", "nbconvert", "--execute", "--inplace", "--allow-errors", path], check=True)
    shown, read = (cell.outputs[0] for cell in nbformat.read(path, 4).cells)
    assert Image.open(io.BytesIO(base64.b64decode(shown.data["image/png"]))).convert("RGB").getextrema()[2][1] > 200
    assert "No browser answered" in read.evalue


def environment(folder, *requirements):
    """A new environment that holds these, ahead of this one's packages but without this checkout or Node."""
    venv.create(folder, symlinks=True)
    python = str(folder / "bin/python")
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", *requirements]
    subprocess.run(install, check=True, cwd=folder)
    (next(folder.glob("lib/*/site-packages")) / "shared.pth").write_text("\n".join(site.getsitepackages()))
    return python


def serve_kernel(tmp_path, python):
    spec = tmp_path / "kernels/kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(
        f'{{"argv": ["{python}", "-m", "ipykernel", "-f", "{{connection_file}}"], "display_name": "Python 3"}}'
    )
    return closing(Server(tmp_path, environment={"JUPYTER_PATH": str(tmp_path / "kernels")}))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_draws_and_holds_the_course(tmp_path, browser, source):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT], check=True, capture_output=True
        )
        requirement = next(tmp_path.glob("*.whl"))
    python = environment(tmp_path / "env", requirement)
    subprocess.run([tmp_path / "env/bin/shadow-widget-course", "--copy-only"], cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob("shadow_course/*.ipynb"))) == len(NOTEBOOKS)
    with serve_kernel(tmp_path, python) as server:
        name = server.write(IMPORT + "w = sw.ShadowWidget(refine=False)\nw", "assert (await w.verify()).ok")
        with closing(Notebook(server, browser, name)) as notebook:
            notebook.run_all()
            assert notebook.value("sw.__file__").startswith(str(tmp_path))
            assert canvas_pixels(figure(notebook)).std() > 20


def test_ipykernel_6(tmp_path, browser):
    with serve_kernel(tmp_path, environment(tmp_path / "env", "ipykernel<7", "nest_asyncio", ROOT)) as server:
        name = server.write(IMPORT + SPOT + "w.controls('light.position.x')")
        with closing(Notebook(server, browser, name)) as notebook:
            notebook.run_all()
            main_job(notebook)
            assert notebook.value("w.probe(150, 200).lit") in (True, False)
            until(notebook.page, lambda: "GPU" in figure(notebook).inner_text())
            with pytest.raises(Exception, match=r"ipykernel 6.*ipykernel>=7\.4.*compute"):
                notebook.execute("await w.read()")


def test_the_bundle_is_small():
    assert sum(path.stat().st_size for path in (ROOT / "shadow_widget/static").iterdir()) <= 50_000
