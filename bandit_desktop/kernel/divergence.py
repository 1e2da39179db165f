"""Kullback-Leibler divergence between means, and the confidence bounds that follow from it."""

import math
from typing import NamedTuple

import numpy as np

from .choosing import argmax
from .compiling import Floats, compiled, compiled_apart
from .random import Random

_EDGE = 1e-15  # Keeps logarithms finite at 0 and 1.
_NEARLY_ONE = 1 - 10 * _EDGE  # Above this, rounding leaves no room for a bound.


class Divergence(NamedTuple):
    """Bernoulli's divergence on u = (mean - low) / span, or a normal's with deviation `sd`."""

    is_bernoulli: bool
    low: float
    span: float
    sd: float

    def position(self, mean: float) -> float:
        """A mean in the unit that the other methods take."""
        return min(max((mean - self.low) / self.span, 0.0), 1.0) if self.is_bernoulli else mean

    def spread_at(self, position: float) -> float:
        return position * (1 - position) if self.is_bernoulli else max(self.sd**2, 1e-150)

    def between(self, q: float, x: float) -> float:
        if not self.is_bernoulli:
            return (q - x) ** 2 / (2 * self.spread_at(x))
        return bernoulli_kl(q, x)

    def upper_bound(self, q: float, room: float) -> float:
        """The largest x with KL(q, x) <= room."""
        return _bernoulli_bound(q, room) if self.is_bernoulli else q + self.sd * math.sqrt(2 * room)

    def lower_bound(self, q: float, room: float) -> float:
        mirror = 1.0 if self.is_bernoulli else 0.0
        return mirror - self.upper_bound(mirror - q, room)

    def evidence(self, q1: float, n1: float, q2: float, n2: float) -> float:
        """Z, the log-likelihood ratio for q1 > q2 against their being equal; 0 unless q1 > q2."""
        if q1 <= q2 or n1 * n2 == 0:
            return 0.0
        pooled = (n1 * q1 + n2 * q2) / (n1 + n2)
        return n1 * self.between(q1, pooled) + n2 * self.between(q2, pooled)


@compiled_apart
def bernoulli_kl(q: float, x: float) -> float:
    x = min(max(x, _EDGE), 1 - _EDGE)
    if abs(q - x) < 1e-5 * x * (1 - x):  # The logarithms below would cancel.
        return (q - x) ** 2 / (2 * x * (1 - x))
    ones = q * math.log(q / x) if q > 0 else 0.0
    return ones + ((1 - q) * math.log((1 - q) / (1 - x)) if q < 1 else 0.0)


@compiled
def _negative_entropy(q: float) -> float:
    return q * math.log(q) + (1 - q) * math.log(1 - q) if 0 < q < 1 else 0.0


@compiled_apart
def _bernoulli_bound(q: float, room: float) -> float:
    if q >= _NEARLY_ONE or room <= 0:
        return q
    return _solve_bound(q, _negative_entropy(q), room, q)[0]


@compiled_apart
def _solve_bound(q: float, base: float, room: float, guess: float) -> tuple[float, float, float]:
    """The upper bound x, ln x and ln(1 - x), by Newton's method, where base is -entropy(q).

    It works on y = -ln(1 - x), in which the divergence is convex and nearly straight, so that it
    converges from any start above q.
    """
    if guess <= q or guess >= 1 - _EDGE:
        guess = q + math.sqrt(2 * q * (1 - q) * room) + room * (1 - q) * (1 - q)
        guess = min(guess, (1 + q) / 2)
    x, y = guess, -math.log(1 - guess)
    for _ in range(50):
        log_x = math.log(x)
        excess = base - q * log_x + (1 - q) * y - room
        step = excess * x / (x - q)
        y -= step
        moved = -math.expm1(-y) - x if abs(step) > 1e-4 else (x - 1) * step * (1 + step / 2)
        x += moved
        # The error left is about the square of the last move, relative to x - q, or else rounding.
        if abs(moved) <= 1e-6 * (x - q) or abs(excess) < _EDGE / 2:
            break
    return x, log_x + moved / x, -y


class Optimism(NamedTuple):
    """Finds the arm with the highest KL upper bound, without solving for most of the bounds.

    An arm can beat x only if n KL(q, x) is within the level. With its entropy kept, that test
    costs two multiplications.
    """

    divergence: Divergence
    positions: Floats
    bases: Floats
    bounds: Floats  # As last solved for; a good start for the next time.

    def observe(self, arm: int, mean: float) -> None:
        self.positions[arm] = q = self.divergence.position(mean)
        if self.divergence.is_bernoulli:
            self.bases[arm] = _negative_entropy(q)

    def highest(self, counts: Floats, level: float, barred: int, rng: Random) -> int:
        """The best arm other than `barred`, with its bound left in `bounds`."""
        if not self.divergence.is_bernoulli:
            return _highest_normal(self, counts, level, barred, rng)
        arms = len(counts)
        first = 1 if barred == 0 else 0
        for arm in range(arms):
            if arm != barred and self.bounds[arm] > self.bounds[first]:
                first = arm
        top, log_top, log_rest = _refresh(self, first, level / counts[first])
        best, ties = first, 1
        for arm in range(arms):
            q = self.positions[arm]
            reach = counts[arm] * (self.bases[arm] - q * log_top - (1 - q) * log_rest)
            if (reach > level + 1e-6 and q < top) or arm == first or arm == barred:  # noqa: SIM109
                continue
            if q == self.positions[best] and (counts[arm] == counts[best] or q == 1):
                self.bounds[arm] = top
                ties += 1
                best = arm if rng.below(ties) == 0 else best
                continue
            bound, log_bound, log_other = _refresh(self, arm, level / counts[arm])
            if log_other < log_rest:  # This tells apart even bounds that round to 1.
                best, ties, top, log_top, log_rest = arm, 1, bound, log_bound, log_other
        return best

    def intervals(self, counts: Floats, level: float) -> tuple[Floats, Floats]:
        """Every arm's lower and upper bound, in units of reward. Plain Python, for pictures."""
        kl = self.divergence
        records, places = np.unique([self.positions, level / counts], axis=1, return_inverse=True)
        ends = [
            (kl.lower_bound(q, room), kl.upper_bound(q, room)) for q, room in records.T.tolist()
        ]
        lower, upper = kl.low + kl.span * np.array(ends)[places.ravel()].T
        return lower, upper


@compiled
def _refresh(optimism: Optimism, arm: int, room: float) -> tuple[float, float, float]:
    q = optimism.positions[arm]
    solved = (1.0, 0.0, -1e200)
    if q < _NEARLY_ONE:
        solved = _solve_bound(q, optimism.bases[arm], room, optimism.bounds[arm])
        solved = (min(solved[0], 1 - _EDGE), solved[1], solved[2])
    optimism.bounds[arm] = solved[0]
    return solved


@compiled
def _highest_normal(
    optimism: Optimism, counts: Floats, level: float, barred: int, rng: Random
) -> int:
    for arm in range(len(counts)):
        bonus = optimism.divergence.sd * math.sqrt(2 * level / counts[arm])
        optimism.bounds[arm] = -math.inf if arm == barred else optimism.positions[arm] + bonus
    return argmax(optimism.bounds, rng)
