"""The course's exercises, and the command that copies its notebooks."""

import html
from dataclasses import dataclass
from typing import Any

from ..analysis.tables import BAD, FAINT, GOOD, report
from . import exercises
from .judging import EXERCISES, Unattempted

__all__ = ["Verdict", "check", "exercises"]


@dataclass(frozen=True, repr=False)
class Verdict:
    #: None if the exercise has not been attempted.
    ok: bool | None
    message: str

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        color = {True: GOOD, False: BAD, None: FAINT}[self.ok]
        style = f"border-left:4px solid {color};padding:2px 10px;font-size:13px;white-space:pre-wrap"
        return report(f'<div style="{style}">{html.escape(self.message)}</div>')


async def check(name: str, answer: Any) -> Verdict:
    """Try your answer to an exercise against the GPU or the ray tracer. Use it as ``await check(name, answer)``."""
    if name not in EXERCISES:
        raise ValueError(f"name must be one of {', '.join(EXERCISES)}, not {name!r}")
    try:
        hint = await EXERCISES[name](answer)
    except Unattempted:
        return Verdict(None, "Not attempted yet. Fill in the answer above, then run this cell again.")
    return Verdict(True, "Right.") if hint is None else Verdict(False, f"Not yet. {hint}")
