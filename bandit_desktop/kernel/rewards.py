"""Arms as data, so that a policy compiles once for every mix of distributions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .compiling import Floats, Ints, compiled_apart, constant
from .random import Random

BERNOULLI, NORMAL, UNIFORM, BETA, EXPONENTIAL, POISSON, LOG_NORMAL, STUDENT, LISTED = range(9)


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to sample one distribution, given its mean."""

    family: int
    a: float = 0.0
    b: float = 0.0
    values: Sequence[float] = ()
    weights: Sequence[float] = ()


class RewardTable(NamedTuple):
    """One row for each distribution. Listed values are ragged: a row's run from its start."""

    families: Ints
    parameters: Floats
    starts: Ints
    values: Floats
    cumulative: Floats  # Of the weights within each row, which need not sum to 1.

    @classmethod
    def of(cls, recipes: Sequence[Recipe]) -> "RewardTable":
        return cls(
            constant([recipe.family for recipe in recipes], np.int64),
            constant([(recipe.a, recipe.b) for recipe in recipes]),
            constant(np.cumsum([0, *(len(recipe.values) for recipe in recipes)]), np.int64),
            constant([value for recipe in recipes for value in recipe.values]),
            constant(np.concatenate([np.cumsum(recipe.weights) for recipe in recipes])),
        )

    def changeable(self) -> "RewardTable":
        """One whose weights belong to a run, so that they can be redrawn."""
        return self._replace(cumulative=self.cumulative.copy())

    def draw_row(self, row: int, mean: float, rng: Random) -> float:
        family = self.families[row]
        if family == BERNOULLI:
            return rng.coin(mean)
        if family == LISTED:
            first, count = self.starts[row], self.starts[row + 1] - self.starts[row]
            target = rng.uniform() * self.cumulative[first + count - 1]
            while count > 1:
                half = count >> 1
                first += half * (self.cumulative[first + half - 1] <= target)
                count -= half
            return float(self.values[first])
        if family == NORMAL:
            return mean + float(self.parameters[row, 0]) * rng.normal()
        return _draw_rarer(family, mean, self.parameters[row, 0], self.parameters[row, 1], rng)

    def redraw_weights(self, row: int, concentrations: Floats, rng: Random) -> float:
        """Give a listed row Dirichlet weights, and return its new mean."""
        weight = moment = 0.0
        for index in range(self.starts[row], self.starts[row + 1]):
            share = rng.gamma(concentrations[index])
            weight += share
            moment += share * self.values[index]
            self.cumulative[index] = weight
        return moment / weight


@compiled_apart
def _draw_rarer(family: int, mean: float, a: float, b: float, rng: Random) -> float:
    if family == UNIFORM:
        return a + (b - a) * rng.uniform()
    if family == BETA:
        return rng.beta(a, b)
    if family == EXPONENTIAL:
        return mean * rng.exponential()
    if family == POISSON:
        return rng.poisson(mean)
    z = rng.normal()
    if family == LOG_NORMAL:
        return math.exp(a + b * z)
    return mean + a * z * math.sqrt(b / (2 * rng.gamma(b / 2)))


class Scatter(NamedTuple):
    """Rewards around means that are worked out as the run goes: Bernoulli, or else normal."""

    is_bernoulli: bool
    sd: float

    def around(self, mean: float, rng: Random) -> float:
        if self.is_bernoulli:
            return rng.coin(mean)
        return mean + self.sd * rng.normal()
