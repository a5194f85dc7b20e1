"""Acne against detachment, as the bias varies."""

from __future__ import annotations

import io
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..matrices import Array
from .errors import CAUSES, Errors

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_INK = "#888"  # Readable on both light and dark pages.


@dataclass(frozen=True, repr=False)
class BiasSweep:
    """For each bias, the share of the judged pixels that it makes wrong and that the automatic bias gets right."""

    biases: Array
    acne: Array
    detached: Array
    #: The light's bias when the sweep was made.
    current: float | None

    @property
    def best(self) -> float:
        """The constant bias with the fewest wrong pixels."""
        return float(self.biases[np.argmin(self.acne + self.detached)])

    def plot(self) -> Figure:
        from matplotlib import rc_context, ticker
        from matplotlib.figure import Figure

        inks = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
        style: Any = dict.fromkeys(inks, _INK) | {"axes.spines.top": False, "axes.spines.right": False}
        with rc_context(style):
            figure = Figure(figsize=(6.2, 3), dpi=100, layout="constrained", facecolor="none")
            axes = figure.add_subplot(facecolor="none", xlabel="\N{MINUS SIGN}bias", ylabel="wrong pixels")
            for cause, shares in (("acne", self.acne), ("detached", self.detached)):
                axes.plot(-self.biases, shares, "o-", markersize=3, label=CAUSES[cause][0], color=CAUSES[cause][1])
            axes.axvline(-self.best, color=_INK, linestyle=":", label=f"Best: {self.best:.2g}")
            if self.current:
                axes.axvline(-self.current, color=_INK, linewidth=1, label=f"Now: {self.current:.2g}")
            axes.set_xscale("log" if (self.biases < 0).all() else "linear")
            axes.set_yscale("symlog", linthresh=1e-4)
            axes.set_ylim(bottom=0)
            axes.yaxis.set_major_formatter(ticker.FuncFormatter(lambda share, _: f"{100 * share:g}%"))
            axes.legend(frameon=False, fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))
        return figure

    def _repr_png_(self) -> bytes:
        self.plot().savefig(png := io.BytesIO(), format="png")
        return png.getvalue()

    def __repr__(self) -> str:
        return f"<BiasSweep of {len(self.biases)} biases, best {self.best:.3g}>"


def sweep(errors: Errors, biases: ArrayLike | None) -> BiasSweep:
    test = errors.test
    if biases is None:  # From a twentieth of a texel's width to two hundred.
        texel = test.fit.texel_size * test.fit.main.depth_per_length(test.fit.distance)
        biases = -texel * np.geomspace(0.05, 200, 19)
    biases = np.asarray(biases, float)
    if biases.ndim != 1 or not len(biases) or not np.isfinite(biases).all():
        raise ValueError("biases must be a list of finite numbers")
    test.bias = None
    avoidable = ~errors.wrong_under(test)
    shares = []
    for test.bias in biases.tolist():
        wrong = errors.wrong_under(test) & avoidable
        shares.append((errors.share(wrong & errors.truth), errors.share(wrong & ~errors.truth)))
    test.bias = errors.light.bias
    acne, detached = np.transpose(shares)
    return BiasSweep(biases, acne, detached, errors.light.bias)
