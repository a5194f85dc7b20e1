from contextlib import ExitStack, closing

import pytest

from tests.support import chromium
from tests.support.jupyter import Notebook, Server


@pytest.fixture(scope="session")
def browser(playwright):
    """The page is painted as on a machine with no GPU, which is a fifth quicker. tests/browser covers the other way."""
    with closing(chromium.launch(playwright, "--disable-gpu-compositing", shell=True)) as launched:
        yield launched


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with closing(Server(tmp_path_factory.mktemp("lab"))) as started:
        yield started


@pytest.fixture(scope="session")
def reader(server, browser):
    """One page, in which a reader opens notebook after notebook. Loading JupyterLab costs more than most tests do."""
    with closing(Notebook(server, browser, server.write())) as opened:
        yield opened


@pytest.fixture
def lab(server, browser, reader):
    """Opens a notebook of the given cells in JupyterLab, and runs them all."""
    with ExitStack() as stack:

        def open_notebook(*cells, own_page=False):
            name = server.write("import numpy as np, ipywidgets, shadow_widget as sw\n" + cells[0], *cells[1:])
            notebook = stack.enter_context(closing(Notebook(server, browser, name))) if own_page else reader.open(name)
            notebook.run_all()
            return notebook

        yield open_notebook
