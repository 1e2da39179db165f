"""Ratings become observed distributions, small enough to live inside an experiment."""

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

    Cuts at equal counts follow the bulk, and cuts at equal steps keep a long tail's variance.
    """
    shares = np.linspace(0, 1, most // 2, endpoint=False)
    by_count = np.searchsorted(counts.cumsum() - counts, shares * counts.sum())
    by_value = np.searchsorted(values, values[0] + shares * (values[-1] - values[0]))
    starts = np.union1d(np.minimum(by_count, len(values) - 1), by_value)
    sizes = np.add.reduceat(counts, starts)
    means = np.add.reduceat(values * counts, starts) / sizes
    return np.clip(means, values[starts], np.maximum.reduceat(values, starts)), sizes
