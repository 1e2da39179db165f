"""What a policy has seen. The engine keeps these books, so that no policy needs to."""

from typing import NamedTuple

import numpy as np

from .compiling import Floats, rarely


class Seen(NamedTuple):
    """What a rule is shown when it selects or updates. The arrays are only for reading."""

    t: int  # Observations so far.
    counts: Floats  # Of observations, by arm.
    means: Floats  # Of each arm's observations; 0 before the first.
    context: Floats
    state: int


class Ledger(NamedTuple):
    """Counts and sample means.

    Sums run in units above an origin, so that two-valued rewards add as exact zeros and ones and
    equal records tie exactly, whatever the two values are.
    """

    counts: Floats
    sums: Floats
    means: Floats
    origin: float
    unit: float

    @classmethod
    def blank(cls, arms: int, origin: float = 0.0, unit: float = 1.0) -> "Ledger":
        return cls(np.zeros(arms), np.zeros(arms), np.zeros(arms), origin, unit)

    def enter(self, arm: int, observation: float, weight: float) -> None:
        """Add an observation, or take it back with a weight of -1."""
        count = self.counts[arm] + weight
        if rarely(self.unit != 1):
            amount = self.sums[arm] + weight * (observation - self.origin) / self.unit
            mean = self.unit * (amount / count)
        else:
            amount = self.sums[arm] + weight * (observation - self.origin)
            mean = amount / count
        self.counts[arm], self.sums[arm], self.means[arm] = count, amount, self.origin + mean
