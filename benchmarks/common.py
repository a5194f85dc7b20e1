"""What the benchmarks share."""

import sys
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from shadow_widget.geometry.primitives import sphere
from tests.support import chromium
from tests.support.bridge import Bridge
from tests.support.scenes import sheet

STOPWATCH = f"() => {{ {Path(__file__).with_name('stopwatch.js').read_text()} }}"


@contextmanager
def browser():
    with sync_playwright() as playwright, closing(chromium.launch(playwright)) as launched:
        yield launched


@contextmanager
def bridged():
    with browser() as launched, closing(Bridge(chromium.new_page(launched))) as bridge:
        yield launched, bridge


def heading(title, *columns):
    """Results are printed as Markdown, ready for docs/measurements.md."""
    print(f"\n### {title}\n", file=sys.__stdout__)
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    def text(cell):
        return (f"{cell:.3g}" if cell < 100 else f"{cell:,.0f}") if isinstance(cell, float) else str(cell)

    print("|", " | ".join(map(text, cells)), "|", file=sys.__stdout__, flush=True)


def verdict(found, most):
    return found, most, "met" if found <= most else "**missed**"


def compared(pairs, most):
    """From pairs of their time and ours, taken together: the median of each, and of the ratio, and the verdict."""
    theirs, ours = np.transpose(pairs)
    return float(np.median(theirs)), float(np.median(ours)), *verdict(float(np.median(ours / theirs)), most)


def scanned(vertices, faces):
    """The same mesh, numbered as irregularly as a scan: shuffled within each thousand vertices and faces."""
    random = np.random.default_rng(0)
    places, order = (np.argsort(np.arange(len(rows)) // 1000 + random.random(len(rows))) for rows in (vertices, faces))
    return vertices[places], np.argsort(places)[faces[order]]


def hills(triangles):
    """An open sheet, 8 wide, of about this many triangles. Either side of it may be seen, so none can be culled."""
    side = round((triangles / 2) ** 0.5) + 1
    return sheet(4, side, lambda x, z: 0.7 + 0.5 * np.sin(2 * x) * np.cos(1.5 * z))


def bumpy_ball(triangles, seed=0):
    """A closed, lumpy ball of radius about 1 and about this many triangles, as plain arrays."""
    down = round((triangles / 4) ** 0.5)
    ball = sphere.__wrapped__(1.0, 2 * down, down)
    waves = np.random.default_rng(seed).normal(0, 4, (3, 6))
    return ball.vertices * (1 + 0.03 * np.sin(ball.vertices @ waves).sum(1, keepdims=True)), np.array(ball.faces)
