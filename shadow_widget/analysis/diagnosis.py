"""What is wrong with a shadow, in words, with the settings that mend it."""

import html
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..scene.lights import DirectionalLight, Light
from .errors import CAUSES, Errors
from .shadow_test import ShadowTest
from .tables import report

#: A cause is reported if it spoils this share of the judged pixels.
_NOTICEABLE = 3e-4
#: Every map has some wrong pixels along its edges. They are a fault past this share,
#: or at this many times as many as the automatic settings leave.
_COARSE, _TIMES_USUAL = 5e-3, 3
_LARGEST_TEXTURE = 8192
#: A cure is tried on a sample of the picture that holds about this many wrong pixels.
_ENOUGH = 1000

EXPLANATIONS = {
    "acne": "Surfaces shadow themselves, because the bias is too small to cover the step from one texel to the next.",
    "detached": "Shadows start away from their casters, or light leaks through, because the bias is too large.",
    "outside": "Shadows are missing or cut off, because their casters lie outside the map's frustum.",
    "texels": "Shadow edges are blocky or misplaced, because each texel covers several pixels.",
}


@dataclass(frozen=True)
class Finding:
    #: "acne", "detached", "outside" or "texels".
    cause: str
    #: Of the judged pixels, from 0 to 1.
    share: float
    #: The light's settings that mend it. None means automatic. Empty if none was found.
    changes: dict[str, Any]

    @property
    def title(self) -> str:
        return f"{CAUSES[self.cause][0]} on {self.share:.2%} of the lit side"

    @property
    def advice(self) -> str:
        return ", ".join(f"light.{name} = {value!r}" for name, value in self.changes.items())

    def _remedy(self, code: Callable[[str], str]) -> str:
        return f"Set {code(self.advice)}." if self.changes else "Move the light, or widen or narrow what it covers."


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """Shares count the pixels whose surface faces the light, within its cone."""

    light: Light
    #: The worst first.
    findings: list[Finding]
    #: The share that is wrong now, and that will be after ``apply``.
    wrong: float
    wrong_after: float

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def changes(self) -> dict[str, Any]:
        return {name: value for finding in self.findings for name, value in finding.changes.items()}

    def apply(self) -> None:
        """Make every advised change to the light."""
        with self.light.hold_trait_notifications():
            for name, value in self.changes.items():
                setattr(self.light, name, value)

    def _summary(self) -> str:
        if self.ok:
            return f"Nothing to mend: {1 - self.wrong:.2%} of the lit side agrees with ray tracing."
        if not self.changes:
            return f"{self.wrong:.2%} of the lit side is wrong, and apply() has no setting to change."
        return (
            f"apply() makes these changes, and takes the wrong pixels from {self.wrong:.2%} to {self.wrong_after:.2%}."
        )

    def __repr__(self) -> str:
        lines = [f"{f.title}. {EXPLANATIONS[f.cause]} {f._remedy(str)}" for f in self.findings]
        return "\n".join([*lines, self._summary()])

    def _repr_html_(self) -> str:
        items = [
            f'<div style="border-left:4px solid {CAUSES[f.cause][1]};padding-left:10px;margin-bottom:8px">'
            f"<b>{f.title}</b><br>{EXPLANATIONS[f.cause]}<br>{f._remedy(_code)}</div>"
            for f in self.findings
        ]
        return report(*items, self._summary())


def _code(text: str) -> str:
    return f"<code>{html.escape(text)}</code>"


def diagnose(errors: Errors) -> Diagnosis:
    light = errors.light

    def wrong_with(changes: dict[str, Any], part: float = 1) -> float:
        """The share that would be wrong, as a ``part`` of the pixels shows it."""
        rows = np.flatnonzero(np.random.default_rng(0).random(len(errors.rows)) < part)
        wrong = errors.wrong_under(ShadowTest(errors.snapshot, light._copy(**changes)), rows)
        return float(wrong.sum() / max(len(rows), 1))

    # A bias counts in the frustum's depth range, so it cannot be kept when that changes.
    automatic = {
        name: None for name in ("width", "height", "near", "far", "bias") if getattr(light, name, None) is not None
    }
    findings = []
    for cause, pixels in errors.causes.items():
        share = errors.share(pixels)
        if share < _NOTICEABLE:
            continue
        changes: dict[str, Any] = {"bias": None} if cause in ("acne", "detached") else automatic
        if cause == "texels":
            if share < _COARSE and share < _TIMES_USUAL * wrong_with({**automatic, "map_size": 1024}):
                continue
            for changes in _finer(light, automatic):
                if wrong_with(changes, _ENOUGH / pixels.sum()) < 0.15 * share:
                    break
        if changes or share >= _COARSE:
            findings.append(Finding(cause, share, changes))
    findings.sort(key=lambda finding: -finding.share)
    wrong = errors.share(errors.wrong)
    advised = Diagnosis(light, findings, wrong, wrong).changes
    return Diagnosis(light, findings, wrong, wrong_with(advised) if advised else wrong)


def _finer(light: Light, automatic: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Ways to get more texels, cheapest first."""
    yield automatic
    cascades = [{"cascades": 4}] if isinstance(light, DirectionalLight) and light.cascades < 4 else []
    for size in (1024, 2048, 4096, 8192):
        larger = {"map_size": size} if size > light.map_size else {}
        if size >= light.map_size and size * light.fit.grid[0] <= _LARGEST_TEXTURE:
            yield automatic | larger
        if size >= light.map_size and 2 * size <= _LARGEST_TEXTURE:
            yield from (automatic | larger | more for more in cascades)
