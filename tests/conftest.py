import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings
from ipywidgets.widgets.widget import _instances
from playwright.sync_api import sync_playwright

from shadow_widget import ShadowWidget
from tests.support import chromium
from tests.support.bridge import Bridge

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def closed_widgets():
    """ipywidgets holds every open widget, and ours would add up to over a gigabyte."""
    yield
    for widget in list(_instances.values()):
        if isinstance(widget, ShadowWidget):
            widget.close()


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    with closing(chromium.launch(playwright, shell=True)) as launched:
        yield launched


@pytest.fixture(scope="session")
def tab(browser):
    """Each test loads a document of its own into it. A new window would cost more than most tests do."""
    return chromium.new_page(browser)


@pytest.fixture
def bridge(tab):
    """Widgets made during the test are drawn by Chromium. Any GL or page error fails the test."""
    with closing(Bridge(tab)) as opened:
        yield opened
        opened.page.wait_for_timeout(10)
        assert opened.page.problems == []


@pytest.fixture(scope="session")
def data():
    """Other people's pictures and meshes, which are not part of the project."""
    if not (folder := os.environ.get("SHADOW_WIDGET_TEST_DATA")):
        pytest.skip("SHADOW_WIDGET_TEST_DATA is not set")
    return Path(folder)
