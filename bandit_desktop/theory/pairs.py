"""Any two arms, pulled equally often: how likely is the worse one to show the higher mean?"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from ..kernel.compiling import Floats
from ..model.feedback import Levels
from ..model.laws import Law
from .sign import MOST_RATINGS
from .solving import least_whole
from .sums import Atoms, Chance, Difference

# Continuous arms are sliced out to 8 normal deviations, so smaller errors than this are not known.
LEAST_APPROXIMATE_ERROR = 1e-12
_SCORES = np.linspace(-8, 8, 321)


@dataclass(frozen=True, eq=False)
class Pair:
    """The better and the worse arm, seen as they are or through levels. A tie is half an error."""

    better: Law
    worse: Law
    levels: Levels | None = None

    @classmethod
    def best_of(cls, arms: Sequence[Law]) -> "Pair":
        better, worse = heapq.nlargest(2, arms, key=lambda arm: arm.expectation)
        return cls(better, worse)

    def through(self, levels: Levels | None) -> "Pair":
        return Pair(self.better, self.worse, levels)

    @cached_property
    def gap(self) -> float:
        """Between the means of what is seen. It is negative if the worse arm looks better."""
        ahead, behind = self.better.expectation, self.worse.expectation
        if self.levels:
            ahead, behind = self._difference.ahead.mean, self._difference.behind.mean
        return 0.0 if math.isclose(ahead, behind, rel_tol=1e-13) else ahead - behind

    @property
    def is_discrete(self) -> bool:
        """Whether the rewards of both arms are, before any levels."""
        return self.better.atoms is not None and self.worse.atoms is not None

    @cached_property
    def is_sliced(self) -> bool:
        """Whether errors come from a fine discrete copy of the arms, having no closed form."""
        return not (self.levels or self._is_normal or self.is_discrete)

    def error(self, n: int) -> Chance:
        """The chance of naming the worse arm after n ratings of each."""
        if self._is_normal:
            spread = math.sqrt((self.better.variance + self.worse.variance) / n)
            return Chance(float(scipy.special.log_ndtr(-self.gap / spread)))
        if not self.is_sliced:
            return self._difference.shortfall(n)
        log = self._log_single_error() if n == 1 else self._tamed(n).shortfall(n, False).log
        return Chance(log, is_exact=False)

    def ratings_needed(self, error: float) -> int | None:
        """The least ratings per arm that bring the chance of error down to this, if any do."""
        if self.gap <= 0:
            return None
        score, target = scipy.special.ndtri(error), math.log(error)
        guess = score**2 * self._difference.variance / self.gap**2
        for _ in range(8):  # The square of an error's normal score is nearly proportional to n.
            tried = min(max(1, round(guess)), MOST_RATINGS)
            reached = min(scipy.special.ndtri_exp(self.error(tried).log), score / 10)
            guess = tried * max((score / reached) ** 2, 0.01)
            if abs(guess - tried) < 2:
                break
        return least_whole(lambda n: self.error(n).log <= target, guess, MOST_RATINGS)

    @property
    def _is_normal(self) -> bool:
        arms = self.better, self.worse
        is_normal = all(arm.is_normal or arm.variance == 0 for arm in arms)
        return not self.levels and is_normal and any(arm.variance for arm in arms)

    @cached_property
    def _difference(self) -> Difference:
        arms = self.better, self.worse
        return Difference(*(_rated(a, self.levels) if self.levels else _sliced(a) for a in arms))

    def _log_single_error(self) -> float:
        """Averages the wider arm's distribution function over the narrower arm's slices."""
        ahead, behind = self._difference.ahead, self._difference.behind
        is_narrower = self.better.atoms is None and behind.variance <= ahead.variance
        if self.worse.atoms is not None or is_narrower:
            chance = behind.weights @ self.better.cdf(behind.values)
        else:
            chance = ahead.weights @ (1 - self.worse.cdf(ahead.values))
        return math.log(chance) if chance > 0 else -math.inf

    def _tamed(self, n: int) -> Difference:
        """One reward this far out decides the matter alone, so moving it in changes nothing."""
        rare = 0.005 / n
        ends = [arm.quantile([rare, 0.25, 0.75, 1 - rare]) for arm in (self.better, self.worse)]
        reach = 2 * n * abs(self.gap)
        reach += sum(d - a + 4 * math.sqrt(n) * (c - b) for a, b, c, d in ends)
        both = self._difference.ahead, self._difference.behind
        return Difference(
            *(
                _merged(one.values.clip(one.mean - reach, one.mean + reach), one.logs)
                for one in both
            )
        )


def _rated(law: Law, levels: Levels) -> Atoms:
    if not (law.is_normal and law.variance):
        return _sliced(levels.seen(law))
    # The upper tail is taken by symmetry, because 1 - cdf is 0 beyond 8 deviations.
    edges = np.array([-np.inf, *levels.thresholds, np.inf])
    edges = (edges - law.expectation) / math.sqrt(law.variance)
    low, high = np.where(edges[:-1] > 0, [-edges[1:], -edges[:-1]], [edges[:-1], edges[1:]])
    low, high = scipy.special.log_ndtr([low, high])
    with np.errstate(divide="ignore"):
        return _merged(np.array(levels.scores), high + np.log(-np.expm1(low - high)))


def _sliced(law: Law) -> Atoms:
    if (atoms := law.atoms) is not None:
        with np.errstate(divide="ignore"):
            return _merged(atoms[0], np.log(atoms[1].clip(0)))
    values, weights = law.quantile(scipy.special.ndtr(_SCORES)), np.exp(-(_SCORES**2) / 2)
    weights /= weights.sum()
    # Narrow gaps need the exact mean, but what a wild tail leaves out must not move the bulk.
    leeway = 1e-3 * np.ptp(values[np.abs(_SCORES) < 1])
    shift = np.clip(law.expectation - weights @ values, -leeway, leeway)
    return _merged(values + shift, np.log(weights))


def _merged(values: Floats, logs: Floats) -> Atoms:
    """With equal values joined, and impossible ones left out."""
    order = np.argsort(values)
    order = order[logs[order] > -np.inf]
    distinct, starts = np.unique(values[order], return_index=True)
    return Atoms(distinct, np.logaddexp.reduceat(logs[order], starts))
