"""An optimiser, to set beside the bandit policies when the arms are values of a parameter."""

from typing import NamedTuple

import numpy as np

from ...kernel.choosing import answer
from ...kernel.compiling import Floats, Ints
from ...kernel.history import Seen
from ...kernel.random import Random
from ..goals import FixedBudget
from ..task import Task
from .base import Names, Policy, Rule
from .explanation import Explanation, short


class TernarySearchRule(NamedTuple):
    ends: Ints  # The first and last arm that may still be the best.
    readings: Floats  # At the left and right probe.

    def probe(self, side: int) -> int:
        third = (self.ends[1] - self.ends[0]) // 3
        return int(self.ends[1] - third if side else self.ends[0] + third)

    def select(self, seen: Seen, rng: Random) -> int:
        return answer(self.ends[0]) if self.ends[0] == self.ends[1] else self.probe(seen.t % 2)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.readings[(seen.t - 1) % 2] = reward
        if seen.t % 2 == 0:
            left, right = self.readings[0], self.readings[1]
            if left < right or (left == right and rng.uniform() < 0.5):
                self.ends[0] = self.probe(0) + 1
            else:
                self.ends[1] = self.probe(1) - 1

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        first, last = self.ends
        stretch = f"the values from {names[first]} to {names[last]}"
        why = f"{names[arm]} lies a third of the way through {stretch}."
        if seen.t % 2:
            why = (
                f"{names[arm]} lies two thirds of the way through {stretch}; if it reads above "
                f"{short(self.readings[0])} the first third is dropped, and if below, the last."
            )
        places = np.arange(len(names))
        return Explanation(
            why,
            f"The policy answers {names[arm]}, the only value left.",
            phase=f"{last - first + 1:,} of {len(names):,} values left",
            active=(first <= places) & (places <= last),
        )


class TernarySearch(Policy, kind="ternary-search", title="Ternary search"):
    """Reads the response once at one third and once at two thirds of the way, and throws away the
    end beyond the lower reading. On a smooth curve with one peak it needs very few readings. It
    trusts each of them, though, so a single unlucky like can discard the best value for good."""

    group = "Identification on a budget"
    goals = (FixedBudget,)
    needs_order = True
    formula = (
        r"[l, h] \leftarrow \begin{cases} (m_1, h] & \text{if } r(m_1) < r(m_2) \\"
        r"[l, m_2) & \text{otherwise} \end{cases}"
    )
    source = "A simpler form of Kiefer, Sequential minimax search for a maximum (1953)"

    def planned_observations(self, task: Task) -> int:
        length, observations = task.arms - 1, 0
        while length:
            length -= length // 3 + 1
            observations += 2
        return observations

    def rule(self, task: Task) -> Rule:
        task.require_observations(self.planned_observations(task))
        return TernarySearchRule(np.array([0, task.arms - 1]), np.zeros(2))
