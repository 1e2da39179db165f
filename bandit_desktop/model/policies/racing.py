"""Identification that stops once confidence intervals separate."""

import math
from typing import Annotated, Literal, NamedTuple

import numpy as np

from ...kernel.choosing import answer
from ...kernel.compiling import Ints, compiled
from ...kernel.divergence import Optimism
from ...kernel.history import Seen
from ...kernel.leader import Leader
from ...kernel.random import Random
from ..goals import FixedConfidence
from ..spec import ANY_CASE, setting
from ..task import Task
from .base import Names, Rule, Scaled
from .elimination import EVEN_DAR, Survivors
from .explanation import Explanation, opening, short


class SuccessiveEliminationRule(NamedTuple):
    width: float
    epsilon: float
    delta: float
    survivors: Survivors

    def radius(self, n: float) -> float:
        odds = 5 * len(self.survivors.arms) * n * n / self.delta
        return self.width * math.sqrt(math.log(odds) / n)

    def select(self, seen: Seen, rng: Random) -> int:
        arm = self.survivors.due()
        return answer(arm) if self.survivors.left[0] == 1 else arm

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        if not self.survivors.pass_turn():
            return
        arms, count = self.survivors.arms, self.survivors.left[0]
        margin, top, close = 2 * self.radius(seen.counts[arm]), -math.inf, 0
        for place in range(count):
            top = max(top, seen.means[arms[place]])
        for place in range(count):
            close += top - seen.means[arms[place]] <= margin
        kept = 1 if margin <= self.epsilon else close
        if kept < count:
            self.survivors.keep_best(kept, seen.means, rng)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        if seen.t < len(names):
            return opening(names[arm])
        radii = np.array([self.radius(n) for n in seen.counts])
        margin, name = 2 * radii[arm], names[arm]
        reason = f"the margin, {short(margin)}, is within the tolerance"
        if margin > self.epsilon:
            reason = f"every other arm has fallen more than the margin, {short(margin)}, behind"
        return Explanation(
            f"It is the turn of {name}, one of {self.survivors.left[0]:,} survivors; an arm is "
            f"dropped when it falls {short(margin)} behind the best mean.",
            f"The policy answers {name}: {reason}.",
            phase=f"{self.survivors.left[0]:,} of {len(names):,} arms left",
            lower=seen.means - radii,
            upper=seen.means + radii,
            active=self.survivors.flags(),
        )


class SuccessiveElimination(Scaled, kind="successive-elimination", title="Successive Elimination"):
    """Pulls the surviving arms in turn, and drops one as soon as its confidence interval lies
    wholly below the leader's. Clearly bad arms go early, so easy problems end sooner."""

    group = "Identification with confidence"
    goals = (FixedConfidence,)
    formula = (
        r"\text{drop } a \text{ if } \max_b q_b - q_a > 2w"
        r"\qquad w = s \sqrt{\frac{\ln (5 K n^2 / \delta)}{n}}"
    )
    source = EVEN_DAR

    def rule(self, task: Task) -> Rule:
        everyone = Survivors.everyone(task.arms)
        return SuccessiveEliminationRule(
            self.width(task), task.goal.tolerance, task.delta, everyone
        )


@compiled
def heuristic_level(t: int, delta: float) -> float:
    return math.log((math.log(t) + 1) / delta)


class Stopping(Scaled):
    """A policy that stops when its evidence passes a level."""

    group = "Identification with confidence"
    goals = (FixedConfidence,)

    threshold: Annotated[Literal["proven", "heuristic"], ANY_CASE] = setting(
        "Threshold",
        "The heuristic level, ln((ln t + 1) / δ), stops much sooner but has no proof.",
        default="proven",
    )

    def caveat(self, task: Task) -> str:
        unproven = "The heuristic threshold works well in practice but guarantees nothing."
        return super().caveat(task) or (unproven if self.threshold == "heuristic" else "")


class LucbRule(NamedTuple):
    epsilon: float  # In the divergence's unit.
    delta: float
    is_heuristic: bool
    optimism: Optimism
    leader: Leader
    pair: Ints  # The leader and its rival, who are pulled one after the other.

    def level(self, t: int) -> float:
        if self.is_heuristic:
            return heuristic_level(t, self.delta)
        log_x = math.log(405.5 * len(self.optimism.bounds) / self.delta) + 1.1 * math.log(t)
        return log_x + math.log(log_x)

    def select(self, seen: Seen, rng: Random) -> int:
        arms, optimism = len(seen.means), self.optimism
        if seen.t < arms:
            return seen.t
        if (seen.t - arms) % 2:
            return int(self.pair[1])
        level = self.level(seen.t)
        leader = self.pair[0] = self.leader.among(optimism.positions, rng)
        rival = self.pair[1] = optimism.highest(seen.counts, level, leader, rng)
        floor = optimism.divergence.lower_bound(
            optimism.positions[leader], level / seen.counts[leader]
        )
        return answer(leader) if optimism.bounds[rival] - floor <= self.epsilon else leader

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.optimism.observe(arm, seen.means[arm])
        self.leader.notice(arm, self.optimism.positions[arm])

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        if seen.t < len(names):
            return opening(names[arm])
        lower, upper = self.optimism.intervals(seen.counts, self.level(seen.t))
        leader, rival = self.pair
        role = "the leader" if arm == leader else "the rival with the highest upper bound"
        bounds = (
            f"the lower bound of {names[leader]} is {short(lower[leader])}, and the upper bound of "
            f"{names[rival]} is {short(upper[rival])}"
        )
        return Explanation(
            f"{names[arm]} is {role}, and the two still overlap: {bounds}.",
            f"The policy answers {names[arm]}: {bounds}, which is within the tolerance.",
            lower=lower,
            upper=upper,
        )


class Lucb(Stopping, kind="lucb", title="LUCB"):
    """Pulls the two arms that decide the question: the leader, and the rival that could still be
    best. It stops when the leader's lower bound clears that rival's upper bound, less ε."""

    formula = (
        r"\text{stop if } \max_{a \ne \ell} U_a - L_\ell \le \varepsilon"
        r"\qquad n_a \, \mathrm{KL}(q_a, U_a) = \ln x + \ln \ln x"
        "\n"
        r"x = 405.5 \, K \, t^{1.1} / \delta"
    )
    source = (
        "Kaufmann and Kalyanakrishnan, Information complexity in bandit subset selection (2013)"
    )

    def rule(self, task: Task) -> Rule:
        optimism = self.optimism(task)
        return LucbRule(
            task.goal.tolerance / optimism.divergence.span,
            task.delta,
            self.threshold == "heuristic",
            optimism,
            Leader.level(task.arms),
            np.zeros(2, np.int64),
        )
