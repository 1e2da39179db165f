"""Policies that draw an arm in proportion to a weight, of which one changes at each step."""

import math
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import Urn
from ...kernel.compiling import Floats, cell, rarely
from ...kernel.history import Seen
from ...kernel.random import Random
from ..problems import Refusal
from ..spec import Number, setting
from ..task import Task
from .base import Names, Policy, Rule, Scaled
from .estimating import RUNNING_MEAN, Decay, Estimates, Estimating
from .explanation import Explanation, opening, percent, short

_SAFE_EXPONENT = 100.0  # Weights are measured against a new top score before they pass e to this.
_SLACK = 0.04  # Roughly the share of softmax's draws that are rejected.


class ProportionalRule(NamedTuple):
    low: float
    urn: Urn

    def select(self, seen: Seen, rng: Random) -> int:
        if seen.t < len(seen.means):
            return seen.t
        return self.urn.pick(rng) if self.urn.total_weight() > 0 else rng.below(len(seen.means))

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.urn.reweigh(arm, max(seen.means[arm] - self.low, 0.0))

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        arms, total = len(names), self.urn.total_weight()
        if seen.t < arms:
            return opening(names[arm])
        if total == 0:
            why = f"No arm has paid more than {short(self.low)}, so {names[arm]} was drawn evenly."
            return Explanation(why, probabilities=np.full(arms, 1 / arms))
        chances = self.urn.shares(arms)
        return Explanation(
            f"{names[arm]} was drawn with a chance of {percent(chances[arm])}: its mean lies "
            f"{short(self.urn.weight(arm))} above the lowest reward, of {short(total)} in all.",
            probabilities=chances,
        )


class Proportional(Policy, kind="proportional", title="Proportional"):
    """Pulls each arm in proportion to its mean so far, measured from the lowest possible reward.
    It never settles, so its regret grows in a straight line, and an arm that starts with the
    lowest reward may never be tried again."""

    group = "Classic"
    formula = r"p_a = \frac{q_a - \text{low}}{\sum_b (q_b - \text{low})}"
    source = "Luce, Individual Choice Behavior (1959)"

    def rule(self, task: Task) -> Rule:
        if math.isinf(task.signal.low):
            raise Refusal(
                (), "needs rewards with a lowest value; use bounded arms, or add feedback"
            )
        return ProportionalRule(task.signal.low, Urn.empty(task.arms))


class SoftmaxRule(NamedTuple):
    """Draws from an urn that is a little out of date, and corrects that exactly by rejection.

    The urn weighs each arm at a cap just over its estimate, and at a sharpness, 1 / temperature,
    that lags behind the cooling. So most steps need no exponential and change no weight.
    """

    temperature: float
    decay: Decay
    estimates: Estimates
    caps: Floats
    urn: Urn  # Holds exp(sharpness (cap - reference)).
    sharpness: Floats
    reference: Floats
    ceiling: Floats  # No estimate is higher.

    def current_temperature(self, t: int) -> float:
        return self.temperature * self.decay.factor(t) + 1e-200

    def select(self, seen: Seen, rng: Random) -> int:
        if rarely(seen.t < self.estimates.opening):
            return seen.t
        sharpness, values = 1 / self.current_temperature(seen.t), self.estimates.values
        while True:
            if not rarely(not 1e-40 < self.urn.total_weight() < math.inf):
                arm, luck = self.urn.pick(rng), rng.uniform()
                lag = (sharpness - self.sharpness[0]) * (self.ceiling[0] - values[arm])
                excess = self.sharpness[0] * (self.caps[arm] - values[arm]) + lag
                if not rarely(luck < excess) or luck >= 1 - math.exp(-excess):
                    return arm
                if luck >= lag:
                    continue
            for arm in range(len(values)):
                self.caps[arm] = values[arm]
            self.sharpness[0] = sharpness
            self.reference[0] = self.ceiling[0] = self.urn.fill_softmax(values, sharpness)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        value, sharpness = self.estimates.learn(seen, arm, reward), self.sharpness[0]
        if rarely(not 0 <= (self.caps[arm] - value) * sharpness <= 2 * _SLACK):
            cap = self.caps[arm] = value + _SLACK / sharpness
            exponent = (cap - self.reference[0]) * sharpness
            self.urn.reweigh(arm, math.exp(exponent) if exponent < _SAFE_EXPONENT else math.inf)
            self.ceiling[0] = cap if cap > self.ceiling[0] else self.ceiling[0]

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        if seen.t < self.estimates.opening:
            return opening(names[arm])
        values, temperature = self.estimates.values, self.current_temperature(seen.t)
        weights = np.exp((values - values.max()) / temperature)
        chances = weights / weights.sum()
        return Explanation(
            f"{names[arm]} was drawn with a chance of {percent(chances[arm])}: its estimate is "
            f"{short(values[arm])}, the best is {short(values.max())}, and the temperature is "
            f"{short(temperature)}.",
            estimates=values,
            probabilities=chances,
        )


