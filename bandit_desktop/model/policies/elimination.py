"""Identification by rounds that are planned beforehand: sample the survivors, drop the worst."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...kernel.choosing import answer, sort_by_score
from ...kernel.compiling import Flags, Floats, Ints, constant, int_cell
from ...kernel.history import Ledger, Seen
from ...kernel.random import Random
from ..goals import MOST_PULLS, FixedBudget, FixedConfidence
from ..problems import Refusal
from ..task import Task
from .base import Names, Policy, Rule, Scaled
from .explanation import Explanation, lead, short

EVEN_DAR = "Even-Dar, Mannor and Mansour, Action elimination and stopping conditions (2006)"


class Survivors(NamedTuple):
    """The arms still in the race, taken in turn."""

    arms: Ints  # The first `left` of them.
    left: Ints
    turn: Ints

    @classmethod
    def everyone(cls, arms: int) -> "Survivors":
        return cls(np.arange(arms), int_cell(arms), int_cell())

    def due(self) -> int:
        return int(self.arms[self.turn[0]])

    def pass_turn(self) -> bool:
        """Move on, and say whether that completes a lap."""
        self.turn[0] = self.turn[0] + 1 if self.turn[0] + 1 < self.left[0] else 0
        return bool(self.turn[0] == 0)

    def keep_best(self, kept: int, scores: Floats, rng: Random) -> None:
        rng.shuffle(self.arms[: self.left[0]])  # Which settles ties.
        sort_by_score(self.arms, self.left[0], scores)
        self.left[0] = kept

    def flags(self) -> Flags:
        return np.isin(np.arange(len(self.arms)), self.arms[: self.left[0]])


class ScheduleRule(NamedTuple):
    laps: Ints  # By round: observations of each survivor,
    kept: Ints  # and how many then survive.
    forgets: bool
    survivors: Survivors
    round: Ints
    lap: Ints
    ledger: Ledger  # Of the observations that still count.

    def select(self, seen: Seen, rng: Random) -> int:
        arm = self.survivors.due()
        return answer(arm) if self.round[0] == len(self.laps) else arm

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        if self.forgets and self.lap[0] == 0:
            self.ledger.counts[arm] = self.ledger.sums[arm] = 0
        self.ledger.enter(arm, reward, 1.0)
        self.lap[0] += self.survivors.pass_turn()
        if self.lap[0] == self.laps[self.round[0]]:
            self.survivors.keep_best(self.kept[self.round[0]], self.ledger.means, rng)
            self.round[0] += 1
            self.lap[0] = 0

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        round = min(self.round[0], len(self.laps) - 1)
        means = np.where(seen.counts > 0, self.ledger.means, np.nan)
        finalists = self.survivors.arms[: self.kept[round - 1] if round else len(names)]
        contest = np.where(np.isin(np.arange(len(names)), finalists), means, np.nan)
        kept = self.kept[round]
        outcome = f"the best {kept:,} stay" if kept > 1 else "the best is named"
        return Explanation(
            f"It is the turn of {names[arm]}, for observation {self.lap[0] + 1:,} of the "
            f"{self.laps[round]:,} that each of {self.survivors.left[0]:,} arms gets before "
            f"{outcome}.",
            f"The policy answers {names[arm]}, whose mean in the last round is "
            f"{short(means[arm])}, {lead(contest, arm, names)}.",
            phase=f"Round {round + 1} of {len(self.laps)}" if len(self.laps) > 1 else "",
            estimates=means,
            active=self.survivors.flags(),
        )


@dataclass(frozen=True)
class Schedule:
    rounds: Sequence[tuple[int, int]]  # Observations of each survivor, and how many are kept.
    forgets: bool = False  # Each round is judged on fresh observations alone.

    def observations(self, arms: int) -> int:
        survivors = [arms, *(kept for _, kept in self.rounds)]
        return sum(laps * count for (laps, _), count in zip(self.rounds, survivors, strict=False))

    def rule(self, task: Task) -> ScheduleRule:
        laps, kept = (constant(column, np.int64) for column in zip(*self.rounds, strict=True))
        everyone = Survivors.everyone(task.arms)
        return ScheduleRule(
            laps, kept, self.forgets, everyone, int_cell(), int_cell(), task.ledger()
        )


class Scheduled(Policy):
    @abstractmethod
    def schedule(self, task: Task) -> Schedule: ...

    def rule(self, task: Task) -> Rule:
        return self.schedule(task).rule(task)

    def planned_observations(self, task: Task) -> int:
        return self.schedule(task).observations(task.arms)


def _halvings(arms: int) -> list[tuple[int, int]]:
    """Survivors before and after each round that keeps the better half."""
    rounds = []
    while arms > 1:
        rounds.append((arms, arms := (arms + 1) // 2))
    return rounds


class SuccessiveRejects(Scheduled, kind="successive-rejects", title="Successive Rejects"):
    """Drops the worst arm after each of K − 1 phases. The phases are timed so that the arms which
    last longest, and are hardest to tell apart, get the most pulls. It has nothing to tune."""

    group = "Identification on a budget"
    goals = (FixedBudget,)
    formula = (
        r"n_k = \left\lceil \frac{B - K}{L \, (K + 1 - k)} \right\rceil"
        r"\qquad L = \frac{1}{2} + \sum_{i=2}^{K} \frac{1}{i}"
    )
    source = "Audibert, Bubeck and Munos, Best arm identification in multi-armed bandits (2010)"

    def schedule(self, task: Task) -> Schedule:
        task.require_observations(task.arms)
        survivors = np.arange(task.arms, 1, -1)
        shares = (task.observations - task.arms) / ((0.5 + (1 / survivors).sum()) * survivors)
        # Rounding must not lift a whole number to the next.
        totals = np.maximum(1, np.ceil(shares * (1 - 1e-14))).astype(int)
        # Phases that add no observations are one round, which drops several arms.
        last = np.append(totals[1:] > totals[:-1], True)
        laps = np.diff(totals[last], prepend=0)
        return Schedule(list(zip(laps.tolist(), (survivors[last] - 1).tolist(), strict=True)))


class SequentialHalving(Scheduled, kind="sequential-halving", title="Sequential Halving"):
    """Splits the budget evenly over rounds, and drops the worse half of the arms after each. Every
    round starts afresh. It suits very many arms."""

    group = "Identification on a budget"
    goals = (FixedBudget,)
    formula = (
        r"n = \left\lfloor \frac{B}{m \, \lceil \log_2 K \rceil} \right\rfloor"
        r"\text{ for each of } m \text{ survivors}"
    )
    source = "Karnin, Koren and Somekh, Almost optimal exploration in multi-armed bandits (2013)"

    def schedule(self, task: Task) -> Schedule:
        rounds = _halvings(task.arms)
        task.require_observations(len(rounds) * task.arms)
        share = task.observations // len(rounds)
        return Schedule([(share // before, after) for before, after in rounds], forgets=True)


class Pac(Scheduled, Scaled):
    """A policy whose pulls follow from ε and δ alone."""

    group = "Identification with confidence"
    goals = (FixedConfidence,)
    source = EVEN_DAR

    def caveat(self, task: Task) -> str:
        pulls = self.planned_observations(task) * task.signal.pulls_per_observation
        if pulls > task.goal.limit:
            return f"No run can finish: raise the goal's cap on pulls to {pulls:,}."
        return super().caveat(task)

    def laps(self, task: Task, factor: float, epsilon: float, odds: float) -> int:
        if epsilon == 0:
            raise Refusal((), "needs a tolerance (the goal's epsilon) above 0, or it never stops")
        laps = factor * min(self.width(task) / epsilon, 1e9) ** 2 * math.log(odds)
        if laps > MOST_PULLS:
            raise Refusal((), f"would need over {MOST_PULLS:,} pulls; raise the goal's epsilon")
        return max(1, math.ceil(laps))


class NaivePac(Pac, kind="naive-pac", title="Naive PAC"):
    """Pulls every arm often enough for Hoeffding's inequality to pin each mean within ε / 2, then
    names the best. It ignores how easy the problem turns out to be."""

    formula = r"n = \left\lceil \frac{2 s^2}{\varepsilon^2} \ln \frac{2K}{\delta} \right\rceil"

    def schedule(self, task: Task) -> Schedule:
        return Schedule([(self.laps(task, 2, task.goal.tolerance, 2 * task.arms / task.delta), 1)])


class MedianElimination(Pac, kind="median-elimination", title="Median Elimination"):
    """Drops the worse half of the arms in each round, with a tighter tolerance each time. Its cost
    for each arm does not grow with their number, but its constants are so large that the naive
    method wins at any size met in practice."""

    formula = (
        r"n = \left\lceil \frac{4 s^2}{e^2} \ln \frac{3}{d} \right\rceil"
        r"\qquad e = \frac{\varepsilon}{4} \left( \frac{3}{4} \right)^{k-1}"
        r"\qquad d = \frac{\delta}{2^k}"
    )

    def schedule(self, task: Task) -> Schedule:
        rounds = [
            (self.laps(task, 4, task.goal.tolerance / 4 * 0.75**k, 6 * 2**k / task.delta), kept)
            for k, (_, kept) in enumerate(_halvings(task.arms))
        ]
        return Schedule(rounds, forgets=True)
