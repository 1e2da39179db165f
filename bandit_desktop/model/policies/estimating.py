"""The estimates and the decay that ε-greedy and softmax share."""

import math
from typing import NamedTuple

import numpy as np

from ...kernel.compiling import Floats, rarely
from ...kernel.history import Seen
from ..goals import MOST_PULLS
from ..spec import Number, setting
from ..task import Task
from .base import Policy

RUNNING_MEAN = r"q_a \leftarrow q_a + \frac{1}{n_a} (r - q_a)"


class Estimates(NamedTuple):
    values: Floats
    step_size: float  # 0 for sample means.
    opening: int  # Observations spent on pulling each arm once.

    def learn(self, seen: Seen, arm: int, reward: float) -> float:
        value: float = seen.means[arm]
        if rarely(self.step_size > 0) and seen.t > self.opening:
            value = self.values[arm] + self.step_size * (reward - self.values[arm])
        self.values[arm] = value
        return value


class Decay(NamedTuple):
    after: float
    starts_at: int

    def factor(self, t: int) -> float:
        return self.after / (t + 1) if rarely(t >= self.starts_at) else 1.0


class Estimating(Policy):
    decay_after: Number | None = setting(
        "Decay after d",
        "From this many observations on, exploration falls as d / t.",
        default=None,
        unset="no decay",
        gt=0,
    )
    initial: Number | None = setting(
        "Initial estimate",
        "Stands for an arm until it is observed. A high one makes the policy try everything.",
        default=None,
        unset="pull each arm once",
        advanced=True,
    )
    step_size: Number | None = setting(
        "Step size",
        "Moves an estimate this share of the way to each new reward.",
        default=None,
        unset="sample mean",
        advanced=True,
        gt=0,
        le=1,
    )

    def estimates(self, task: Task) -> Estimates:
        opening = task.arms if self.initial is None else 0
        return Estimates(np.full(task.arms, self.initial or 0.0), self.step_size or 0.0, opening)

    def decay(self) -> Decay:
        after = self.decay_after or math.inf
        return Decay(after, int(min(after, MOST_PULLS + 1)))
