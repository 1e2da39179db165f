"""Bandits where the best arm depends on a context that the policy sees before it chooses."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import largest, sample
from ...kernel.compiling import Floats, compiled, constant
from ...kernel.random import Random
from ...kernel.rewards import Scatter
from ..distributions import Distribution
from ..laws import Law
from ..spec import Name, Number, Spec, Whole, setting
from .base import Bandit, Process, Scattered, Scene
from .stationary import EXAMPLE_ARMS
from .tables import ArmTables, TabledBandit

MOST_FEATURES = 100
MOST_STATES = 100
GRID_SIDE = 60


class State(Spec):
    name: Name = setting("Name", default="")
    weight: Number = setting("Weight", "How often it comes, against the others.", default=1.0, gt=0)
    arms: tuple[Distribution, ...] = setting("Arms", example=EXAMPLE_ARMS)


class StatesProcess(NamedTuple):
    tables: ArmTables
    probabilities: Floats

    def begin(self, scene: Scene, rng: Random) -> None:
        pass

    def arrive(self, scene: Scene, rng: Random) -> bool:
        scene.context[scene.state[0]] = 0.0
        scene.state[0] = sample(self.probabilities, rng)
        scene.context[scene.state[0]] = 1.0
        self.tables.turn_to(scene, scene.state[0])
        return True

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.tables.draw(scene, arm, rng)

    def means_at(self, contexts: Floats) -> Floats:
        return contexts @ self.tables.means


class States(TabledBandit, kind="states", title="A few states, each with its own arms"):
    """Each decision comes in one of a few states, such as kinds of visitor, and each state has its
    own table of arms. Linear policies see the state as one feature that is 1 among zeros."""

    group = "Contextual"
    tables_field = "states"

    states: tuple[State, ...] = setting(
        "States",
        example=(State(arms=EXAMPLE_ARMS), State(arms=EXAMPLE_ARMS[::-1])),
        min_length=1,
        max_length=MOST_STATES,
    )

    @property
    def context_size(self) -> int:
        return len(self.states)

    @property
    def state_names(self) -> Sequence[str]:
        return [state.name or f"State {number + 1}" for number, state in enumerate(self.states)]

    def probe_contexts(self) -> Floats:
        return np.eye(len(self.states))

    def process(self) -> Process:
        weights = np.array([state.weight for state in self.states])
        return StatesProcess(self.arm_tables(), constant(weights / weights.sum()))


class FeatureBandit(Bandit):
    """The context is features drawn uniformly from -1 to 1, followed by a constant 1."""

    group = "Contextual"
    is_stationary = False

    count: Whole = setting("Arms", default=3, ge=2, le=1000)
    features: Whole = setting("Features", default=2, ge=1, le=MOST_FEATURES)

    @property
    def size(self) -> int:
        return self.count

    @property
    def context_size(self) -> int:
        return self.features + 1

    def probe_contexts(self) -> Floats | None:
        if self.features != 2:
            return None
        centres = (np.arange(GRID_SIDE) + 0.5) * 2 / GRID_SIDE - 1
        first, second = np.meshgrid(centres, centres)
        return np.column_stack([first.ravel(), second.ravel(), np.ones(first.size)])


@compiled
def _draw_features(context: Floats, rng: Random) -> None:
    for feature in range(len(context) - 1):
        context[feature] = 2 * rng.uniform() - 1
    context[len(context) - 1] = 1.0


class LinearProcess(NamedTuple):
    weights: Floats  # By feature, then arm. Each arm's have this length:
    length: float
    is_logistic: bool
    scatter: Scatter

    def begin(self, scene: Scene, rng: Random) -> None:
        features, arms = self.weights.shape
        for arm in range(arms):
            squares = 0.0
            for feature in range(features):
                self.weights[feature, arm] = rng.normal()
                squares += self.weights[feature, arm] ** 2
            for feature in range(features):
                self.weights[feature, arm] *= self.length / math.sqrt(squares)

    def arrive(self, scene: Scene, rng: Random) -> bool:
        _draw_features(scene.context, rng)
        features, arms = self.weights.shape
        for arm in range(arms):
            score = 0.0
            for feature in range(features):
                score += self.weights[feature, arm] * scene.context[feature]
            scene.means[arm] = 1 / (1 + math.exp(-score)) if self.is_logistic else score
        scene.best[0] = largest(scene.means)
        return True

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.scatter.around(scene.means[arm], rng)

    def means_at(self, contexts: Floats) -> Floats:
        scores = contexts[:, :-1] @ self.weights
        return 1 / (1 + np.exp(-scores)) if self.is_logistic else scores


class Linear(FeatureBandit, kind="linear", title="Linear rewards"):
    """An arm's mean is a weighted sum of the features, which are uniform from -1 to 1. Each run
    draws every arm's weights as a random direction of length 1. Rewards are normal."""

    sd: Number = setting("SD", "The standard deviation of the rewards.", default=0.5, ge=0)

    @property
    def mean_range(self) -> tuple[float, float]:
        return -math.sqrt(self.features), math.sqrt(self.features)

    def typical_arms(self) -> Sequence[Law]:
        return Scattered(rewards="normal", sd=self.sd).arms_between(-0.5, 0.5)

    def process(self) -> Process:
        weights = np.zeros((self.features, self.count))
        return LinearProcess(weights, 1.0, False, Scatter(False, self.sd))


