"""How a study names and writes its measures."""

import numpy as np
from numpy.typing import ArrayLike

from ...kernel.compiling import Floats
from ...model.policies.explanation import percent
from ..description import Axis, Cell
from ..intervals import margin, share_interval, writer
from ..measures import TITLES

_COUNTED = ("error", "unfinished")  # Shares of the runs.


def axis_of(measure: str) -> Axis:
    is_share = measure in (*_COUNTED, "optimal")
    return Axis(TITLES[measure], percent=is_share, switchable=measure != "reward")


def interval(
    measure: str, mean: ArrayLike, se: ArrayLike, runs: ArrayLike
) -> tuple[Floats, Floats]:
    if measure in _COUNTED:
        return share_interval(mean, runs)
    half = margin(se, runs)
    return np.subtract(mean, half), np.add(mean, half)


def cell(measure: str, mean: float, se: float, runs: float, strong: bool = False) -> Cell:
    """A mean with its 95% interval."""
    low, high = map(float, interval(measure, mean, se, runs))
    factor, sign = (100, "%") if measure == "optimal" else (1, "")
    half = factor * (high - low) / 2
    write = writer([factor * mean], [half])
    text = write(factor * mean) + sign + (f" ± {write(half)}{sign}" if half > 0 else "")
    if measure == "pulls" and not half > 0:
        text = f"{mean:,.0f}"
    if measure in _COUNTED:
        text = f"{percent(mean)} ({percent(low)} to {percent(high)})"
    return Cell(text, float(mean), strong=strong)
