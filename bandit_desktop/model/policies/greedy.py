"""Policies that explore blindly and otherwise trust their estimates."""

from typing import NamedTuple

import numpy as np

from ...kernel.choosing import argmax
from ...kernel.compiling import Floats, Ints, int_cell, rarely
from ...kernel.history import Seen
from ...kernel.leader import Leader
from ...kernel.random import Random
from ..goals import MOST_PULLS, FixedBudget, Regret
from ..spec import Number, Whole, setting
from ..task import Task
from .base import Names, Policy, Rule
from .elimination import Schedule
from .estimating import RUNNING_MEAN, Decay, Estimates, Estimating
from .explanation import Explanation, lead, opening, percent, short

SUTTON_BARTO = "Sutton and Barto, Reinforcement Learning: An Introduction (2018), chapter 2"


class InTurnRule(NamedTuple):
    arms: int

    def select(self, seen: Seen, rng: Random) -> int:
        return seen.t % self.arms

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        return Explanation(f"It is the turn of {names[arm]}, in round {seen.t // self.arms + 1:,}.")


class Uniform(Policy, kind="uniform", title="Uniform"):
    """Pulls each arm in turn and learns nothing on the way: a plain A/B test, and the baseline to
    beat. On a budget it gives each arm an equal share and names the best mean."""

    group = "Baselines"
    goals = (Regret, FixedBudget)
    formula = r"n_a = \lfloor t / K \rfloor \text{ or } \lceil t / K \rceil"
    source = "Bubeck, Munos and Stoltz, Pure exploration in multi-armed bandits problems (2009)"

    def rule(self, task: Task) -> Rule:
        if isinstance(task.goal, Regret):
            return InTurnRule(task.arms)
        task.require_observations(task.arms)
        return Schedule([(task.observations // task.arms, 1)]).rule(task)


class ExploreThenCommitRule(NamedTuple):
    exploration: int
    committed: Ints

    def select(self, seen: Seen, rng: Random) -> int:
        if seen.t < self.exploration:
            return seen.t % len(seen.means)
        if self.committed[0] < 0:
            self.committed[0] = argmax(seen.means, rng)
        return int(self.committed[0])

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        if seen.t < self.exploration:
            step = f"{seen.t + 1:,} of {self.exploration:,}"
            return Explanation(f"It is the turn of {names[arm]}: trial {step}.", phase="Exploring")
        return Explanation(
            f"{names[arm]} had the best mean after the {self.exploration:,} trials, so the policy "
            f"stays with it for ever; its mean is now {short(seen.means[arm])}.",
            phase="Committed",
        )


class ExploreThenCommit(Policy, kind="explore-then-commit", title="Explore then commit"):
    """Tries every arm a fixed number of times, then stays with the best mean for ever. Too few
    trials commit to the wrong arm, and too many waste pulls."""

    group = "Baselines"
    formula = r"a_t = \arg\max_a \, q_a(mK) \text{ for } t > mK"
    source = "Lattimore and Szepesvári, Bandit Algorithms (2020), chapter 6"

    pulls_per_arm: Whole = setting("Trials m", "Of each arm.", default=20, ge=1, le=MOST_PULLS)

    def rule(self, task: Task) -> Rule:
        return ExploreThenCommitRule(self.pulls_per_arm * task.arms, int_cell(-1))


class EpsilonGreedyRule(NamedTuple):
    epsilon: float
    decay: Decay
    estimates: Estimates
    leader: Leader
    explored_at: Ints

    def select(self, seen: Seen, rng: Random) -> int:
        if rarely(seen.t < self.estimates.opening):
            return seen.t
        if rarely(rng.uniform() < self.epsilon * self.decay.factor(seen.t)):
            self.explored_at[0] = seen.t
            return rng.below(len(seen.means))
        return self.leader.among(self.estimates.values, rng)

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.leader.notice(arm, self.estimates.learn(seen, arm, reward))

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        if seen.t < self.estimates.opening:
            return opening(names[arm])
        epsilon, values = self.epsilon * self.decay.factor(seen.t), self.estimates.values
        return explain_greedy(values, epsilon, self.explored_at[0] == seen.t, arm, names)


def explain_greedy(
    estimates: Floats, epsilon: float, explored: bool, arm: int, names: Names
) -> Explanation:
    if explored:
        why = (
            f"The policy explored, as it does {percent(epsilon)} of the time, "
            f"and drew {names[arm]} at random."
        )
    else:
        why = (
            f"The policy exploited, as it does {percent(1 - epsilon)} of the time: {names[arm]} is "
            f"estimated at {short(estimates[arm])}, {lead(estimates, arm, names)}."
        )
    best = estimates == np.max(estimates)
    chances = epsilon / len(best) + (1 - epsilon) * best / best.sum()
    return Explanation(why, estimates=estimates, probabilities=chances)


class EpsilonGreedy(Estimating, kind="epsilon-greedy", title="ε-greedy"):
    """Usually pulls the arm with the best estimate, but with probability ε pulls any arm at
    random. A constant ε keeps paying for exploration for ever, and a decaying one tails off.
    Optimistic initial estimates explore even with ε = 0. A constant step forgets old rewards."""

    group = "Classic"
    formula = (
        r"a_t = \begin{cases} \text{any arm} & \text{with probability } \varepsilon_t \\"
        r"\arg\max_a \, q_a & \text{otherwise} \end{cases}"
        "\n"
        r"\varepsilon_t = \varepsilon \, \min(1, d / t)"
        "\n" + RUNNING_MEAN
    )
    source = SUTTON_BARTO
    presets = {
        "ε-greedy, 1/t schedule": {"epsilon": 1.0, "decay_after": 1.0},
        "ε-greedy, decaying": {"epsilon": 1.0, "decay_after": 50.0},
        "Optimistic greedy": {"epsilon": 0.0, "initial": 5.0, "step_size": 0.1},
        "ε-greedy, constant step": {"step_size": 0.1},
    }

    epsilon: Number = setting("ε", "The chance of exploring.", default=0.1, ge=0, le=1)

    def rule(self, task: Task) -> Rule:
        estimates, leader = self.estimates(task), Leader.level(task.arms, self.initial or 0.0)
        return EpsilonGreedyRule(self.epsilon, self.decay(), estimates, leader, int_cell(-1))
