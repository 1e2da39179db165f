"""The kinds of arm. Each declares its settings, its exact law and how the engine samples it."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
import scipy
from numpy.typing import ArrayLike
from pydantic import Field

from ..kernel import rewards
from ..kernel.compiling import Floats
from ..kernel.rewards import Recipe
from .laws import DiscreteLaw, Gaussian, Law, Listed
from .problems import Refusal
from .spec import SMALLEST, Kind, Name, Number, Whole, setting

MOST_ARMS = 10_000
MOST_VALUES = 1_000


class Distribution(Kind, Law):
    """An arm: the distribution of its rewards."""

    name: Name = setting("Name", default="")
    count: Whole = setting(
        "Copies", "How many arms are like this.", default=1, ge=1, le=MOST_ARMS, advanced=True
    )

    @abstractmethod
    def recipe(self) -> Recipe: ...


class Bernoulli(Distribution, DiscreteLaw, kind="bernoulli", title="Bernoulli"):
    """Pays 1 with probability p and otherwise 0: a click, a sale, a like."""

    p: Number = setting("p", "The chance of a 1.", example=0.5, ge=0, le=1)

    def weighted_values(self) -> tuple[Sequence[float], Sequence[float]]:
        return (0.0, 1.0), (1 - self.p, self.p)

    @property
    def expectation(self) -> float:
        return self.p

    def recipe(self) -> Recipe:
        return Recipe(rewards.BERNOULLI)


class Normal(Distribution, kind="normal", title="Normal"):
    """The bell curve. Its rewards have no bounds."""

    mean: Number = setting("Mean", example=0.0)
    sd: Number = setting("SD", "The standard deviation.", default=1.0, ge=0)

    @property
    def _shape(self) -> Law:
        return Gaussian(self.mean, self.sd) if self.sd else Listed([self.mean], [1.0])

    @property
    def expectation(self) -> float:
        return self.mean

    @property
    def variance(self) -> float:
        return self.sd**2

    @property
    def support(self) -> tuple[float, float]:
        return self._shape.support

    @property
    def is_normal(self) -> bool:
        return True

    @property
    def atoms(self) -> tuple[Floats, Floats] | None:
        return self._shape.atoms

    def cdf(self, x: ArrayLike) -> Floats:
        return self._shape.cdf(x)

    def quantile(self, share: ArrayLike) -> Floats:
        return self._shape.quantile(share)

    def pdf(self, x: ArrayLike) -> Floats:
        return self._shape.pdf(x)

    def recipe(self) -> Recipe:
        return Recipe(rewards.NORMAL, self.sd)


class Uniform(Distribution, kind="uniform", title="Uniform"):
    """Every reward between two bounds is equally likely."""

    low: Number = setting("Low", default=0.0)
    high: Number = setting("High", default=1.0)

    def check(self) -> None:
        if self.high <= self.low:
            raise Refusal("high", f"must be more than low, which is {self.low:g}")

    @property
    def expectation(self) -> float:
        return (self.low + self.high) / 2

    @property
    def variance(self) -> float:
        return (self.high - self.low) ** 2 / 12

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(np.clip(np.subtract(x, self.low) / (self.high - self.low), 0, 1))

    def quantile(self, share: ArrayLike) -> Floats:
        return np.asarray(self.low + np.multiply(share, self.high - self.low))

    def pdf(self, x: ArrayLike) -> Floats:
        return np.asarray((np.clip(x, self.low, self.high) == x) / (self.high - self.low))

    def recipe(self) -> Recipe:
        return Recipe(rewards.UNIFORM, self.low, self.high)


class Beta(Distribution, kind="beta", title="Beta"):
    """Rewards between 0 and 1 with mean a / (a + b). Larger a and b make them narrower."""

    a: Number = setting("a", "Pulls rewards towards 1.", example=2.0, ge=0.01, le=1e9)
    b: Number = setting("b", "Pulls rewards towards 0.", example=2.0, ge=0.01, le=1e9)

    @property
    def expectation(self) -> float:
        return self.a / (self.a + self.b)

    @property
    def variance(self) -> float:
        return self.expectation * (1 - self.expectation) / (self.a + self.b + 1)

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(scipy.special.betainc(self.a, self.b, np.clip(x, 0, 1)))

    def quantile(self, share: ArrayLike) -> Floats:
        return np.asarray(scipy.special.betaincinv(self.a, self.b, share))

    def pdf(self, x: ArrayLike) -> Floats:
        special, inside = scipy.special, np.clip(x, 0, 1)
        log = special.xlogy(self.a - 1, inside) + special.xlog1py(self.b - 1, -inside)
        return np.where(inside == x, np.exp(log - special.betaln(self.a, self.b)), 0.0)

    def recipe(self) -> Recipe:
        return Recipe(rewards.BETA, self.a, self.b)


class Exponential(Distribution, kind="exponential", title="Exponential"):
    """Positive rewards, mostly small and now and then large, like time spent on a page."""

    mean: Number = setting("Mean", example=1.0, ge=SMALLEST)

    @property
    def expectation(self) -> float:
        return self.mean

    @property
    def variance(self) -> float:
        return self.mean**2

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(-np.expm1(-np.maximum(x, 0) / self.mean))

    def quantile(self, share: ArrayLike) -> Floats:
        return np.asarray(-self.mean * scipy.special.log1p(np.negative(share)))

    def pdf(self, x: ArrayLike) -> Floats:
        return np.where(np.less(x, 0), 0.0, np.exp(-np.abs(x) / self.mean) / self.mean)

    def recipe(self) -> Recipe:
        return Recipe(rewards.EXPONENTIAL)


class Poisson(Distribution, DiscreteLaw, kind="poisson", title="Poisson"):
    """Counts of independent events, like items bought in a visit."""

    mean: Number = setting("Mean", example=3.0, gt=0, le=1e6)

    def weighted_values(self) -> tuple[Sequence[float], Sequence[float]]:
        reach = 10 * math.sqrt(self.mean) + 20  # Less than 1e-20 lies beyond.
        counts = np.arange(max(0, int(self.mean - reach)), int(self.mean + reach))
        log = counts * math.log(self.mean) - self.mean - scipy.special.gammaln(counts + 1)
        return counts.tolist(), np.exp(log).tolist()

    @property
    def expectation(self) -> float:
        return self.mean

    @property
    def variance(self) -> float:
        return self.mean

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    def recipe(self) -> Recipe:
        return Recipe(rewards.POISSON)


class LogNormal(Distribution, kind="log-normal", title="Log-normal"):
    """Positive rewards with a long tail, like revenue. Their logarithm is normal."""

    mu: Number = setting("μ", "The mean of the logarithm.", example=0.0, ge=-30, le=30)
    sigma: Number = setting("σ", "The deviation of the logarithm.", default=1.0, ge=1e-9, le=5)

    @property
    def expectation(self) -> float:
        return math.exp(self.mu + self.sigma**2 / 2)

    @property
    def variance(self) -> float:
        return math.expm1(self.sigma**2) * self.expectation**2

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    def cdf(self, x: ArrayLike) -> Floats:
        return Gaussian(self.mu, self.sigma).cdf(np.log(np.maximum(x, 1e-300)))

    def quantile(self, share: ArrayLike) -> Floats:
        return np.asarray(np.exp(Gaussian(self.mu, self.sigma).quantile(share)))

    def pdf(self, x: ArrayLike) -> Floats:
        positive = np.maximum(x, 1e-300)
        return np.asarray(Gaussian(self.mu, self.sigma).pdf(np.log(positive)) / positive)

    def recipe(self) -> Recipe:
        return Recipe(rewards.LOG_NORMAL, self.mu, self.sigma)


class StudentT(Distribution, kind="student-t", title="Student t"):
    """A bell with heavy tails. With 2 degrees of freedom or fewer its variance is infinite."""

    mean: Number = setting("Mean", example=0.0)
    scale: Number = setting("Scale", default=1.0, ge=SMALLEST)
    df: Number = setting("df", "Degrees of freedom; fewer mean heavier tails.", example=3.0, le=1e9)

    def check(self) -> None:
        if self.df <= 1:
            raise Refusal("df", "must be more than 1, or the arm has no mean")

    @property
    def expectation(self) -> float:
        return self.mean

    @property
    def variance(self) -> float:
        return self.scale**2 * self.df / (self.df - 2) if self.df > 2 else math.inf

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(scipy.special.stdtr(self.df, np.subtract(x, self.mean) / self.scale))

    def quantile(self, share: ArrayLike) -> Floats:
        return np.asarray(self.mean + self.scale * scipy.special.stdtrit(self.df, share))

    def pdf(self, x: ArrayLike) -> Floats:
        z = np.subtract(x, self.mean) / self.scale
        log = -(self.df + 1) / 2 * np.log1p(z * z / self.df) - scipy.special.betaln(
            0.5, self.df / 2
        )
        return np.asarray(np.exp(log) / (self.scale * math.sqrt(self.df)))

    def recipe(self) -> Recipe:
        return Recipe(rewards.STUDENT, self.scale, self.df)


class Categorical(Distribution, DiscreteLaw, kind="categorical", title="Categorical (stars)"):
    """One of a few values, each with its own probability, like a rating of 1 to 5 stars."""

    values: tuple[Number, ...] = setting(
        "Values", example=(1, 2, 3, 4, 5), min_length=1, max_length=MOST_VALUES
    )
    probabilities: tuple[Annotated[Number, Field(ge=0, le=1)], ...] = setting(
        "Probabilities", "One for each value; they sum to 1.", example=(0.1, 0.1, 0.2, 0.3, 0.3)
    )

    def check(self) -> None:
        _check_one_each("probabilities", self.probabilities, self.values)
        if abs(sum(self.probabilities) - 1) > 1e-6:
            raise Refusal("probabilities", f"must sum to 1, not {sum(self.probabilities):.7g}")

    def weighted_values(self) -> tuple[Sequence[float], Sequence[float]]:
        return self.values, self.probabilities

    def recipe(self) -> Recipe:
        return Recipe(rewards.LISTED, values=self.values, weights=self.probabilities)


class Constant(Distribution, DiscreteLaw, kind="constant", title="Constant"):
    """Always pays the same, so one pull tells all."""

    value: Number = setting("Value", example=0.5)

    def weighted_values(self) -> tuple[Sequence[float], Sequence[float]]:
        return (self.value,), (1.0,)

    def recipe(self) -> Recipe:
        return Recipe(rewards.LISTED, values=(self.value,), weights=(1.0,))


class Observed(Distribution, DiscreteLaw, kind="observed", title="Observed"):
    """Rewards that were really seen, and how often. A value never seen may be listed with 0.

    The data leave the true probabilities uncertain, so by default each run draws them from their
    Dirichlet posterior. The prior is worth one observation, spread evenly over the values. Within
    states or phases the observed shares are used as they are.
    """

    values: tuple[Number, ...] = setting(
        "Values", example=(0, 1), min_length=1, max_length=MOST_VALUES
    )
    counts: tuple[Annotated[Whole, Field(ge=0, le=10**15)], ...] = setting(
        "Counts", "How often each value was seen.", example=(90, 10)
    )

    def check(self) -> None:
        _check_one_each("counts", self.counts, self.values)
        if not any(self.counts):
            raise Refusal("counts", "must hold at least one observation")

    def weighted_values(self) -> tuple[Sequence[float], Sequence[float]]:
        return self.values, self.counts

    @property
    def concentrations(self) -> Floats:
        """The parameters of the Dirichlet posterior, one for each value."""
        return np.array(self.predicted.weights)

    @cached_property
    def predicted(self) -> Listed:
        """The law of a reward, averaged over the posterior."""
        return Listed(self.values, [count + 1 / len(self.counts) for count in self.counts])

    def recipe(self) -> Recipe:
        return Recipe(rewards.LISTED, values=self.values, weights=self.counts)


def _check_one_each(field: str, given: tuple[float, ...], values: tuple[float, ...]) -> None:
    if len(given) != len(values):
        raise Refusal(field, f"needs one for each of the {len(values)} values, not {len(given)}")
