"""Bandits whose means move during a run."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import largest
from ...kernel.compiling import Ints, constant, int_cell
from ...kernel.random import Random
from ...kernel.rewards import Scatter
from ..distributions import MOST_ARMS, Distribution
from ..goals import MOST_PULLS
from ..laws import Law
from ..problems import Refusal
from ..spec import Number, Spec, Whole, setting
from .base import Bandit, Process, Scattered, Scene
from .stationary import EXAMPLE_ARMS
from .tables import ArmTables, TabledBandit


class Phase(Spec):
    pulls: Whole = setting("Pulls", "How long it lasts.", example=500, ge=1, le=MOST_PULLS)
    arms: tuple[Distribution, ...] = setting("Arms", example=EXAMPLE_ARMS)


class PhasesProcess(NamedTuple):
    tables: ArmTables
    lengths: Ints
    next_change: Ints

    def begin(self, scene: Scene, rng: Random) -> None:
        self.tables.turn_to(scene, 0)

    def drift(self, scene: Scene, pulls: int, rng: Random) -> None:
        if pulls == self.next_change[0]:
            phase = (self.tables.current[0] + 1) % len(self.lengths)
            self.tables.turn_to(scene, phase)
            self.next_change[0] += self.lengths[phase]

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.tables.draw(scene, arm, rng)


class AbruptChanges(TabledBandit, kind="abrupt", title="Abrupt changes"):
    """The arms change all at once, from one phase to the next, and the policy is not told. After
    the last phase the first returns."""

    group = "Drifting"
    tables_field = "phases"

    phases: tuple[Phase, ...] = setting(
        "Phases",
        example=(Phase(pulls=500, arms=EXAMPLE_ARMS), Phase(pulls=500, arms=EXAMPLE_ARMS[::-1])),
        min_length=1,
        max_length=100,
    )

    def process(self) -> Process:
        lengths = constant([phase.pulls for phase in self.phases], np.int64)
        return PhasesProcess(self.arm_tables(), lengths, int_cell(self.phases[0].pulls))


class WalkProcess(NamedTuple):
    low: float
    high: float
    step_sd: float
    scatter: Scatter

    def begin(self, scene: Scene, rng: Random) -> None:
        for arm in range(len(scene.means)):
            scene.means[arm] = self.low + (self.high - self.low) * rng.uniform()
        scene.best[0] = largest(scene.means)

    def drift(self, scene: Scene, pulls: int, rng: Random) -> None:
        for arm in range(len(scene.means)):
            mean = scene.means[arm] + self.step_sd * rng.normal()
            while not self.low <= mean <= self.high:
                mean = 2 * (self.low if mean < self.low else self.high) - mean
            scene.means[arm] = mean
        scene.best[0] = largest(scene.means)

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.scatter.around(scene.means[arm], rng)


class RandomWalk(Scattered, Bandit, kind="random-walk", title="Random walks"):
    """Each mean starts anywhere between two walls, takes a small normal step after every pull,
    and bounces off the walls."""

    group = "Drifting"
    is_stationary = False

    count: Whole = setting("Arms", default=5, ge=2, le=MOST_ARMS)
    step: Number = setting("Step", "The deviation of one step.", default=0.01, ge=0)
    low: Number = setting("Lowest mean", default=0.0)
    high: Number = setting("Highest mean", default=1.0)

    def check(self) -> None:
        if self.high <= self.low:
            raise Refusal("high", f"must be more than low, which is {self.low:g}")
        if self.step > self.high - self.low:
            raise Refusal("step", "must be at most the distance between the walls")
        self.check_means("low", self.low)
        self.check_means("high", self.high)

    @property
    def size(self) -> int:
        return self.count

    @property
    def mean_range(self) -> tuple[float, float]:
        return self.low, self.high

    def typical_arms(self) -> Sequence[Law]:
        return self.arms_between(self.low, self.high)

    def process(self) -> Process:
        return WalkProcess(self.low, self.high, self.step, self.scatter())
