"""HTML for reports. Styles are inline, so that they also hold in a saved notebook, and colours follow the theme."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

GOOD, BAD, ACCENT, FAINT = "#009e73", "#d55e00", "#3d9bd9", "#8889"
_TABLE = "border-collapse:collapse;margin:4px 0;font:inherit;color:inherit;table-layout:auto"
_CELL = "padding:2px 14px 2px 0;text-align:left;border:0;background:none;font-variant-numeric:tabular-nums"


def number(value: Any) -> str:
    if np.ndim(value):
        return ", ".join(map(number, np.ravel(value).tolist()))
    if isinstance(value, float):  # Map coordinates are large, and their last digits matter.
        return f"{round(value, 12) + 0:.6g}" if abs(value) < 1e5 else f"{value:.2f}"
    return "" if value is None else str(value)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Every cell is escaped."""

    def row(cells: Sequence[object], style: str) -> str:
        tags = "".join(f'<td style="{_CELL};{style}">{html.escape(number(cell))}</td>' for cell in cells)
        return f'<tr style="background:none">{tags}</tr>'

    body = row(heading, f"font-weight:600;border-bottom:1px solid {FAINT}") + "".join(row(cells, "") for cells in rows)
    return f'<table style="{_TABLE}">{body}</table>'


def text_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(map(number, row)) for row in (heading, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells)


def report(*parts: str) -> str:
    return f'<div style="font:12px/1.5 var(--jp-ui-font-family,sans-serif);max-width:640px">{"".join(parts)}</div>'
