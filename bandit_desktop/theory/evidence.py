"""What observed ratings say about the arms' true means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..kernel.compiling import Floats, Ints
from ..model.bandits import Arms, Bandit, Replay
from ..model.bandits.stationary import copies
from ..model.distributions import Observed
from ..model.feedback import Levels
from ..model.laws import Listed
from ..model.rounding import significant

SURE = 0.95
WELL_RATED = 30
_IN_THE_RUNNING = 0.99
_RARE = 0.001
_FINEST = 0.004  # The most chance that one step of the integration may hold.


@dataclass(frozen=True, eq=False)
class Evidence:
    """Observed arms, from the highest mean down.

    The belief about each mean is the beta law, over the arm's range, that has the mean and variance
    of the Dirichlet posterior. For two values that is the posterior itself.
    """

    names: Sequence[str]
    arms: Sequence[Observed]

    @cached_property
    def counts(self) -> Ints:
        return np.array([sum(arm.counts) for arm in self.arms])

    @cached_property
    def means(self) -> Floats:
        return np.array([arm.expectation for arm in self.arms])

    @cached_property
    def are_shares(self) -> bool:
        """Every rating is 0 or 1, so means are best shown as percentages."""
        return all(set(arm.values) <= {0, 1} for arm in self.arms)

    @cached_property
    def _beliefs(self) -> Floats:
        """By arm: a, b, and the low end and span of the range."""
        return np.array([_belief(arm) for arm in self.arms])

    @cached_property
    def intervals(self) -> tuple[Floats, Floats]:
        """At 95%, and stretched if need be to hold the observed mean, as with no clicks at all."""
        low, high = (_quantile(self._beliefs, share) for share in (0.025, 0.975))
        return np.minimum(low, self.means), np.maximum(high, self.means)

    @cached_property
    def chances(self) -> Floats:
        """Of each arm's true mean being the highest."""
        beliefs, places, repeats = np.unique(
            self._beliefs, axis=0, return_inverse=True, return_counts=True
        )
        return np.asarray((_chances(beliefs, repeats) / repeats)[places.ravel()])

    def likeliest(self, chance: float) -> Ints:
        """The fewest arms that include the best with this chance, likeliest first."""
        order = np.argsort(-self.chances, kind="stable")
        return order[: np.searchsorted(self.chances[order].cumsum(), chance) + 1]

    @cached_property
    def contenders(self) -> Ints:
        """The arms still worth rating: at least two."""
        found = self.likeliest(_IN_THE_RUNNING)
        return found if len(found) > 1 else np.array([found[0], int(found[0] == 0)])

    @cached_property
    def well_rated(self) -> Ints:
        """Arms with enough ratings to show their shape, or else the two with the most."""
        return np.flatnonzero(self.counts >= min(WELL_RATED, np.sort(self.counts)[-2]))

    @cached_property
    def typical(self) -> Listed:
        """The ratings of the two leaders together, passing over those that few have rated."""
        top = [self.arms[arm] for arm in self.well_rated[:2]]
        weights = [arm.concentrations / arm.concentrations.sum() for arm in top]
        values, places = np.unique(np.concatenate([arm.values for arm in top]), return_inverse=True)
        return Listed(values.tolist(), np.bincount(places, np.concatenate(weights)).tolist())

    @property
    def room(self) -> float:
        """Differences must be less than this to fit within the scale."""
        (low, high), mean = self.typical.support, self.typical.expectation
        return max(mean - low, high - mean)

    @property
    def usual_difference(self) -> float:
        """A small round difference, for the planner to start from."""
        law = self.typical
        size = min(math.sqrt(law.variance) / 20, (law.expectation - law.support[0]) / 10)
        return significant(size, 1)

    @cached_property
    def outlier(self) -> float | None:
        """A value that the leaders seldom get, and that yet makes most of their variance."""
        values, weights = self.typical.atoms
        parts = weights * (values - self.typical.expectation) ** 2
        most = parts.argmax()
        is_outlier = len(values) > 2 and weights[most] < _RARE and 2 * parts[most] > parts.sum()
        return float(values[most]) if is_outlier else None

    @property
    def suits_likes(self) -> bool:
        """Whether the ratings are finer than likes, and tell what likes would cost."""
        return len(self.typical.values) > 2 and self.outlier is None

    def leader_through(self, levels: Levels) -> int:
        """The well-rated arm that would lead, had its rewards been given at these levels."""
        return int(max(self.well_rated, key=lambda arm: levels.seen(self.arms[arm]).expectation))


