"""Policies that forget old rewards, so as to follow arms that drift."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import argmax, total
from ...kernel.compiling import Floats, Ints, compiled
from ...kernel.divergence import Divergence
from ...kernel.history import Ledger, Seen
from ...kernel.random import Random
from ..spec import Number, Whole, setting
from ..task import Task
from .base import Names, Rule, Scaled
from .explanation import Explanation, Posteriors, opening
from .optimistic import Bonus, explain_bound
from .thompson import explain_draw

GARIVIER_MOULINES = (
    "Garivier and Moulines, On upper-confidence bound policies for switching bandit problems (2011)"
)
_FAINTEST = 1e-200  # Discounting stops here, short of the slow subnormal numbers.


@compiled
def _highest_bound(ledger: Ledger, width: float, bounds: Floats, rng: Random) -> int:
    """UCB1 on what is remembered. An arm that is not remembered at all goes first."""
    growth = width * math.sqrt(math.log(max(total(ledger.counts), 1.0)))
    for arm in range(len(bounds)):
        bound = ledger.means[arm] + growth / math.sqrt(ledger.counts[arm])
        bounds[arm] = bound if ledger.counts[arm] > 0 else math.inf
    return argmax(bounds, rng)


class SlidingWindowRule(NamedTuple):
    width: float
    ledger: Ledger
    bounds: Floats
    past_arms: Ints
    past_rewards: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        return _highest_bound(self.ledger, self.width, self.bounds, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        slot = (seen.t - 1) % len(self.past_arms)
        self.ledger.enter(arm, reward, 1.0)
        if seen.t > len(self.past_arms):
            oldest = self.past_arms[slot]
            self.ledger.enter(oldest, self.past_rewards[slot], -1.0)
            if self.ledger.counts[oldest] == 0:
                self.ledger.sums[oldest] = 0.0
        self.past_arms[slot], self.past_rewards[slot] = arm, reward

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        means = np.where(self.ledger.counts > 0, self.ledger.means, np.nan)
        if seen.counts[arm] > 0 and self.ledger.counts[arm] == 0:
            absence = f"is absent from the last {len(self.past_arms):,} observations"
            return Explanation(f"{names[arm]} {absence}, so it goes first.", estimates=means)
        return explain_bound(means, self.ledger.counts, self.bounds, arm, names)


class SlidingWindowUcb(Bonus, kind="sliding-window-ucb", title="Sliding-window UCB"):
    """UCB1 on the most recent observations only. After a change it is rid of the past within one
    window, but it keeps paying to test bad arms again."""

    group = "Drifting"
    formula = (
        r"a_t = \arg\max_a \left( q_a^{(w)} + c \, s"
        r"\sqrt{\frac{\ln \min(t, w)}{n_a^{(w)}}} \right)"
    )
    source = GARIVIER_MOULINES

    window: Whole = setting("Window w", "Observations remembered.", default=500, ge=1, le=10**6)

    def rule(self, task: Task) -> Rule:
        length = min(self.window, task.observations)
        past = np.zeros(length, np.int64), np.zeros(length)
        return SlidingWindowRule(
            self.c * self.width(task), task.ledger(), np.zeros(task.arms), *past
        )


@compiled
def _fade(ledger: Ledger, discount: float) -> None:
    for arm in range(len(ledger.counts)):
        factor = discount if ledger.counts[arm] > _FAINTEST else 1.0
        ledger.counts[arm] *= factor
        ledger.sums[arm] *= factor if abs(ledger.sums[arm]) > _FAINTEST**1.2 else 0.0


class Discounting(Scaled):
    group = "Drifting"

    discount: Number = setting(
        "Discount γ",
        "Every count and sum is multiplied by this at each step, so memory lasts 1 / (1 − γ).",
        default=0.995,
        ge=0.01,
        le=1,
    )


class DiscountedUcbRule(NamedTuple):
    width: float
    discount: float
    ledger: Ledger
    bounds: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        return _highest_bound(self.ledger, self.width, self.bounds, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        _fade(self.ledger, self.discount)
        self.ledger.enter(arm, reward, 1.0)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        return explain_bound(self.ledger.means, self.ledger.counts, self.bounds, arm, names)


class DiscountedUcb(Discounting, Bonus, kind="discounted-ucb", title="Discounted UCB"):
    """UCB1 in which every past observation fades a little at each step. An arm that is left alone
    slowly becomes uncertain again, and is tested again."""

    formula = (
        r"a_t = \arg\max_a \left( q_a + c \, s \sqrt{\frac{\ln N}{n_a}} \right)"
        "\n"
        r"n_a \leftarrow \gamma \, n_a \qquad N = \sum_b n_b"
    )
    source = GARIVIER_MOULINES

    def rule(self, task: Task) -> Rule:
        width = self.c * self.width(task)
        return DiscountedUcbRule(width, self.discount, task.ledger(), np.zeros(task.arms))


class DiscountedThompsonRule(NamedTuple):
    discount: float
    scale: Divergence  # Says whether beliefs are Beta, and over what range, or normal.
    ledger: Ledger  # Of successes for Beta beliefs, and of rewards for normal ones.
    draws: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        if seen.t < len(self.draws) and not self.scale.is_bernoulli:
            return seen.t
        for arm in range(len(self.draws)):
            n, successes = self.ledger.counts[arm], self.ledger.sums[arm]
            if self.scale.is_bernoulli:
                self.draws[arm] = rng.beta(1 + successes, 1 + max(n - successes, 0.0))
            else:
                self.draws[arm] = (
                    self.ledger.means[arm] + self.scale.sd / math.sqrt(n) * rng.normal()
                )
        return argmax(self.draws, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        _fade(self.ledger, self.discount)
        if self.scale.is_bernoulli:
            reward = rng.coin(self.scale.position(reward))
        self.ledger.enter(arm, reward, 1.0)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        (is_beta, low, span, sd), (counts, sums, means, *_) = self.scale, self.ledger
        if is_beta:
            beliefs = Posteriors(True, 1 + sums, 1 + counts - sums, low, span)
        elif seen.t < len(names):
            return opening(names[arm])
        else:
            beliefs = Posteriors(False, means, sd / np.sqrt(counts))
        drawn = explain_draw(beliefs, low + span * self.draws, arm, names)
        return dataclasses.replace(
            drawn, estimates=np.where(counts > 0, low + span * means, np.nan)
        )


class DiscountedThompson(Discounting, kind="discounted-thompson", title="Discounted Thompson"):
    """Thompson sampling in which every past observation fades a little at each step, so that
    beliefs about neglected arms widen again."""

    formula = (
        r"\theta_a \;\sim\; \mathrm{Beta}(1 + S_a, 1 + F_a)"
        r"\qquad S_a \leftarrow \gamma S_a \qquad F_a \leftarrow \gamma F_a"
    )
    source = "Raj and Kalyani, Taming non-stationary bandits: a Bayesian approach (2017)"

    def rule(self, task: Task) -> Rule:
        scale = self.divergence(task)
        ledger = Ledger.blank(task.arms) if scale.is_bernoulli else task.ledger()
        return DiscountedThompsonRule(self.discount, scale, ledger, np.zeros(task.arms))
