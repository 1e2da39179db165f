"""REINFORCE: preferences worked out from the context, by a linear map or a small network."""

import math
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import sample, softmax
from ...kernel.compiling import Floats, Ints, cell, compiled, int_cell
from ...kernel.history import Seen
from ...kernel.random import Random
from ..spec import Number, Whole, setting
from ..task import Task
from .base import Names, Rule, Scaled
from .explanation import Explanation
from .reinforcement import Baseline, explain_preference


@compiled
def _apply(weights: Floats, inputs: Floats, outputs: Floats) -> None:
    for output in range(len(weights)):
        weighted = 0.0
        for index in range(len(inputs)):
            weighted += weights[output, index] * inputs[index]
        outputs[output] = weighted


@compiled
def _nudge(weights: Floats, inputs: Floats, errors: Floats) -> None:
    for output in range(len(weights)):
        for index in range(len(inputs)):
            weights[output, index] += errors[output] * inputs[index]


class PolicyGradientRule(NamedTuple):
    step_size: float
    baseline: Baseline
    inner: Floats  # By hidden unit and feature; empty for a linear map.
    outer: Floats  # By arm and activation.
    activations: Floats  # The hidden units and a constant 1, or else the context.
    inner_errors: Floats
    outer_errors: Floats
    preferences: Floats
    chances: Floats
    is_drawn: Ints

    def select(self, seen: Seen, rng: Random) -> int:
        units, features = self.inner.shape
        if not self.is_drawn[0]:
            self.is_drawn[0] = True
            for unit in range(units):  # Steep enough to bend within contexts of about 1.
                for feature in range(features):
                    self.inner[unit, feature] = 4 / math.sqrt(features) * rng.normal()
        _apply(self.inner, seen.context, self.activations)
        for unit in range(units):  # tanh, by the faster exp.
            self.activations[unit] = 1 - 2 / (math.exp(min(2 * self.activations[unit], 50.0)) + 1)
        for feature in range(0 if units else features):
            self.activations[feature] = seen.context[feature]
        _apply(self.outer, self.activations, self.preferences)
        softmax(self.preferences, self.chances)
        return sample(self.chances, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        step = self.step_size * self.baseline.advantage(reward, seen.t)
        for other in range(len(self.chances)):
            self.outer_errors[other] = step * ((other == arm) - self.chances[other])
        for unit in range(len(self.inner)):
            error = 0.0
            for other in range(len(self.chances)):
                error += self.outer_errors[other] * self.outer[other, unit]
            self.inner_errors[unit] = error * (1 - self.activations[unit] ** 2)
        _nudge(self.outer, self.activations, self.outer_errors)
        _nudge(self.inner, seen.context, self.inner_errors)

    def preferences_at(self, contexts: Floats) -> Floats:
        if len(self.inner):
            contexts = np.column_stack([np.tanh(contexts @ self.inner.T), np.ones(len(contexts))])
        return contexts @ self.outer.T

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        return explain_preference(self.preferences, self.chances, self.baseline, arm, names)


class PolicyGradient(Scaled, kind="policy-gradient", title="Policy gradient"):
    """The gradient bandit with preferences that depend on the context. With no hidden units they
    are a linear map of it. With some they come from one tanh layer, which can learn curved regions
    but learns more slowly."""

    group = "Contextual"
    needs_context = True
    formula = (
        r"p = \mathrm{softmax}(h(x)) \qquad h(x) = W x \text{ or } W \tanh(V x)"
        "\n"
        r"\theta \leftarrow \theta + \alpha \, (r - \bar{r}) \, \nabla_\theta \ln p_{a_t}"
    )
    source = "Williams, Simple statistical gradient-following algorithms (1992)"
    presets = {"Policy gradient, network": {"hidden": 32}}

    hidden: Whole = setting("Hidden units", "0 for a linear map.", default=0, ge=0, le=256)
    step_size: Number | None = setting("Step size α", default=None, unset="0.1 / s", gt=0)
    baseline: bool = setting(
        "Baseline", "Compare each reward with the mean of all.", default=True, advanced=True
    )

    def rule(self, task: Task) -> Rule:
        activations = self.hidden + 1 if self.hidden else task.context_size
        return PolicyGradientRule(
            self.step_size or 0.1 / self.unit(task),
            Baseline(self.baseline, cell()),
            inner=np.zeros((self.hidden, task.context_size)),
            outer=np.zeros((task.arms, activations)),
            activations=np.ones(activations),
            inner_errors=np.zeros(self.hidden),
            outer_errors=np.zeros(task.arms),
            preferences=np.zeros(task.arms),
            chances=np.zeros(task.arms),
            is_drawn=int_cell(),
        )
