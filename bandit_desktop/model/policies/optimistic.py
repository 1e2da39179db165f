"""Policies that pull the arm whose upper confidence bound is highest."""

import math
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import argmax
from ...kernel.compiling import Floats, rarely
from ...kernel.divergence import Optimism
from ...kernel.history import Seen
from ...kernel.leader import Leader
from ...kernel.race import Race
from ...kernel.random import Random
from ..spec import Number, setting
from ..task import Task
from .base import Names, Rule, Scaled
from .estimating import RUNNING_MEAN
from .explanation import Explanation, lead, opening, short

AUER = (
    "Auer, Cesa-Bianchi and Fischer, Finite-time analysis of the multiarmed bandit problem (2002)"
)


def explain_bound(
    means: Floats, counts: Floats, bounds: Floats, arm: int, names: Names, working: str = ""
) -> Explanation:
    """`working` is the sum that gives the bonus, if it is short enough for a reader to check."""
    if counts[arm] == 0:
        return opening(names[arm])
    bonus = short(bounds[arm] - means[arm])
    bonus = f"{working} = {bonus}" if working else f"{bonus} for n = {short(counts[arm])}"
    return Explanation(
        f"{names[arm]} has the highest bound: a mean of {short(means[arm])} plus a bonus of "
        f"{bonus} makes {short(bounds[arm])}, {lead(bounds, arm, names)}.",
        estimates=means,
        upper=bounds,
    )


class Ucb1Rule(NamedTuple):
    width: float
    race: Race

    def select(self, seen: Seen, rng: Random) -> int:
        if rarely(seen.t < len(seen.means)):
            return seen.t
        return self.race.leader(seen.means, seen.t, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.race.doubts[arm] = self.width / math.sqrt(seen.counts[arm])

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        bounds = seen.means + math.sqrt(math.log(seen.t or 1)) * self.race.doubts
        working = f"{short(self.width)} √(ln {seen.t:,} / {seen.counts[arm]:,.0f})"
        return explain_bound(seen.means, seen.counts, bounds, arm, names, working)


class Bonus(Scaled):
    """A policy with UCB1's bonus."""

    c: Number = setting("c", "The weight of the bonus.", default=math.sqrt(2), ge=0)


class Ucb1(Bonus, kind="ucb1", title="UCB1"):
    """Adds to each arm's mean a bonus for how little it has been tried, and pulls the highest
    total. The bonus shrinks as an arm is pulled and creeps up while it waits, so no arm is given
    up for good. Its regret grows only as the logarithm of time."""

    group = "Classic"
    formula = (
        r"a_t = \arg\max_a \left( q_a + c \, s \sqrt{\frac{\ln t}{n_a}} \right)"
        "\n" + RUNNING_MEAN
    )
    source = AUER
    presets = {"UCB1, c = 2": {"c": 2.0}}

    def rule(self, task: Task) -> Rule:
        return Ucb1Rule(self.c * self.width(task), Race.among(task.arms))


class Ucb1TunedRule(NamedTuple):
    square_scale: float
    previous_means: Floats
    squares: Floats  # Of deviations from the mean, summed by Welford's method.
    variances: Floats
    doubts: Floats  # 1 / sqrt(n).
    bounds: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        if seen.t < len(seen.means):
            return seen.t
        growth = math.sqrt(math.log(seen.t))
        for arm in range(len(seen.means)):
            doubt = growth * self.doubts[arm]
            variance = self.variances[arm] + self.square_scale * math.sqrt(2) * doubt
            capped = variance if variance < self.square_scale / 4 else self.square_scale / 4
            self.bounds[arm] = seen.means[arm] + doubt * math.sqrt(capped)
        return argmax(self.bounds, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.squares[arm] += abs((reward - self.previous_means[arm]) * (reward - seen.means[arm]))
        self.previous_means[arm] = seen.means[arm]
        self.variances[arm] = self.squares[arm] / seen.counts[arm]
        self.doubts[arm] = 1 / math.sqrt(seen.counts[arm])

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        return explain_bound(seen.means, seen.counts, self.bounds, arm, names)


class Ucb1Tuned(Scaled, kind="ucb1-tuned", title="UCB1-Tuned"):
    """UCB1 with a bonus that also shrinks when an arm's rewards vary little. It has no proof, but
    in practice it beats UCB1 by far."""

    group = "Modern"
    formula = (
        r"a_t = \arg\max_a \left( q_a + s \sqrt{\frac{\ln t}{n_a} \min(1/4, V_a)} \right)"
        "\n"
        r"V_a = \frac{v_a}{s^2} + \sqrt{\frac{2 \ln t}{n_a}}"
    )
    source = AUER

    def rule(self, task: Task) -> Rule:
        return Ucb1TunedRule(self.width(task) ** 2, *np.zeros((5, task.arms)))


class MossRule(NamedTuple):
    width: float
    fair_share: float
    bounds: Floats
    leader: Leader

    def select(self, seen: Seen, rng: Random) -> int:
        return seen.t if seen.t < len(seen.means) else self.leader.among(self.bounds, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        count, bonus = seen.counts[arm], 0.0
        if count < self.fair_share:
            bonus = self.width * math.sqrt(math.log(self.fair_share / count) / count)
        self.bounds[arm] = seen.means[arm] + bonus
        self.leader.notice(arm, self.bounds[arm])

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        return explain_bound(seen.means, seen.counts, self.bounds, arm, names)


class Moss(Scaled, kind="moss", title="MOSS"):
    """Knows the horizon, and gives a bonus only to arms that have had less than an equal share of
    it. No policy has a better worst case, up to a constant."""

    group = "Modern"
    formula = (
        r"a_t = \arg\max_a \left( q_a + s \sqrt{\frac{\max(0, \ln (T / (K n_a)))}{n_a}} \right)"
    )
    source = "Audibert and Bubeck, Minimax policies for adversarial and stochastic bandits (2009)"

    def rule(self, task: Task) -> Rule:
        share = task.observations / task.arms
        return MossRule(self.width(task), share, np.zeros(task.arms), Leader.level(task.arms))


class KlUcbRule(NamedTuple):
    optimism: Optimism

    def select(self, seen: Seen, rng: Random) -> int:
        if seen.t < len(seen.means):
            return seen.t
        return self.optimism.highest(seen.counts, math.log(seen.t), -1, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.optimism.observe(arm, seen.means[arm])

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        if seen.t < len(names):
            return opening(names[arm])
        _, upper = self.optimism.intervals(seen.counts, math.log(seen.t))
        return explain_bound(seen.means, seen.counts, upper, arm, names)


class KlUcb(Scaled, kind="kl-ucb", title="KL-UCB"):
    """Takes as each arm's bound the highest mean that its record does not rule out, measured by
    Kullback-Leibler divergence. On Bernoulli arms it reaches the Lai-Robbins bound, and it gains
    most over UCB1 when rewards are rare."""

    group = "Modern"
    formula = r"a_t = \arg\max_a \, \max \{ x : n_a \, \mathrm{KL}(q_a, x) \le \ln t \}"
    source = "Garivier and Cappé, The KL-UCB algorithm for bounded stochastic bandits (2011)"

    def rule(self, task: Task) -> Rule:
        return KlUcbRule(self.optimism(task))