class Softmax(Estimating, Scaled, kind="softmax", title="Softmax"):
    """Draws an arm at random, favouring better estimates. A high temperature is close to uniform,
    and a low one close to greedy. Cooling moves from the one to the other."""

    group = "Classic"
    formula = (
        r"p_a = \frac{\exp(q_a / \tau_t)}{\sum_b \exp(q_b / \tau_t)}"
        r"\qquad \tau_t = \tau \, \min(1, d / t)"
        "\n" + RUNNING_MEAN
    )
    source = "Sutton and Barto, Reinforcement Learning: An Introduction (1998), section 2.3"
    presets = {"Softmax, cooled": {"decay_after": 300.0}}

    temperature: Number | None = setting(
        "Temperature τ", "In units of reward.", default=None, unset="s / 10", gt=0
    )

    def rule(self, task: Task) -> Rule:
        temperature = self.temperature or self.unit(task) / 10
        estimates, urn = self.estimates(task), Urn.empty(task.arms)
        caps = np.zeros(task.arms)
        return SoftmaxRule(temperature, self.decay(), estimates, caps, urn, cell(), cell(), cell())


class Exp3Rule(NamedTuple):
    gamma: float
    low: float
    span: float
    gains: Floats
    urn: Urn  # Holds exp(gain - reference).
    reference: Floats

    def chance(self, arm: int) -> float:
        share = self.urn.weight(arm) / self.urn.total_weight()
        return (1 - self.gamma) * share + self.gamma / len(self.gains)

    def select(self, seen: Seen, rng: Random) -> int:
        return rng.below(len(self.gains)) if rng.uniform() < self.gamma else self.urn.pick(rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        u = (reward - self.low) / self.span
        self.gains[arm] += self.gamma * u / (len(self.gains) * self.chance(arm))
        exponent = self.gains[arm] - self.reference[0]
        if exponent < _SAFE_EXPONENT:
            self.urn.reweigh(arm, math.exp(max(exponent, -600.0)))
        else:
            self.reference[0] = self.urn.fill_softmax(self.gains, 1.0)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        chances = np.array([self.chance(other) for other in range(len(names))])
        return Explanation(
            f"{names[arm]} was drawn with a chance of {percent(chances[arm])}, of which "
            f"{percent(self.gamma / len(names))} is the share that every arm keeps for exploring.",
            probabilities=chances,
        )


class Exp3(Policy, kind="exp3", title="Exp3"):
    """Made for rewards chosen by an adversary, so it assumes nothing about them but their bounds.
    A reward counts for more when its arm was unlikely to be pulled. On ordinary arms that caution
    costs regret."""

    group = "Modern"
    formula = (
        r"p_a = (1 - \gamma) \frac{\exp H_a}{\sum_b \exp H_b} + \frac{\gamma}{K}"
        r"\qquad H_a \leftarrow H_a + \frac{\gamma u}{K p_a}"
    )
    source = (
        "Auer, Cesa-Bianchi, Freund and Schapire, "
        "The nonstochastic multiarmed bandit problem (2002)"
    )

    gamma: Number | None = setting(
        "γ", "The share of uniform exploration.", default=None, unset="from the horizon", gt=0, le=1
    )

    def rule(self, task: Task) -> Rule:
        tuned = math.sqrt(task.arms * math.log(task.arms) / ((math.e - 1) * task.observations))
        gamma, gains = self.gamma or min(1.0, tuned), np.zeros(task.arms)
        return Exp3Rule(gamma, *task.signal.bounds(), gains, Urn.even(task.arms), cell())
