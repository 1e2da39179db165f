"""Roots of functions of one number. Importing scipy.optimize would hold the window up."""

import math
from collections.abc import Callable


def crossing(falling: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """Where a function that is positive at `low` and not at `high` is 0 (the Illinois method)."""
    above, below, last_side = falling(low), falling(high), 0
    while high - low > tolerance and below != 0:
        x = low + (high - low) * above / (above - below)
        if not low < x < high:
            x = (low + high) / 2
            if x in (low, high):
                break
        if (value := falling(x)) > 0:
            low, above, below, last_side = x, value, below / (2 if last_side > 0 else 1), 1
        else:
            high, below, above, last_side = x, value, above / (2 if last_side < 0 else 1), -1
    return high


def least_whole(suffices: Callable[[int], bool], guess: float, most: int) -> int | None:
    """The least number from 1 to `most` that suffices, given that all larger ones do too."""
    low = high = max(1, math.ceil(min(guess, most)))
    step = 1
    if suffices(high):
        while (low := max(0, high - step)) and suffices(low):
            high, step = low, 4 * step
    else:
        while not suffices(high := min(most, low + step)):
            if high == most:
                return None
            low, step = high, 4 * step
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return high
