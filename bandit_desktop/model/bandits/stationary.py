"""Bandits whose arms stay the same throughout a run."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import largest, sort_by_score
from ...kernel.compiling import Flags, Floats, Ints, compiled, constant
from ...kernel.random import Random
from ...kernel.rewards import BERNOULLI, RewardTable, Scatter
from ..distributions import MOST_ARMS, Bernoulli, Distribution, Observed, Uniform
from ..laws import Law, Listed
from ..problems import Refusal
from ..spec import LARGEST, Name, Number, Whole, setting
from .base import Bandit, Process, Scattered, Scene

EXAMPLE_ARMS = (Bernoulli(p=0.4), Bernoulli(p=0.5), Bernoulli(p=0.6))


def copies(arms: Sequence[Distribution]) -> list[Distribution]:
    """One entry for each arm, where a row may stand for several."""
    return [arm for arm in arms for _ in range(arm.count)]


def names_of(arms: Sequence[Distribution]) -> list[str]:
    names: list[str] = []
    for arm in arms:
        for copy in range(arm.count):
            own = arm.name if arm.count == 1 else f"{arm.name} {copy + 1}"
            names.append(own if arm.name else f"Arm {len(names) + 1}")
    return names


def means_of(arms: Sequence[Law]) -> Floats:
    """The arms' means, with those that miss the best only by rounding made equal to it."""
    means = np.array([arm.expectation for arm in arms])
    means[means >= means.max() - 1e-14 * np.abs(means).max()] = means.max()
    return means


def check_arm_count(arms: Sequence[Distribution]) -> None:
    count = sum(arm.count for arm in arms)
    if not 2 <= count <= MOST_ARMS:
        raise Refusal("arms", f"a bandit needs from 2 to {MOST_ARMS:,} arms, and has {count:,}")


@compiled
def _set_means(scene: Scene, means: Floats, best: float) -> None:
    scene.best[0] = best
    for arm in range(len(means)):
        scene.means[arm] = means[arm]


class Coins(NamedTuple):
    means: Floats
    best: float

    def begin(self, scene: Scene, rng: Random) -> None:
        _set_means(scene, self.means, self.best)

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return rng.coin(scene.means[arm])


class FixedArms(NamedTuple):
    table: RewardTable
    means: Floats
    best: float

    def begin(self, scene: Scene, rng: Random) -> None:
        _set_means(scene, self.means, self.best)

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.table.draw_row(arm, scene.means[arm], rng)


class UncertainArms(NamedTuple):
    """Arms of which some are drawn, for each run, from their posterior given data."""

    table: RewardTable
    means: Floats
    uncertain: Flags
    concentrations: Floats  # Alongside the table's values.

    def begin(self, scene: Scene, rng: Random) -> None:
        for arm in range(len(self.means)):
            scene.means[arm] = self.means[arm]
            if self.uncertain[arm]:
                scene.means[arm] = self.table.redraw_weights(arm, self.concentrations, rng)
        scene.best[0] = largest(scene.means)

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.table.draw_row(arm, scene.means[arm], rng)


class Listing(Bandit):
    """A bandit that can list its arms."""

    @abstractmethod
    def listed_arms(self) -> Sequence[Distribution]: ...

    def typical_arms(self) -> Sequence[Law]:
        return self.listed_arms()

    def process(self) -> Process:
        return self._fixed_arms

    @cached_property
    def _fixed_arms(self) -> FixedArms:
        arms = self.listed_arms()
        table, means = RewardTable.of([arm.recipe() for arm in arms]), constant(means_of(arms))
        return FixedArms(table, means, float(means.max()))

    def plain_process(self) -> Process | None:
        table, means, best = self._fixed_arms
        return Coins(means, best) if (table.families == BERNOULLI).all() else None


class Arms(Listing, kind="arms", title="Arms that I list"):
    """Each arm has its own distribution of rewards, the same in every run."""

    arms: tuple[Distribution, ...] = setting("Arms", example=EXAMPLE_ARMS, max_length=MOST_ARMS)
    posterior: bool = setting(
        "Allow for uncertain data",
        "Each run draws observed arms from their posterior. Off, the data are taken as the truth.",
        default=True,
        advanced=True,
    )

    def check(self) -> None:
        check_arm_count(self.arms)

    @cached_property
    def size(self) -> int:
        return sum(arm.count for arm in self.arms)

    @cached_property
    def names(self) -> Sequence[str]:
        return names_of(self.arms)

    @cached_property
    def is_uncertain(self) -> bool:
        """Whether runs draw some arms from data, so that the listed arms are only estimates."""
        return self.posterior and any(isinstance(arm, Observed) for arm in self.arms)

    def listed_arms(self) -> Sequence[Distribution]:
        return copies(self.arms)

    def typical_arms(self) -> Sequence[Law]:
        if not self.is_uncertain:
            return self.listed_arms()
        arms: list[Law] = [
            arm.predicted if type(arm) is Observed else arm for arm in self.listed_arms()
        ]
        if self.noise > 1:  # Rewards then reach furthest when a drawn mean is at an extreme.
            ends = {arm.support for arm in self.arms if isinstance(arm, Observed)}
            arms += [Listed(pair, weights) for pair in ends for weights in ((1, 0), (0, 1))]
        return arms

    def process(self) -> Process:
        return self._uncertain_arms if self.is_uncertain else self._fixed_arms

    @cached_property
    def _uncertain_arms(self) -> UncertainArms:
        arms = self.listed_arms()
        parts = [
            arm.concentrations if isinstance(arm, Observed) else arm.recipe().weights
            for arm in arms
        ]
        uncertain = constant([isinstance(arm, Observed) for arm in arms], np.bool_)
        table, means, _ = self._fixed_arms
        return UncertainArms(table.changeable(), means, uncertain, constant(np.concatenate(parts)))


