"""Where to put the thresholds of likes and stars."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import scipy

from ..kernel.compiling import Floats
from .laws import Gaussian, Law

_SLICES = 4096
_MOST_ROUNDS = 3000


def best_thresholds(arms: Sequence[Law], levels: int) -> tuple[float, ...]:
    """Thresholds for telling the best arm from the next.

    Lloyd and Max's are best for normal arms and their kin. They chase outliers, though, so with
    heavy tails it is far better to give each level the share that it has for normal arms, or to
    draw the thresholds in further still.
    """
    best = max(arms, key=_rank)
    worse = (arm for arm in arms if arm.expectation < best.expectation)
    pair = best, max(worse, key=_rank, default=None) or min(arms, key=_rank)
    usual = _least_squares(pair, levels)
    robust = max(_at_shares(pair, _normal_thresholds(levels)), key=partial(_clarity, pair))
    is_clearer = _clarity(pair, robust) > 1.05 * abs(_clarity(pair, usual)) + 1e-9
    return robust if is_clearer and len(robust) == len(usual) else usual


def _rank(arm: Law) -> tuple[float, float]:
    return arm.expectation, arm.variance


def _clarity(pair: Sequence[Law], thresholds: Sequence[float]) -> float:
    """The gap between the two mean ratings, in deviations of their difference."""
    chances = np.diff([arm.cdf(thresholds) for arm in pair], prepend=0, append=1)
    ratings = np.arange(len(thresholds) + 1)
    means = chances @ ratings
    variance = (chances * (ratings - means[:, None]) ** 2).sum()
    return float((means[0] - means[1]) / np.sqrt(max(variance, 1e-12)))


@cache
def _normal_thresholds(levels: int) -> Floats:
    return np.array(_least_squares([Gaussian(0.0, 1.0)], levels))


def _at_shares(pair: Sequence[Law], scores: Floats) -> list[tuple[float, ...]]:
    """Discrete arms are often data, and get one candidate, as a wider choice would fit noise."""
    shares = scipy.special.ndtr(np.outer([1, 0.7, 0.4], scores))
    if (pooled := _pooled(pair)) and len(pooled[0]) > 1:
        values, weights = pooled
        gaps = np.abs(weights.cumsum()[:-1] / weights.sum() - shares[:1].T).argmin(axis=1)
        candidates = [(values[gaps] + values[gaps + 1]) / 2]
    else:
        candidates = [_midway(pair, row) for row in shares]
    return [tuple(np.unique(cuts).tolist()) for cuts in candidates]


def _pooled(pair: Sequence[Law]) -> tuple[Floats, Floats] | None:
    """The values that the arms can take, and their weights, if all are discrete."""
    atoms = [part for arm in pair if (part := arm.atoms) is not None]
    if len(atoms) < len(pair):
        return None
    values, weights = np.concatenate(atoms, axis=1)
    values, places = np.unique(values[weights > 0], return_inverse=True)
    return values, np.bincount(places, weights[weights > 0]).astype(float)


def _midway(pair: Sequence[Law], shares: Floats) -> Floats:
    return np.asarray(np.mean([arm.quantile(shares) for arm in pair], axis=0))


def _least_squares(pair: Sequence[Law], levels: int) -> tuple[float, ...]:
    """Lloyd and Max's thresholds.

    They are fitted to the shape that lies midway between the arms, quantile by quantile, which
    for a normal pair of equal spread is the normal at their midpoint. Discrete arms are pooled
    instead, and get fewer thresholds if they have too few values.
    """
    if pooled := _pooled(pair):
        return _cuts_between(*pooled, levels)
    # Slices are even in normal scores, so that they are fine in the tails too.
    shares = scipy.special.ndtr(np.linspace(-6, 6, 2 * _SLICES + 1))
    points = _midway(pair, shares)
    if points[1] == points[-2]:  # The noise is lost in rounding.
        return (float(points[1]),)
    return _lloyd(points[::2], points[1::2], np.diff(shares[::2]), levels)


def _lloyd(edges: Floats, middles: Floats, weights: Floats, levels: int) -> tuple[float, ...]:
    """Move each threshold midway between the means of its two levels, until they settle."""
    centre = middles @ weights / weights.sum()
    edges, middles = edges - centre, middles - centre
    mass, moment = (np.append(0, part.cumsum()) for part in (weights, weights * middles))
    cuts = np.interp(np.linspace(0, mass[-1], levels + 1), mass, edges)
    if levels > 2:
        # With many levels the best density of thresholds is the cube root of the arms' density.
        ideal = np.append(0, np.cbrt(weights * np.diff(edges) ** 2).cumsum())
        cuts = np.interp(np.linspace(0, ideal[-1], levels + 1), ideal, edges)
    spread = np.abs(middles) @ weights
    for _ in range(_MOST_ROUNDS):
        masses = np.maximum(np.diff(np.interp(cuts, edges, mass)), 1e-300)
        means = np.diff(np.interp(cuts, edges, moment)) / masses
        means = np.clip(means, cuts[:-1], cuts[1:])  # An empty level has no mean of its own.
        previous, cuts[1:-1] = cuts[1:-1].copy(), (means[1:] + means[:-1]) / 2
        if np.abs(cuts[1:-1] - previous).max() <= 1e-7 * spread:
            break
    return tuple(np.unique(centre + np.round(cuts[1:-1] / spread, 6) * spread).tolist())


def _cuts_between(values: Floats, weights: Floats, levels: int) -> tuple[float, ...]:
    """Group the values with the least squared error, by dynamic programming."""
    if len(values) == 1:
        return (float(values[0]),)
    if len(values) > 500:  # Neighbours among so many values are as good as one.
        groups = np.arange(len(values)) * 500 // len(values)
        pooled = np.bincount(groups, weights).astype(float)
        values, weights = np.bincount(groups, weights * values) / pooled, pooled
    centred = values - values @ weights / weights.sum()
    mass, moment = (np.append(0, part.cumsum()) for part in (weights, weights * centred))
    # gain[i, j] is the variance explained by making one level of the values from i up to j.
    gain = (moment - moment[:, None]) ** 2 / np.maximum(mass - mass[:, None], 1e-12)
    gain[np.tril_indices(len(mass))] = -np.inf
    best, choices = gain[0], []
    for _ in range(min(levels, len(values)) - 1):
        totals = best[:, None] + gain
        choices.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    cuts, end = [], len(values)
    for choice in reversed(choices):
        end = choice[end]
        cuts.append(float(values[end - 1] + values[end]) / 2)
    return tuple(reversed(cuts))
