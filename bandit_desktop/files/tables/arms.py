"""Ratings become observed distributions, small enough to live inside an experiment."""

from bisect import bisect_left

import numpy as np

from ...kernel.compiling import Floats, Ints
from ...model.distributions import Observed
from .ratings import Ratings

MOST_LEVELS = 101  # For an arm: enough for whole percentages.
_MOST_IN_ALL = 200_000


def observed_arms(ratings: Ratings) -> list[Observed]:
    """Every arm lists every level or, if there are too many, at least the lowest and highest.
    The posterior then allows for ratings that an arm has not had yet."""
    most = min(MOST_LEVELS, _MOST_IN_ALL // len(ratings.names))
    levels = np.unique(ratings.values)
    if set(levels[:3].tolist()) <= {0, 1}:
        levels = np.array([0.0, 1.0])
    shared = levels if len(levels) <= most else levels[[0, -1]]
    order = np.argsort(ratings.arms.astype(np.uint16), kind="stable")
    ends = np.bincount(ratings.arms).cumsum()
    arms = []
    for name, rows in zip(ratings.names, np.split(order, ends[:-1]), strict=True):
        values, counts = _tally(shared, ratings.values[rows], ratings.counts[rows])
        if len(values) > most:
            values, counts = _tally(
                shared, *_grouped(values[counts > 0], counts[counts > 0], most - 2)
            )
        arms.append(Observed(name=name, values=values.tolist(), counts=counts.tolist()))
    return arms


def _tally(shared: Floats, values: Floats, counts: Ints) -> tuple[Floats, Ints]:
    listed, places = np.unique(np.concatenate([values, shared]), return_inverse=True)
    return listed, np.bincount(places[: len(values)], counts, len(listed)).astype(np.int64)


def _grouped(values: Floats, counts: Ints, most: int) -> tuple[Floats, Ints]:
    """Replace runs of rising values by their means, which keeps the count and the mean.

    The cuts lie on a grid that all arms share. Cuts of each arm's own would move its ratings across
    a threshold but not its rival's, and so invent a difference in their stars or likes.
    """
    spare = most // 6  # For cells of the grid that are crowded, as a long tail makes them.
    cells = _finest_cells(values, most - spare)
    shares = np.linspace(0, 1, spare, endpoint=False)
    by_count = np.searchsorted(counts.cumsum(), shares * counts.sum())
    crowded = by_count[1:][np.diff(cells[by_count]) == 0]
    starts = np.union1d(np.flatnonzero(np.diff(cells, prepend=-np.inf)), crowded)
    sizes = np.add.reduceat(counts, starts)
    means = np.add.reduceat(values * counts, starts) / sizes
    return np.clip(means, values[starts], np.maximum.reduceat(values, starts)), sizes


def _finest_cells(values: Floats, most: int) -> Floats:
    """Each value's cell on the finest grid, in steps of a power of two, that fills no more."""
    steps = np.ldexp(1.0, np.frexp(np.ptp(values))[1] + np.arange(-50, 1)).tolist()
    finest = bisect_left(
        steps, True, key=lambda step: int(np.count_nonzero(np.diff(np.ceil(values / step)))) < most
    )
    return np.asarray(np.ceil(values / steps[finest]))
