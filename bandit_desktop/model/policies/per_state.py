"""Any policy, run separately in each state."""

from typing import Any, NamedTuple

import numpy as np

from ...kernel.compiling import Floats, Ints, map_arrays
from ...kernel.history import Ledger, Seen
from ...kernel.random import Random
from ...kernel.stacking import layer, stacked
from ..bandits import Bandit
from ..goals import Goal, Regret
from ..problems import Refusal, within
from ..spec import setting
from ..task import Task
from .base import Names, Policy, Rule, explanation_of
from .explanation import Explanation
from .thompson import Thompson

MOST_MEGABYTES = 100


class PerStateRule(NamedTuple):
    rules: Any  # A stack of rules,
    ledgers: Ledger  # and of what each has seen.
    clocks: Ints

    def seen_here(self, seen: Seen) -> Seen:
        ledger = layer(self.ledgers, seen.state)
        return Seen(self.clocks[seen.state], ledger.counts, ledger.means, seen.context, seen.state)

    def select(self, seen: Seen, rng: Random) -> int:
        return int(layer(self.rules, seen.state).select(self.seen_here(seen), rng))

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        self.clocks[seen.state] += 1
        layer(self.ledgers, seen.state).enter(arm, reward, 1.0)
        layer(self.rules, seen.state).update(self.seen_here(seen), arm, reward, rng)

    def preferences_at(self, contexts: Floats) -> Floats:
        """The sample means in each state; the contexts of a finite set are its states, in order."""
        return np.where(self.ledgers.counts > 0, self.ledgers.means, np.nan)

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        return explanation_of(layer(self.rules, seen.state), self.seen_here(seen), arm, names)


class PerState(Policy, kind="per-state", title="One learner per state"):
    """Runs a separate copy of another policy in each state, so that every state finds its own best
    arm. The copies share nothing, so it learns slowly when there are many states. Listed by
    itself, that other policy is blind to the state."""

    group = "Contextual"
    formula = r"a_t = \pi_{x_t}(\text{the observations made in state } x_t)"
    source = "Lattimore and Szepesvári, Bandit Algorithms (2020), section 18.1"

    policy: Policy = setting("Policy", "What runs in each state.", example=Thompson())

    @classmethod
    def misfit(cls, goal: Goal, bandit: Bandit) -> str:
        stateless = "" if bandit.state_names else "needs a bandit with a finite set of states"
        return super().misfit(goal, bandit) or stateless

    @classmethod
    def can_hold(cls, kind: type[Policy]) -> bool:
        return Regret in kind.goals and not kind.needs_context and kind is not cls

    def check(self) -> None:
        if not self.can_hold(type(self.policy)):
            raise Refusal("policy", "must be a policy for the regret goal that ignores contexts")

    @property
    def default_label(self) -> str:
        return f"{self.policy.label or self.policy.title} per state"

    def rule(self, task: Task) -> Rule:
        with within("policy"):
            rule = self.policy.rule(task)
        sizes: list[int] = []
        map_arrays(rule, lambda array: sizes.append(array.nbytes))
        if sum(sizes) * task.states > MOST_MEGABYTES * 10**6:
            raise Refusal("policy", f"would remember over {MOST_MEGABYTES} MB across the states")
        ledgers, clocks = stacked(task.ledger(), task.states), np.zeros(task.states, np.int64)
        return PerStateRule(stacked(rule, task.states), ledgers, clocks)
