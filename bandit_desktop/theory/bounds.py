"""Lower bounds on regret and on the pulls that identification needs.

Each is None where it is not defined or would mislead: for arms that are drawn, uncertain or of
mixed families, and for feedback under which the best arm does not look best.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..kernel.compiling import Flags, Floats
from ..model.distributions import Exponential, Poisson
from ..model.experiment import Experiment
from ..model.goals import FixedConfidence
from ..model.laws import DiscreteLaw
from .seen import SeenArms, remembered, seen_arms
from .solving import crossing

_MOST_CELLS = 100_000  # Arms times levels.
_MOST_RIVALS = 300  # More are grouped with those that differ from them by under 1%.


@dataclass(frozen=True)
class _Family:
    """Laws with one parameter, their mean."""

    kl: Callable[[ArrayLike, ArrayLike], Floats]
    variance: Callable[[Floats], Floats]
    lowest: float = 0.0
    highest: float = math.inf


def _poisson_kl(q: ArrayLike, x: ArrayLike) -> Floats:
    """Written around q - x, which keeps its digits when the means are close."""
    step = np.subtract(q, x)
    return np.asarray(scipy.special.xlog1py(q, step / x) - step)


def _bernoulli_kl(q: ArrayLike, x: ArrayLike) -> Floats:
    return _poisson_kl(q, x) + _poisson_kl(np.subtract(1, q), np.subtract(1, x))


_BERNOULLI = _Family(_bernoulli_kl, lambda x: x * (1 - x), highest=1.0)
_NORMAL = _Family(lambda q, x: np.subtract(q, x) ** 2 / 2, np.ones_like, lowest=-math.inf)
_BY_KIND = {
    Poisson: _Family(_poisson_kl, lambda x: x),
    Exponential: _Family(lambda q, x: np.divide(_poisson_kl(x, q), x), np.square),
}


@dataclass(frozen=True, eq=False)
class _Members:
    family: _Family
    means: Floats
    spreads: Floats  # What each arm's divergence is divided by.
    unit: float = 1.0  # Of these means, in seen rewards.


@remembered
def lai_robbins(experiment: Experiment) -> float | None:
    """The factor of ln t below which no good policy's regret can stay as t grows.

    Ratings of several levels take Burnetas and Katehakis's form of it.
    """
    if (seen := _faithful_arms(experiment)) is None:
        return None
    gaps = seen.true_means.max() - seen.true_means
    worse = gaps > 0
    with np.errstate(all="ignore"):
        if members := _members(seen):
            kl = members.family.kl(members.means, members.means.max()) / members.spreads
        elif levels := _shared_levels(seen):
            kl = _least_divergence(*levels, seen.means.max())
        else:
            return None
        factor = seen.pulls * float((gaps[worse] / kl[worse]).sum())
    horizon = experiment.goal.limit
    # So far from the asymptote, the line would lie above the regret of the worst possible play.
    return factor if 0 < factor * math.log(horizon) <= horizon * gaps.max() else None


@remembered
def least_pulls(experiment: Experiment) -> float | None:
    """T* KL(delta, 1 - delta): the least mean pulls of any policy that keeps the goal's promise."""
    goal = experiment.goal
    if not isinstance(goal, FixedConfidence) or goal.delta >= 0.5:
        return None
    time = characteristic_time(experiment)
    return time and time * (1 - 2 * goal.delta) * math.log((1 - goal.delta) / goal.delta)


def characteristic_time(experiment: Experiment) -> float | None:
    """Garivier and Kaufmann's T*, in pulls. It needs exactly one arm to be a right answer."""
    seen, epsilon = _faithful_arms(experiment), experiment.goal.tolerance
    if seen is None or (seen.means >= seen.means.max() - epsilon).sum() > 1:
        return None
    if (members := _members(seen)) is None:
        return None
    with np.errstate(all="ignore"):
        time = seen.pulls * _solve_time(members, epsilon / members.unit)
    return time if 0 < time < math.inf else None


def _faithful_arms(experiment: Experiment) -> SeenArms | None:
    if getattr(experiment.bandit, "is_uncertain", False):
        return None
    seen = seen_arms(experiment)
    if seen is None or not seen.is_exact:
        return None
    is_best, looks_best = (means == means.max() for means in (seen.true_means, seen.means))
    return None if (looks_best & ~is_best).any() else seen