class Logistic(FeatureBandit, kind="logistic", title="Logistic rewards (likes)"):
    """The chance of a like is the logistic function of a weighted sum of the features, which are
    uniform from -1 to 1. Each run draws every arm's weights as a random direction."""

    steepness: Number = setting(
        "Steepness", "The length of each arm's weights.", default=3.0, ge=0, le=50
    )

    def typical_arms(self) -> Sequence[Law]:
        return Scattered().arms_between(0.0, 1.0)

    def process(self) -> Process:
        weights = np.zeros((self.features, self.count))
        return LinearProcess(weights, self.steepness, True, Scatter(True, 0.0))


@compiled
def _ring_mean(distance: float, arm: int, arms: int) -> float:
    """0.9 in the middle of the arm's own ring, falling to 0.1. The rings have equal areas."""
    offset = min(distance / 1.25, 1.0) * arms - (arm + 0.5)
    return 0.1 + 0.8 / (1 + (1.6 * offset) ** 4)


class RingsProcess(NamedTuple):
    scatter: Scatter
    arms: int

    def begin(self, scene: Scene, rng: Random) -> None:
        pass

    def arrive(self, scene: Scene, rng: Random) -> bool:
        _draw_features(scene.context, rng)
        distance = scene.context[0] ** 2 + scene.context[1] ** 2
        for arm in range(self.arms):
            scene.means[arm] = _ring_mean(distance, arm, self.arms)
        scene.best[0] = largest(scene.means)
        return True

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.scatter.around(scene.means[arm], rng)

    def means_at(self, contexts: Floats) -> Floats:
        distances = (contexts[:, :2] ** 2).sum(axis=1)
        means = np.vectorize(_ring_mean)(distances[:, None], np.arange(self.arms), self.arms)
        return np.asarray(means)


class Rings(Scattered, FeatureBandit, kind="rings", title="Rings (not linear)"):
    """Each arm is best in one ring around the origin of the first two features; any others are
    distractions. No straight line separates rings, so linear policies cannot learn them."""

    count: Whole = setting("Arms", default=2, ge=2, le=1000)
    features: Whole = setting("Features", default=2, ge=2, le=MOST_FEATURES)

    def check(self) -> None:
        self.check_means("rewards", 0.1, 0.9)

    @property
    def mean_range(self) -> tuple[float, float]:
        return 0.1, 0.9

    def typical_arms(self) -> Sequence[Law]:
        return self.arms_between(0.1, 0.9)

    def process(self) -> Process:
        return RingsProcess(self.scatter(), self.count)
