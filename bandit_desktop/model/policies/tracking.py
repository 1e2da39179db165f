"""Track-and-Stop, which needs the fewest pulls possible as δ falls to 0."""

import math
from typing import NamedTuple

import numpy as np

from ...kernel.allocation import solve_ratios
from ...kernel.choosing import answer, argmax, largest, total
from ...kernel.compiling import Floats, Ints, compiled, int_cell
from ...kernel.divergence import Divergence
from ...kernel.history import Seen
from ...kernel.random import Random
from ..task import Task
from .base import Names, Rule
from .explanation import Explanation, opening, percent, short
from .racing import Stopping, heuristic_level


@compiled
def _tolerant_evidence(
    kl: Divergence, q1: float, n1: float, q2: float, n2: float, epsilon: float, enough: float
) -> float:
    """Z against the second arm being ε better: the least n1 KL(q1, x) + n2 KL(q2, x + ε).

    It may return early with an upper bound, once that is no more than `enough`.
    """
    x = (n1 * q1 + n2 * (q2 - epsilon)) / (n1 + n2)  # The least for normals, or if ε is 0.
    low, high = max(q2 - epsilon, 0.0), min(q1, 1 - epsilon)
    if kl.is_bernoulli and epsilon >= 1:
        return math.inf
    if kl.is_bernoulli:
        x = min(max(x, low), high)
    evidence = n1 * kl.between(q1, x) + n2 * kl.between(q2, x + epsilon)
    if not kl.is_bernoulli or epsilon == 0 or evidence <= enough:
        return evidence
    for _ in range(40):
        x = (low + high) / 2
        y = x + epsilon
        if n1 * (x - q1) * y * (1 - y) + n2 * (y - q2) * x * (1 - x) > 0:
            high = x
        else:
            low = x
    return n1 * kl.between(q1, x) + n2 * kl.between(q2, x + epsilon)


class TrackAndStopRule(NamedTuple):
    epsilon: float  # In the divergence's unit.
    delta: float
    is_heuristic: bool
    divergence: Divergence
    positions: Floats
    ratios: Floats  # Kept from step to step, as the solver's start.
    weights: Floats
    scores: Floats
    work: Floats
    doubter: Ints  # The rival that last prevented a stop, and is asked first.

    def level(self, t: int) -> float:
        if self.is_heuristic:
            return heuristic_level(t, self.delta)
        return math.log(2 * t * (len(self.positions) - 1) / self.delta)

    def evidence_for(self, seen: Seen, leader: int, rival: int, enough: float) -> float:
        q, n = self.positions, seen.counts
        return _tolerant_evidence(
            self.divergence, q[leader], n[leader], q[rival], n[rival], self.epsilon, enough
        )

    def is_proven(self, seen: Seen, leader: int) -> bool:
        arms, level = len(self.positions), self.level(seen.t)
        for _ in range(arms):
            rival = self.doubter[0]
            if rival != leader and self.evidence_for(seen, leader, rival, level) <= level:
                return False
            self.doubter[0] = (rival + 1) % arms
        return True

    def aim(self, leader: int) -> None:
        arms = len(self.positions)
        for arm in range(arms):
            self.weights[arm] = self.positions[arm] == self.positions[leader]
        if total(self.weights) == 1:
            solve_ratios(self.divergence, self.positions, leader, self.ratios, self.work, 1e-3)
            for arm in range(arms):
                self.weights[arm] = self.ratios[arm]
        share = 1 / total(self.weights)
        for arm in range(arms):
            self.weights[arm] *= share

    def select(self, seen: Seen, rng: Random) -> int:
        arms = len(self.positions)
        if seen.t < arms:
            return seen.t
        leader = argmax(self.positions, rng)
        if self.is_proven(seen, leader):
            return answer(leader)
        for arm in range(arms):
            self.scores[arm] = -seen.counts[arm]
        if -largest(self.scores) >= math.sqrt(seen.t) - arms / 2:
            self.aim(leader)
            for arm in range(arms):
                self.scores[arm] += seen.t * self.weights[arm]
        return argmax(self.scores, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.positions[arm] = self.divergence.position(seen.means[arm])

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        if seen.t < len(names):
            return opening(names[arm])
        leader, name = int(self.positions.argmax()), names[arm]
        rivals = [rival for rival in range(len(names)) if rival != leader]
        least = min(self.evidence_for(seen, leader, rival, -1.0) for rival in rivals)
        progress = (
            f"the weakest evidence Z is {short(least)}, of {short(self.level(seen.t))} needed"
        )
        why = (
            f"{name} is furthest behind its target, with {percent(seen.counts[arm] / seen.t)} of "
            f"the pulls against {percent(self.weights[arm])}; {progress}."
        )
        if self.scores[arm] == -seen.counts[arm]:
            why = f"{name} has only n = {seen.counts[arm]:,.0f}, under √t − K/2; {progress}."
        targets = self.weights if self.weights.any() else None
        return Explanation(why, f"The policy answers {name}: {progress}.", probabilities=targets)


class TrackAndStop(Stopping, kind="track-and-stop", title="Track-and-Stop"):
    """Works out, from the means so far, the shares of pulls that would prove the leader best
    soonest, and pulls the arm furthest behind its share. It stops when the evidence against every
    rival is strong enough. As δ falls, no policy needs fewer pulls."""

    formula = (
        r"a_t = \arg\max_a \, (t \, w_a - n_a)"
        "\n"
        r"\text{stop if each } Z_a = n_1 \mathrm{KL}(q_1, m) + n_a \mathrm{KL}(q_a, m)"
        r" > \ln \frac{2 t (K - 1)}{\delta}"
    )
    source = "Garivier and Kaufmann, Optimal best arm identification with fixed confidence (2016)"

    def rule(self, task: Task) -> Rule:
        kl, arms = self.divergence(task), task.arms
        return TrackAndStopRule(
            task.goal.tolerance / kl.span,
            task.delta,
            self.threshold == "heuristic",
            kl,
            positions=np.zeros(arms),
            ratios=np.ones(arms),
            weights=np.zeros(arms),
            scores=np.zeros(arms),
            work=np.zeros((2, arms)),
            doubter=int_cell(),
        )