def _members(seen: SeenArms) -> _Members | None:
    laws, ones = seen.laws, np.ones(len(seen.laws))
    if all(law.is_normal for law in laws):
        variances = np.array([law.variance for law in laws])
        return _Members(_NORMAL, seen.means, variances) if variances.all() else None
    for kind, family in _BY_KIND.items():
        if all(type(law) is kind for law in laws):
            return _Members(family, seen.means, ones)
    levels = _shared_levels(seen)
    if levels is None or len(levels[0]) != 2:
        return None
    return _Members(_BERNOULLI, levels[1][:, 1], ones, float(np.ptp(levels[0])))


def _shared_levels(seen: SeenArms) -> tuple[Floats, Floats] | None:
    """The values and each arm's probabilities, if all the arms have the same few values."""
    values: tuple[float, ...] = ()
    rows = []
    for law in seen.laws:
        if not isinstance(law, DiscreteLaw):
            return None
        own, weights = law.weighted_values()  # Far quicker than `atoms`, over thousands of arms.
        own = own if isinstance(own, tuple) else tuple(np.ravel(own))
        values = values or own
        if own != values or not 2 <= len(own) <= _MOST_CELLS // len(seen.laws):
            return None
        rows.append(weights)
    order = np.argsort(values)
    table = np.array(rows, float)[:, order]
    return np.array(values)[order], table / table.sum(axis=1, keepdims=True)


def _least_divergence(values: Floats, probabilities: Floats, mean: float) -> Floats:
    """From each row to the nearest law on these values with this mean, by its dual form."""
    steps = (mean - values) / (values[-1] - mean)

    def is_rising(tilts: Floats) -> Flags:
        return np.asarray((probabilities / (1 + np.outer(tilts, steps))) @ steps > 0)

    tilts = _bisect(is_rising, np.zeros(len(probabilities)), np.ones(len(probabilities)))
    return np.asarray((probabilities * np.log1p(np.outer(tilts, steps))).sum(axis=1))


def _solve_time(members: _Members, epsilon: float) -> float:
    """Each rival is confused with the leader by moving the leader to x and it to x + epsilon.

    The place x fixes the ratio of their pulls and the evidence against that confusion. At the
    optimum the evidence is the same for all rivals, and the ratios of divergences sum to 1.
    """
    family, leader = members.family, int(members.means.argmax())
    top, top_spread = members.means[leader], members.spreads[leader]
    means, spreads, counts = _rivals(members, leader)
    lows = np.maximum(means - epsilon, family.lowest)
    highs = np.full_like(lows, min(top, family.highest - epsilon))

    def at(x: Floats) -> tuple[Floats, Floats, Floats]:
        ours, theirs = family.kl(top, x) / top_spread, family.kl(means, x + epsilon) / spreads
        ratios = (top - x) / (x + epsilon - means) * spreads / top_spread
        ratios *= family.variance(x + epsilon) / family.variance(x)
        return ours + ratios * theirs, ratios, ours / theirs

    def balanced(share: float) -> tuple[Floats, Floats, Floats]:
        common = at(lows + share * (highs - lows))[0][means.argmax()]
        return at(_bisect(lambda x: at(x)[0] > common, lows, highs))

    def excess(share: float) -> float:
        return float(np.log(counts @ balanced(share)[2]))

    ends = 1e-6, 1 - 1e-6
    if not excess(ends[0]) > 0 > excess(ends[1]):
        return math.nan
    evidence, ratios, _ = balanced(crossing(excess, *ends, tolerance=1e-7))
    return float((1 + counts @ ratios) / evidence[means.argmax()])


def _rivals(members: _Members, leader: int) -> tuple[Floats, Floats, Floats]:
    """The means and spreads of the other arms, in groups, and how many each group holds."""
    means, spreads = np.delete(members.means, leader), np.delete(members.spreads, leader)
    if len(means) <= _MOST_RIVALS:
        return means, spreads, np.ones(len(means))
    keys = np.round(100 * (np.log(members.means[leader] - means) + 0.5j * np.log(spreads)))
    _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
    means, spreads = (np.bincount(groups, part) / counts for part in (means, spreads))
    return means, spreads, counts.astype(float)


def _bisect(is_too_low: Callable[[Floats], Flags], low: Floats, high: Floats) -> Floats:
    step = (high - low) / 2
    x = low + step
    for _ in range(30):
        step = step / 2
        x = x + np.where(is_too_low(x), step, -step)
    return x
