"""Policies that model each arm's mean as a linear function of the context."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import argmax
from ...kernel.compiling import Floats, Ints, int_cell
from ...kernel.history import Seen
from ...kernel.random import Random
from ...kernel.regression import Regressions
from ..problems import Refusal
from ..spec import Number, setting
from ..task import Task
from .base import Names, Policy, Rule, Scaled
from .explanation import Explanation, Posteriors, lead, short
from .greedy import explain_greedy
from .thompson import explain_draw

MOST_COEFFICIENTS = 5 * 10**6
_REGRESSION = (
    r"A_a = \lambda I + \sum x x^\top \qquad b_a = \sum r \, x \qquad q_a = x^\top A_a^{-1} b_a"
)


class Regressing(Policy):
    group = "Contextual"
    needs_context = True

    ridge: Number = setting(
        "Ridge λ",
        "How firmly weights are held near 0 at first.",
        default=1.0,
        ge=1e-9,
        advanced=True,
    )

    def regressions(self, task: Task) -> Regressions:
        if task.arms * task.context_size**2 > MOST_COEFFICIENTS:
            raise Refusal((), f"needs arms × features² to be at most {MOST_COEFFICIENTS:,}")
        return Regressions.prior(task.arms, task.context_size, self.ridge, task.signal.origin)


class LinUcbRule(NamedTuple):
    alpha: float
    model: Regressions
    bounds: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        self.model.predict_with_variances(seen.context)
        for arm in range(len(self.bounds)):
            bonus = self.alpha * math.sqrt(self.model.variances[arm])
            self.bounds[arm] = self.model.means[arm] + bonus
        return argmax(self.bounds, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.model.fit(arm, seen.context, reward)

    def preferences_at(self, contexts: Floats) -> Floats:
        return self.model.means_at(contexts)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        mean, bound = self.model.means[arm], self.bounds[arm]
        return Explanation(
            f"In this context {names[arm]} has the highest bound: a prediction of {short(mean)} "
            f"plus a bonus of {short(bound - mean)} makes {short(bound)}, "
            f"{lead(self.bounds, arm, names)}.",
            estimates=self.model.means,
            upper=self.bounds,
        )


class LinUcb(Regressing, Scaled, kind="linucb", title="LinUCB"):
    """Fits a ridge regression for each arm, and adds a bonus that is large where the context is
    unlike those in which the arm has been tried."""

    formula = (
        r"a_t = \arg\max_a \left( q_a + \alpha \sqrt{x^\top A_a^{-1} x} \right)" "\n" + _REGRESSION
    )
    source = (
        "Li, Chu, Langford and Schapire, "
        "A contextual-bandit approach to personalized news article recommendation (2010)"
    )

    alpha: Number | None = setting("α", "The weight of the bonus.", default=None, unset="s", ge=0)

    def rule(self, task: Task) -> Rule:
        alpha = self.unit(task) if self.alpha is None else self.alpha
        return LinUcbRule(alpha, self.regressions(task), np.zeros(task.arms))


class LinearThompsonRule(NamedTuple):
    v: float
    model: Regressions
    draws: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        self.model.predict_with_variances(seen.context)
        for arm in range(len(self.draws)):
            deviation = self.v * math.sqrt(self.model.variances[arm])
            self.draws[arm] = self.model.means[arm] + deviation * rng.normal()
        return argmax(self.draws, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.model.fit(arm, seen.context, reward)

    def preferences_at(self, contexts: Floats) -> Floats:
        return self.model.means_at(contexts)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        beliefs = Posteriors(False, self.model.means, self.v * np.sqrt(self.model.variances))
        drawn = explain_draw(beliefs, self.draws, arm, names)
        return dataclasses.replace(drawn, estimates=self.model.means)


class LinearThompson(Regressing, Scaled, kind="linear-thompson", title="Linear Thompson"):
    """Fits a ridge regression for each arm, draws a plausible mean for this context from each, and
    pulls the highest draw."""

    formula = (
        r"a_t = \arg\max_a \, \theta_a \qquad \theta_a \;\sim\; N(q_a, v^2 \, x^\top A_a^{-1} x)"
        "\n" + _REGRESSION
    )
    source = (
        "Agrawal and Goyal, Thompson sampling for contextual bandits with linear payoffs (2013)"
    )

    v: Number | None = setting("v", "The spread of the draws.", default=None, unset="s / 2", ge=0)

    def rule(self, task: Task) -> Rule:
        v = self.unit(task) / 2 if self.v is None else self.v
        return LinearThompsonRule(v, self.regressions(task), np.zeros(task.arms))


class LinearGreedyRule(NamedTuple):
    epsilon: float
    model: Regressions
    explored: Ints

    def select(self, seen: Seen, rng: Random) -> int:
        self.model.predict(seen.context)
        self.explored[0] = rng.uniform() < self.epsilon
        return rng.below(len(seen.means)) if self.explored[0] else argmax(self.model.means, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.model.fit(arm, seen.context, reward)

    def preferences_at(self, contexts: Floats) -> Floats:
        return self.model.means_at(contexts)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        return explain_greedy(self.model.means, self.epsilon, bool(self.explored[0]), arm, names)


class LinearEpsilonGreedy(Regressing, kind="linear-epsilon-greedy", title="Linear ε-greedy"):
    """Fits a ridge regression for each arm and pulls the best prediction for this context, but
    with probability ε pulls any arm at random."""

    formula = (
        r"a_t = \arg\max_a \, q_a \text{, or any arm with probability } \varepsilon"
        "\n" + _REGRESSION
    )
    source = (
        "Langford and Zhang, The epoch-greedy algorithm for contextual multi-armed bandits (2007)"
    )

    epsilon: Number = setting("ε", "The chance of exploring.", default=0.1, ge=0, le=1)

    def rule(self, task: Task) -> Rule:
        return LinearGreedyRule(self.epsilon, self.regressions(task), int_cell())
