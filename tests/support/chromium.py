"""Finds and starts Chromium."""

import os
import shutil
from pathlib import Path

#: The API through which to use a graphics card, as ANGLE names it: vulkan, gl-egl, metal or d3d11.
CARD = os.environ.get("SHADOW_WIDGET_GPU")
#: By default a software GPU, so that every machine draws the same pixels.
SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
HARDWARE = [f"--use-angle={CARD}", "--enable-gpu", "--ignore-gpu-blocklist"]
FLAGS = [*(HARDWARE if CARD else SOFTWARE), "--disable-background-networking"]
NAMES = ("chromium", "chromium-browser", "google-chrome")
#: The same engine with no window to paint, which saves tests much time. Benchmarks time the one that users have.
SHELL = "chromium-headless-shell"
VIEWPORT = {"width": 1400, "height": 1000}
SPY = Path(__file__).with_name("spy.js")


def find(shell=False):
    """The setting, or what is on PATH. None leaves it to Playwright, which fails loudly if it has none either."""
    names = (SHELL, *NAMES) if shell else NAMES
    return os.environ.get("SHADOW_WIDGET_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright, *flags, shell=False):
    return playwright.chromium.launch(executable_path=find(shell), args=[*FLAGS, *flags])


def new_page(browser, **options):
    """A page with ``window.spy``, and ``page.problems``, which gathers uncaught errors and WebGL's complaints."""
    page = browser.new_context(**{"viewport": VIEWPORT, **options}).new_page()
    page.add_init_script(path=SPY)
    page.problems = []
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("console", lambda message: _is_gl_fault(message.text) and page.problems.append(message.text))
    return page


def _is_gl_fault(text):
    return "INVALID_" in text or ("[anywidget]" in text and "hot updated" not in text)
