"""Policies that keep no estimates, and learn their probabilities directly."""

from typing import NamedTuple

import numpy as np

from ...kernel.choosing import sample, softmax
from ...kernel.compiling import Floats, cell
from ...kernel.history import Seen
from ...kernel.random import Random
from ..spec import Number, setting
from ..task import Task
from .base import Names, Policy, Rule, Scaled
from .explanation import Explanation, percent, short
from .greedy import SUTTON_BARTO


class AutomatonRule(NamedTuple):
    reward_rate: float
    penalty_rate: float
    low: float
    span: float
    chances: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        return sample(self.chances, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        u = (reward - self.low) / self.span
        praise, blame = self.reward_rate * u, self.penalty_rate * (1 - u)
        kept = 1 - praise - blame
        own = kept * self.chances[arm] + praise
        # The tiny floor keeps chances out of the subnormal numbers, which are very slow.
        handed = blame / (len(self.chances) - 1) + 1e-200
        for other in range(len(self.chances)):
            self.chances[other] = kept * self.chances[other] + handed
        self.chances[arm] = own

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        chance = self.chances[arm]
        return Explanation(
            f"{names[arm]} was drawn with a chance of {percent(chance)}; the best reward would "
            f"make that {percent(chance + self.reward_rate * (1 - chance))}, and the worst "
            f"{percent(chance * (1 - self.penalty_rate))}.",
            probabilities=self.chances,
        )


class Automaton(Policy, kind="automaton", title="Learning automaton"):
    """Keeps a probability for each arm. A reward moves probability towards the pulled arm, and a
    miss moves it to the others. With equal rates it never settles; with no penalty it settles,
    now and then on the wrong arm; a small penalty lies between."""

    group = "Classic"
    formula = (
        r"p \leftarrow p + a \, u \, (e - p) + b \, (1 - u)(o - p)"
        "\n"
        r"e \text{: all on the pulled arm} \qquad o \text{: even on the others}"
    )
    source = "Narendra and Thathachar, Learning Automata: An Introduction (1989)"
    presets = {
        "Reward-penalty": {"reward_rate": 0.05, "penalty_rate": 0.05},
        "Reward-ε-penalty": {"reward_rate": 0.05, "penalty_rate": 0.005},
        "Reward-inaction": {"reward_rate": 0.05, "penalty_rate": 0.0},
    }

    reward_rate: Number = setting("Reward rate a", default=0.05, ge=0, le=1)
    penalty_rate: Number = setting("Penalty rate b", default=0.005, ge=0, le=1)

    def rule(self, task: Task) -> Rule:
        chances = np.full(task.arms, 1 / task.arms)
        return AutomatonRule(self.reward_rate, self.penalty_rate, *task.signal.bounds(), chances)


class Baseline(NamedTuple):
    """The mean of all rewards so far, or else 0."""

    is_used: bool
    level: Floats

    def advantage(self, reward: float, t: int) -> float:
        if self.is_used:
            self.level[0] += (reward - self.level[0]) / t
        return reward - float(self.level[0])


class GradientRule(NamedTuple):
    step_size: float
    baseline: Baseline
    preferences: Floats
    chances: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        return sample(self.chances, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        step = self.step_size * self.baseline.advantage(reward, seen.t)
        for other in range(len(self.chances)):
            self.preferences[other] -= step * self.chances[other]
        self.preferences[arm] += step
        softmax(self.preferences, self.chances)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        return explain_preference(self.preferences, self.chances, self.baseline, arm, names)


def explain_preference(
    preferences: Floats, chances: Floats, baseline: Baseline, arm: int, names: Names
) -> Explanation:
    return Explanation(
        f"{names[arm]} was drawn with a chance of {percent(chances[arm])}, from a preference of "
        f"{short(preferences[arm])}; a reward above {short(baseline.level[0])} will raise it.",
        probabilities=chances,
    )


class Gradient(Scaled, kind="gradient", title="Gradient bandit"):
    """Keeps a preference for each arm and draws from their softmax. A reward above the average so
    far raises the pulled arm's preference and lowers the others, which climbs the gradient of the
    expected reward."""

    group = "Classic"
    formula = (
        r"p_a = \frac{\exp H_a}{\sum_b \exp H_b}"
        r"\qquad H \leftarrow H + \alpha \, (r - \bar{r}) (e - p)"
    )
    source = SUTTON_BARTO

    step_size: Number | None = setting("Step size α", default=None, unset="0.25 / s", gt=0)
    baseline: bool = setting(
        "Baseline", "Compare each reward with the mean of all, and not with 0.", default=True
    )

    def rule(self, task: Task) -> Rule:
        return GradientRule(
            self.step_size or 0.25 / self.unit(task),
            Baseline(self.baseline, cell()),
            np.zeros(task.arms),
            np.full(task.arms, 1 / task.arms),
        )