@lru_cache(2)
def evidence_of(bandit: Bandit) -> Evidence | None:
    """None unless two or more of the arms were observed."""
    if not isinstance(bandit, Arms | Replay):
        return None
    pairs = zip(bandit.names, copies(bandit.arms), strict=True)
    observed = [(name, arm) for name, arm in pairs if isinstance(arm, Observed)]
    observed.sort(key=lambda pair: -pair[1].expectation)
    return Evidence(*zip(*observed, strict=True)) if len(observed) > 1 else None


def _belief(arm: Observed) -> tuple[float, float, float, float]:
    low, span, weights = min(arm.values), max(arm.values) - min(arm.values), arm.concentrations
    if span == 0:
        return 1.0, 1.0, low, 0.0
    shares, total = (np.array(arm.values) - low) / span, weights.sum()
    mean, rest = shares @ weights / total, (1 - shares) @ weights / total
    size = mean * rest * (total + 1) * total / ((shares - mean) ** 2 @ weights) - 1
    return mean * size, rest * size, low, span


def _quantile(beliefs: Floats, share: float) -> Floats:
    a, b, low, span = beliefs.T
    return np.asarray(low + span * scipy.special.betaincinv(a, b, share))


def _chances(beliefs: Floats, repeats: Ints) -> Floats:
    """Follows the distribution function of the highest mean, which is the product of the arms',
    and shares each of its steps among the arms by what they add to its logarithm."""
    floor, tops = _quantile(beliefs, 1e-9).max(), _quantile(beliefs, 1 - 1e-9)
    alive = tops >= floor
    a, b, low, span = beliefs[alive].T

    def logs(at: Floats) -> Floats:
        offsets = at[:, None] - low
        shares = np.where(span > 0, offsets / np.where(span > 0, span, 1), offsets >= 0)
        below = scipy.special.betainc(a, b, shares.clip(0, 1))
        return np.asarray(repeats[alive] * np.log(np.maximum(below, 1e-300)))

    grid = np.linspace(np.nextafter(floor, -np.inf), tops.max(), 16)
    table = logs(grid)
    for _ in range(40):
        coarse = np.flatnonzero(np.diff(np.exp(table.sum(axis=1))) > _FINEST)
        if not len(coarse):
            break
        middles = (grid[coarse] + grid[coarse + 1]) / 2
        grid = np.insert(grid, coarse + 1, middles)
        table = np.insert(table, coarse + 1, logs(middles), axis=0)
    rises, steps = np.diff(table, axis=0).clip(0), np.diff(np.exp(table.sum(axis=1))).clip(0)
    chances = np.zeros(len(beliefs))
    chances[alive] = steps / np.maximum(rises.sum(axis=1), 1e-300) @ rises
    return np.asarray(chances / chances.sum())


def replay_se(bandit: Replay, mean: ArrayLike, kept: ArrayLike) -> Floats:
    """How far a policy's mean reward on so many kept events may be from that on another log.

    All runs share the one log, so more runs do not shrink this.
    """
    signal = bandit.signal(())
    # The posterior's, so that no clicks at all is not certainty.
    variance: ArrayLike = max(arm.predicted.variance for arm in bandit.arms)
    if signal.is_binary:  # A mixture of arms may vary more than any of them.
        own = np.subtract(mean, signal.low) * np.subtract(signal.high, mean)
        variance = np.maximum(variance, own)
    return np.asarray(np.sqrt(variance / np.maximum(kept, 1)))
