"""Policies that act on a draw from their beliefs."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from ...kernel.beliefs import BetaBeliefs
from ...kernel.choosing import answer, argmax
from ...kernel.compiling import Floats, Ints, int_cell
from ...kernel.divergence import Divergence
from ...kernel.history import Seen
from ...kernel.random import Random
from ..goals import FixedBudget
from ..task import Task
from .base import Names, Rule, Scaled
from .explanation import Explanation, Posteriors, best_mean, lead, opening, short


def explain_draw(posteriors: Posteriors, draws: Floats, arm: int, names: Names) -> Explanation:
    a, b = short(posteriors.a[arm]), short(posteriors.b[arm])
    belief = f"a normal at {a} with deviation {b}"
    if posteriors.is_beta:
        belief = f"Beta({a.replace(',', '')}, {b.replace(',', '')})"
    rank = lead(draws, arm, names)
    return Explanation(
        f"A draw from the belief about {names[arm]}, {belief}, gave {short(draws[arm])}, {rank}.",
        posteriors=posteriors,
        draws=draws,
    )


class BetaThompsonRule(NamedTuple):
    low: float
    span: float
    beliefs: BetaBeliefs

    def select(self, seen: Seen, rng: Random) -> int:
        return self.beliefs.highest_draw(rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.beliefs.count_trial(arm, rng.uniform() < (reward - self.low) / self.span)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        posteriors = Posteriors(True, self.beliefs.a, self.beliefs.b, self.low, self.span)
        draws = self.low + self.span * self.beliefs.all_draws()
        return explain_draw(posteriors, draws, arm, names)


class NormalThompsonRule(NamedTuple):
    sd: float
    deviations: Floats
    draws: Floats

    def select(self, seen: Seen, rng: Random) -> int:
        if seen.t < len(seen.means):
            return seen.t
        for arm in range(len(seen.means)):
            self.draws[arm] = seen.means[arm] + self.deviations[arm] * rng.normal()
        return argmax(self.draws, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.deviations[arm] = self.sd / math.sqrt(seen.counts[arm])

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        if seen.t < len(names):
            return opening(names[arm])
        return explain_draw(Posteriors(False, seen.means, self.deviations), self.draws, arm, names)


class Believing(Scaled):
    """A policy with Beta beliefs on the range, and normal beliefs on any other scale."""

    def sampler(self, task: Task) -> BetaThompsonRule | NormalThompsonRule:
        sd = self.width(task) / 2
        if self.chosen_scale(task) == "range":
            return BetaThompsonRule(*task.signal.bounds(), BetaBeliefs.flat(task.arms))
        return NormalThompsonRule(sd, np.zeros(task.arms), np.zeros(task.arms))


class Thompson(Believing, kind="thompson", title="Thompson sampling"):
    """Keeps a belief about each arm's mean, draws one value from each belief, and pulls the arm
    with the highest draw. So an arm is pulled as often as it is believed to be the best. Beliefs
    are Beta on the range of the rewards, and normal on any other scale."""

    group = "Classic"
    formula = (
        r"a_t = \arg\max_a \, \theta_a"
        "\n"
        r"\theta_a \;\sim\; \mathrm{Beta}(1 + \text{successes}, 1 + \text{failures})"
        r"\text{ or } N \left( q_a, \frac{s^2}{4 n_a} \right)"
    )
    source = "Thompson (1933); Agrawal and Goyal, Analysis of Thompson sampling (2012)"

    def rule(self, task: Task) -> Rule:
        return self.sampler(task)


class TopTwoRule(NamedTuple):
    budget: int
    sampler: BetaThompsonRule | NormalThompsonRule
    divergence: Divergence
    scores: Floats
    leader: Ints

    def select(self, seen: Seen, rng: Random) -> int:
        arms, kl = len(seen.means), self.divergence
        if seen.t == self.budget:
            for arm in range(arms):
                self.scores[arm] = seen.means[arm] if seen.counts[arm] else -math.inf
            return answer(argmax(self.scores, rng))
        leader = self.leader[0] = self.sampler.select(seen, rng)
        if (seen.t < arms and not kl.is_bernoulli) or rng.uniform() < 0.5:
            return leader
        q, n = kl.position(seen.means[leader]), seen.counts[leader]
        for arm in range(arms):
            self.scores[arm] = -kl.evidence(q, n, kl.position(seen.means[arm]), seen.counts[arm])
        self.scores[leader] = -math.inf
        return argmax(self.scores, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.sampler.update(seen, arm, reward, rng)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        leader = int(self.leader[0])
        drawn = self.sampler.explain(seen, leader, names)
        why = drawn.why
        if arm != leader:
            why = (
                f"{names[leader]} had the highest draw, but the coin chose its closest rival: "
                f"{names[arm]}, with evidence Z of only {short(abs(self.scores[arm]))}."
            )
        return dataclasses.replace(drawn, why=why, why_stop=best_mean(seen, arm, names))


class TopTwoThompson(Believing, kind="top-two-thompson", title="Top-two Thompson"):
    """Thompson sampling soon pulls only its favourite, which is slow to prove it the best. This
    gives half of the pulls to the rival that is hardest to tell from the sampled leader."""

    group = "Identification on a budget"
    goals = (FixedBudget,)
    formula = (
        r"a_t = \begin{cases} \ell = \arg\max_a \, \theta_a & \text{with probability } 1/2 \\"
        r"\arg\min_{a \ne \ell} \, Z_{\ell a} & \text{otherwise} \end{cases}"
    )
    source = "Russo (2016); Shang, de Heide, Ménard, Kaufmann and Valko (2020)"

    def rule(self, task: Task) -> Rule:
        task.require_observations(task.arms)
        sampler, scores = self.sampler(task), np.zeros(task.arms)
        return TopTwoRule(task.observations, sampler, self.divergence(task), scores, int_cell())
