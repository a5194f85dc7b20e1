"""The probe's two drawings. They are SVG written by hand, because they must keep up with a slider."""

import numpy as np

from ..matrices import Array
from .shadow_test import Receivers, ShadowTest
from .tables import ACCENT, BAD, FAINT, GOOD

#: Texels shown on each side of the probed one.
_REACH = 4
_COUNT = 2 * _REACH + 1
_CELL, _SIDE_WIDTH, _MARGIN = 17, 400, 12
_HEIGHT = _COUNT * _CELL


def _figure(width: int, drawing: str, caption: str) -> str:
    frame = f'<rect width="{width}" height="{_HEIGHT}" fill="none" stroke="{FAINT}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {_HEIGHT}" style="display:block;width:100%">'
    return f'<div style="width:{width}px;max-width:100%">{svg}{drawing}{frame}</svg>{caption}</div>'


def _key(color: str, mark: str, label: str) -> str:
    return f'<span style="white-space:nowrap"><b style="color:{color}">{mark}</b> {label}</span> &nbsp;'


def patch_plot(test: ShadowTest, receiver: Receivers) -> str:
    """The map around the point, magnified. A cross marks each texel that would shadow the point."""
    corner = np.floor(receiver.texels[0]) - _REACH
    cells = np.column_stack(np.divmod(np.arange(_COUNT**2), _COUNT))
    centres = corner + cells + 0.5
    stored = test.stored(receiver.map, centres)
    blocks = (stored < 1) & (stored <= receiver.depths + test.biases(receiver, centres - receiver.texels))
    seen = stored[stored < 1] if (stored < 1).any() else stored
    greys = np.where(stored < 1, 70 + 150 * (stored - seen.min()) / (np.ptp(seen) or 1), 245).astype(int)
    shapes = []
    for (column, row), grey, blocked in zip(cells.tolist(), greys.tolist(), blocks.tolist(), strict=True):
        x, y = column * _CELL, _HEIGHT - (row + 1) * _CELL
        shapes.append(
            f'<path d="M{x} {y}h{_CELL}v{_CELL}h-{_CELL}z" fill="#{bytes([grey] * 3).hex()}" stroke="#8884"/>'
        )
        shapes += [f'<path d="M{x + 6} {y + 6}l5 5m0-5l-5 5" stroke="{BAD}" stroke-width="1.5"/>'] * blocked
    x, y = (receiver.texels[0] - corner) * _CELL
    middle = _REACH * _CELL
    shapes.append(
        f'<path d="M{middle} {middle}h{_CELL}v{_CELL}h-{_CELL}z" fill="none" stroke="{ACCENT}" stroke-width="2"/>'
    )
    shapes.append(f'<circle cx="{x:.1f}" cy="{_HEIGHT - y:.1f}" r="3" fill="#000" stroke="#fff"/>')
    return _figure(_HEIGHT, "".join(shapes), f"The map; dark is near.<br>{_key(BAD, '✕', 'nearer than the point')}")


def side_plot(test: ShadowTest, receiver: Receivers) -> str:
    """A cut through the point along the map's steeper axis, with the light shining down from the top."""
    texel, slopes, depth = receiver.texels[0], receiver.slopes[0], float(receiver.depths[0])
    axis = int(np.argmax(np.abs(slopes)))
    start = np.floor(texel[axis]) - _REACH

    def cut(places: Array) -> Array:
        texels = np.tile(texel, (len(places), 1))
        texels[:, axis] = start + places
        return texels

    fine, here = np.linspace(0, _COUNT, 12 * _COUNT + 1), texel[axis] - start
    true, stairs = test.depths_along(receiver.map, cut(fine)), test.stored(receiver.map, cut(np.arange(_COUNT) + 0.5))
    own = depth + slopes[axis] * (np.array([0, _COUNT]) - here)
    biased = depth + float(test.biases(receiver, np.floor(receiver.texels) + 0.5 - receiver.texels)[0])
    shown = np.concatenate([true[true < 1], stairs[stairs < 1], own, [biased]])
    low, span = shown.min(), max(np.ptp(shown), 3 * float(receiver.texel_depths[0]))

    def place(across: float, value: float) -> tuple[float, float]:
        down = _MARGIN + (value - low) / span * (_HEIGHT - 2 * _MARGIN)
        return round(across / _COUNT * _SIDE_WIDTH, 1), round(min(down, _HEIGHT + 5), 1)

    def line(across: Array, values: Array, style: str) -> str:
        points = " ".join("{},{}".format(*place(*pair)) for pair in zip(across.tolist(), values.tolist(), strict=True))
        return f'<polyline points="{points}" fill="none" {style}/>'

    def beyond(values: Array) -> Array:
        return np.where(values < 1, values, np.inf)  # Nothing was seen there.

    color = BAD if stairs[_REACH] < 1 and stairs[_REACH] <= biased else GOOD
    (x, y), (_, moved) = place(here, depth), place(here, biased)
    drawing = (
        line(np.array([0, _COUNT]), own, f'stroke="{FAINT}" stroke-dasharray="4 3"')
        + line(fine, beyond(true), 'stroke="currentColor" stroke-width="1.5"')
        + line(np.arange(2 * _COUNT + 1)[1:] // 2, beyond(stairs).repeat(2), f'stroke="{ACCENT}" stroke-width="2"')
        + f'<path d="M{x} {y}V{moved}" stroke="{color}" stroke-width="1.5"/>'
        + f'<circle cx="{x}" cy="{y}" r="3" fill="currentColor"/>'
        + f'<circle cx="{x}" cy="{moved}" r="5" fill="none" stroke="{color}" stroke-width="2"/>'
    )
    keys = (
        _key("inherit", "—", "true surface")
        + _key(ACCENT, "—", "the map")
        + _key("inherit", "●", "the point")
        + _key(color, "○", "with bias")
    )
    return _figure(_SIDE_WIDTH, drawing, f"Side on, light from above. Below the staircase is shadow.<br>{keys}")
