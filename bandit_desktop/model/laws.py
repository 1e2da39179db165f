"""Probability laws: what is known exactly about an arm, or about what a policy sees of it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..kernel.compiling import Floats


class Law(ABC):
    """A distribution of numbers."""

    @property
    @abstractmethod
    def expectation(self) -> float: ...

    @property
    @abstractmethod
    def variance(self) -> float: ...

    @property
    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf

    @property
    def is_normal(self) -> bool:
        return False

    @property
    def atoms(self) -> tuple[Floats, Floats] | None:
        """The values, rising, and their probabilities, if the law is discrete."""
        return None

    @abstractmethod
    def cdf(self, x: ArrayLike) -> Floats: ...

    @abstractmethod
    def quantile(self, share: ArrayLike) -> Floats: ...

    def pdf(self, x: ArrayLike) -> Floats:
        """The density, which is 0 for a discrete law."""
        return np.zeros_like(x, dtype=float)


class DiscreteLaw(Law):
    """A law that follows from its values and their weights.

    Its moments use plain Python, which for thousands of arms with a few values beats NumPy.
    """

    @abstractmethod
    def weighted_values(self) -> tuple[Sequence[float], Sequence[float]]: ...

    @cached_property
    def atoms(self) -> tuple[Floats, Floats]:
        listed, weights = (np.array(part, float) for part in self.weighted_values())
        if (listed[1:] <= listed[:-1]).any():
            listed, places = np.unique(listed, return_inverse=True)
            weights = np.bincount(places, weights).astype(float)
        return listed, weights / weights.sum()

    @cached_property
    def _moments(self) -> tuple[float, float, float, float]:
        values, weights = self.weighted_values()
        total, low, high = math.fsum(weights), min(values), max(values)
        mean = low if low == high else math.fsum(map(mul, values, weights)) / total
        squares = [(value - mean) ** 2 for value in values]
        return mean, sum(map(mul, squares, weights)) / total, low, high

    @property
    def expectation(self) -> float:
        return self._moments[0]

    @property
    def variance(self) -> float:
        return self._moments[1]

    @property
    def support(self) -> tuple[float, float]:
        return self._moments[2:]

    def cdf(self, x: ArrayLike) -> Floats:
        values, probabilities = self.atoms
        steps = np.concatenate([[0.0], np.minimum(probabilities.cumsum()[:-1], 1), [1.0]])
        return np.asarray(steps[np.searchsorted(values, np.asarray(x), "right")])

    def quantile(self, share: ArrayLike) -> Floats:
        values, probabilities = self.atoms
        return np.asarray(values[np.searchsorted(probabilities.cumsum()[:-1], np.asarray(share))])


@dataclass(frozen=True, eq=False)
class Listed(DiscreteLaw):
    values: Sequence[float]
    weights: Sequence[float]

    def weighted_values(self) -> tuple[Sequence[float], Sequence[float]]:
        return self.values, self.weights


@dataclass(frozen=True, eq=False)
class Stretched(Law):
    """A law whose distances from the mean are multiplied by a positive factor."""

    law: Law
    factor: float

    @property
    def expectation(self) -> float:
        return self.law.expectation

    @property
    def variance(self) -> float:
        return self.law.variance * self.factor**2

    @property
    def support(self) -> tuple[float, float]:
        low, high = _stretch(self.law.support, self.expectation, self.factor)
        return float(low), float(high)

    @property
    def is_normal(self) -> bool:
        return self.law.is_normal

    @property
    def atoms(self) -> tuple[Floats, Floats] | None:
        if (atoms := self.law.atoms) is None:
            return None
        return _stretch(atoms[0], self.expectation, self.factor), atoms[1]

    def cdf(self, x: ArrayLike) -> Floats:
        return self.law.cdf(_stretch(x, self.expectation, 1 / self.factor))

    def quantile(self, share: ArrayLike) -> Floats:
        return _stretch(self.law.quantile(share), self.expectation, self.factor)

    def pdf(self, x: ArrayLike) -> Floats:
        return self.law.pdf(_stretch(x, self.expectation, 1 / self.factor)) / self.factor


@dataclass(frozen=True, eq=False)
class BatchMean(Law):
    """The mean of several draws. Its moments and range are exact. Its shape is taken as normal,
    except that the chances of a mean of two-valued draws are binomial."""

    law: Law
    size: int

    @property
    def expectation(self) -> float:
        return self.law.expectation

    @property
    def variance(self) -> float:
        return self.law.variance / self.size

    @property
    def support(self) -> tuple[float, float]:
        return self.law.support

    @property
    def is_normal(self) -> bool:
        return self.law.is_normal

    @property
    def _shape(self) -> Law:
        if math.isinf(self.variance) or self.variance == 0:
            return self.law
        return Gaussian(self.expectation, math.sqrt(self.variance))

    def cdf(self, x: ArrayLike) -> Floats:
        if (atoms := self.law.atoms) is None or len(atoms[0]) != 2:
            return self._shape.cdf(x)
        (low, high), chance = atoms[0], atoms[1][1]
        highs = np.floor(np.subtract(x, low) / (high - low) * self.size + 1e-9)
        below = scipy.special.bdtr(highs.clip(0, self.size), self.size, chance)
        return np.where(highs < 0, 0.0, below)

    def quantile(self, share: ArrayLike) -> Floats:
        return self._shape.quantile(share)

    def pdf(self, x: ArrayLike) -> Floats:
        return self._shape.pdf(x)


@dataclass(frozen=True, eq=False)
class Gaussian(Law):
    """A normal law with a positive deviation."""

    centre: float
    deviation: float

    @property
    def expectation(self) -> float:
        return self.centre

    @property
    def variance(self) -> float:
        return self.deviation**2

    @property
    def is_normal(self) -> bool:
        return True

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(scipy.special.ndtr(np.subtract(x, self.centre) / self.deviation))

    def quantile(self, share: ArrayLike) -> Floats:
        return np.asarray(self.centre + self.deviation * scipy.special.ndtri(share))

    def pdf(self, x: ArrayLike) -> Floats:
        z = np.subtract(x, self.centre) / self.deviation
        return np.asarray(np.exp(-z * z / 2) / (self.deviation * math.sqrt(2 * math.pi)))


def with_noise(law: Law, factor: float) -> Law:
    """The law with the same mean and `factor` times the spread."""
    if factor == 1:
        return law
    if factor == 0:
        return Listed([law.expectation], [1.0])
    if isinstance(law, DiscreteLaw) and math.isfinite(law.support[1]):
        mean, (values, weights) = law.expectation, law.weighted_values()
        return Listed([mean + factor * (value - mean) for value in values], weights)
    return Stretched(law, factor)


def _stretch(x: ArrayLike, centre: float, factor: float) -> Floats:
    return np.asarray(centre + factor * np.subtract(x, centre))