class OneBest(Scattered, Listing, kind="one-best", title="One best arm, and a gap"):
    """One arm leads all the others by the same gap. Sweep the gap or the number of arms to see
    what makes a problem hard."""

    count: Whole = setting("Arms", default=5, ge=2, le=MOST_ARMS)
    best: Number = setting("Best mean", default=0.5)
    gap: Number = setting("Gap", "How far the other means lie below.", default=0.1, ge=0)

    def check(self) -> None:
        self.check_means("best", self.best)
        self.check_means("gap", self.best - self.gap)

    @property
    def size(self) -> int:
        return self.count

    def listed_arms(self) -> Sequence[Distribution]:
        return [self.arm_with(self.best), *[self.arm_with(self.best - self.gap)] * (self.count - 1)]


class ResponseCurve(Scattered, Listing, kind="response-curve", title="Values of a parameter"):
    """The arms are evenly spaced values of one parameter, such as a price or a learning rate.
    The mean reward is a bell-shaped curve that peaks at the best value."""

    parameter: Name = setting("Parameter", "Its name, for the axes.", default="Parameter")
    low: Number = setting("From", default=0.0)
    high: Number = setting("To", default=1.0)
    count: Whole = setting("Arms", "Values on the grid.", default=21, ge=2, le=MOST_ARMS)
    optimum: Number = setting("Best value", "Where the curve peaks.", default=0.7)
    width: Number = setting("Width", "The deviation of the bell.", default=0.3, ge=1e-30)
    floor: Number = setting("Mean far away", default=0.2)
    peak: Number = setting("Mean at the peak", default=0.8)

    def check(self) -> None:
        if self.high <= self.low:
            raise Refusal("high", f"must be more than low, which is {self.low:g}")
        self.check_means("floor", self.floor)
        self.check_means("peak", self.peak)

    @property
    def size(self) -> int:
        return self.count

    @property
    def positions(self) -> Floats:
        return np.linspace(self.low, self.high, self.count)

    @property
    def names(self) -> Sequence[str]:
        return [f"{position:.5g}" for position in self.positions]

    def response(self, positions: Floats) -> Floats:
        bell = np.exp(-(((positions - self.optimum) / self.width) ** 2) / 2)
        return self.floor + (self.peak - self.floor) * bell

    def listed_arms(self) -> Sequence[Distribution]:
        return [self.arm_with(mean) for mean in self.response(self.positions).tolist()]


class DrawnArms(NamedTuple):
    """Means drawn for each run and then ranked, so that the first arm is always the best."""

    prior: RewardTable
    prior_mean: float
    scatter: Scatter
    drawn: Floats
    ranking: Ints

    def begin(self, scene: Scene, rng: Random) -> None:
        for arm in range(len(self.drawn)):
            self.drawn[arm] = self.prior.draw_row(0, self.prior_mean, rng)
        sort_by_score(self.ranking, len(self.ranking), self.drawn)
        for rank in range(len(self.drawn)):
            scene.means[rank] = self.drawn[self.ranking[rank]]
        scene.best[0] = scene.means[0]

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.scatter.around(scene.means[arm], rng)


class RandomArms(Scattered, Bandit, kind="random-arms", title="Arms drawn anew for each run"):
    """Each run draws its own means, so results hold for a whole class of problems. The arms are
    named by their rank within each run."""

    count: Whole = setting("Arms", example=10, ge=2, le=MOST_ARMS)
    means: Distribution = setting("Means", "What the means are drawn from.", example=Uniform())

    def check(self) -> None:
        self.check_means("means", *self.means.support)
        if np.abs(self.means.quantile([1e-4, 1 - 1e-4])).max() > LARGEST:
            raise Refusal("means", f"would give means beyond {LARGEST:g}")
        if self.means.count != 1:
            raise Refusal(("means", "count"), "has no use here; set the count of the bandit")

    @property
    def size(self) -> int:
        return self.count

    @property
    def names(self) -> Sequence[str]:
        return ["Best", *(f"Rank {rank}" for rank in range(2, self.count + 1))]

    @property
    def mean_range(self) -> tuple[float, float]:
        return self.means.support

    def typical_arms(self) -> Sequence[Law]:
        if self.rewards == "bernoulli":
            return self.arms_between(*self.means.support)
        ranks = np.unique([1, self.count // 2, self.count - 1, self.count])
        return [self.arm_with(mean) for mean in self.means.quantile(ranks / (self.count + 1))]

    def process(self) -> Process:
        return DrawnArms(
            RewardTable.of([self.means.recipe()]),
            self.means.expectation,
            self.scatter(),
            np.zeros(self.count),
            np.arange(self.count),
        )
