import math
from typing import NamedTuple

import numpy as np

from bandit_desktop import authoring as bd


class JitterRule(NamedTuple):
    spread: float
    scores: bd.Floats

    def select(self, seen: bd.Seen, rng: bd.Random) -> int:
        if seen.t < len(seen.means):
            return seen.t
        for arm in range(len(seen.means)):
            jitter = self.spread * rng.exponential() / math.sqrt(seen.counts[arm])
            self.scores[arm] = seen.means[arm] + jitter
        return bd.argmax(self.scores, rng)

    def explain(self, seen: bd.Seen, arm: int, names: bd.Names) -> bd.Explanation:
        why = f"{names[arm]} had the highest score, {self.scores[arm]:.3g}."
        return bd.Explanation(why, draws=self.scores)


class Jitter(bd.Scaled, kind="jitter", title="Jittered greedy"):
    """Adds a random bonus to each mean, smaller for well-tried arms, and pulls the highest."""

    formula = r"a_t = \arg\max_a \, (q_a + c \, s \, E_a / \sqrt{n_a})"

    c: bd.Number = bd.setting("c", "The size of the bonus.", default=0.25, ge=0)

    def rule(self, task: bd.Task) -> JitterRule:
        return JitterRule(self.c * self.width(task), np.zeros(task.arms))
