"""Where to put the thresholds of likes and stars."""

import heapq
from collections.abc import Sequence

import numpy as np
import scipy

from ..kernel.compiling import Floats
from .laws import Law

_SLICES = 4096
_MOST_ROUNDS = 3000


def best_thresholds(arms: Sequence[Law], levels: int) -> tuple[float, ...]:
    """Lloyd-Max thresholds for telling the two best arms apart.

    They are fitted to the shape that lies midway between those arms, quantile by quantile, which
    for a normal pair of equal spread is the normal at their midpoint. Discrete arms are pooled
    instead, and get fewer thresholds if they have too few values.
    """
    pair = heapq.nlargest(2, arms, key=lambda arm: (arm.expectation, arm.variance))
    atoms = [arm.atoms for arm in pair]
    if all(part is not None for part in atoms):
        values, weights = np.concatenate([part for part in atoms if part is not None], axis=1)
        values, places = np.unique(values[weights > 0], return_inverse=True)
        return _cuts_between(
            values, np.bincount(places, weights[weights > 0]).astype(float), levels
        )
    # Slices are even in normal scores, so that they are fine in the tails too.
    scores = np.linspace(-6, 6, 2 * _SLICES + 1)
    shares = scipy.special.ndtr(scores)
    points = np.mean([arm.quantile(shares) for arm in pair], axis=0)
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
