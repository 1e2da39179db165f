"""The highest of many Beta draws, without making the draws that cannot be highest."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from .compiling import Floats, Ints, compiled, compiled_apart, int_cell, rarely
from .random import Random, gamma_from_one

# The ends of 256 equally likely parts of an exponential draw, falling. The first is as good as ∞.
_PARTS = -np.log(np.maximum(np.arange(257) / 256, 1e-300))


class BetaBeliefs(NamedTuple):
    """A Beta(a, b) for each arm, with a and b at least 1.

    Such a density is log-concave, so past a knee it lies under a tangent exponential. Once the
    best draw so far is past an arm's knee, one random byte tells whether that arm might beat it,
    and only then is the density consulted. The winner's law is exactly that of full draws.
    """

    a: Floats
    b: Floats
    draws: Floats  # A draw that was skipped is known only to lie below x, and is noted as -x.
    tails: Floats  # By arm: the knee, the envelope's start, its mean length, and ln density there.
    favourite: Ints  # Drawn first and in full, so that it needs no envelope.

    @classmethod
    def flat(cls, arms: int) -> "BetaBeliefs":
        tails = np.zeros((1, 4))
        _fit_envelope(1.0, 1.0, tails, 0)
        tails = tails.repeat(arms, axis=0)
        return cls(np.ones(arms), np.ones(arms), np.zeros(arms), tails, int_cell())

    def count_trial(self, arm: int, success: bool) -> None:
        self.a[arm] += success
        self.b[arm] += 1 - success
        previous = self.favourite[0]
        if arm != previous:
            # The arm that is pulled most stays the favourite: its envelope is never needed.
            if self.a[arm] + self.b[arm] > self.a[previous] + self.b[previous]:
                self.favourite[0], arm = arm, previous
            _fit_envelope(self.a[arm], self.b[arm], self.tails, arm)

    def highest_draw(self, rng: Random) -> int:
        best = first = self.favourite[0]
        top = first_draw = _beta(self.a[first], self.b[first], rng)
        self.tails[first, 0] = self.tails[first, 1] = -math.inf  # Which keeps it out of the scan.
        bits = np.uint64(0)
        for arm in range(len(self.a)):
            bits = bits >> np.uint64(8) if arm & 7 else rng.bits()
            part, start, length = np.int64(bits) & 255, self.tails[arm, 1], self.tails[arm, 2]
            may_win = (start + length * _PARTS[part] > top) & (
                start + length * _PARTS[part + 1] < 1
            )
            self.draws[arm] = -top
            if rarely(may_win | (top < self.tails[arm, 0])):
                draw = self.draws[arm] = _draw_above(self, arm, top, part, rng)
                if draw > top:
                    best, top = arm, draw
        self.draws[first] = first_draw
        return int(best)

    def all_draws(self) -> Floats:
        """The last draws, with the skipped ones made now, from another stream. Plain Python."""
        shares = np.random.default_rng(self.draws.max().view(np.uint64)).random(len(self.a))
        below = shares * scipy.special.betainc(self.a, self.b, np.abs(self.draws))
        return np.where(self.draws < 0, scipy.special.betaincinv(self.a, self.b, below), self.draws)


@compiled_apart
def _beta(a: float, b: float, rng: Random) -> float:
    x = gamma_from_one(rng, a)
    return x / (x + gamma_from_one(rng, b))


@compiled
def _log_kernel(a: float, b: float, x: float) -> float:
    return (a - 1) * math.log(x) + (b - 1) * math.log(1 - x)


@compiled
def _draw_above(beliefs: BetaBeliefs, arm: int, top: float, part: np.int64, rng: Random) -> float:
    """An arm's draw, or -top if that is only known to be lower."""
    a, b, tails = beliefs.a[arm], beliefs.b[arm], beliefs.tails
    if top < tails[arm, 0]:
        return _beta(a, b, rng)
    x = tails[arm, 1] - tails[arm, 2] * math.log((part + 1 - rng.uniform()) / 256)
    if not top < x < 1:
        return -top
    envelope = tails[arm, 3] - (x - tails[arm, 0]) / tails[arm, 2]
    return x if rng.uniform() < math.exp(_log_kernel(a, b, x) - envelope) else -top


@compiled_apart
def _fit_envelope(a: float, b: float, tails: Floats, arm: int) -> None:
    if b == 1:  # The density rises to the end, so this envelope falls to meet it there.
        length = 1 / (math.e * a)
        tails[arm, 0] = tails[arm, 1] = 1 - length
        tails[arm, 2], tails[arm, 3] = length, 1.0
        return
    mean = a / (a + b)
    knee = mean + min(1.5 * math.sqrt(mean * (1 - mean) / (a + b + 1)), 0.7 * (1 - mean))
    slope = (b - 1) / (1 - knee) - (a - 1) / knee
    tails[arm, 0] = math.inf
    if slope > 0:
        log_kernel = _log_kernel(a, b, knee)
        log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
        log_mass = log_kernel - log_beta - math.log(slope)
        if log_mass < 0:
            tails[arm, 0], tails[arm, 1] = knee, knee + log_mass / slope
            tails[arm, 2], tails[arm, 3] = 1 / slope, log_kernel
