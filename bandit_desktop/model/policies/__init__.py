"""The policies, one family to a file. Importing a family is what registers it."""

from .base import Policy, Rule, Scaled
from .elimination import MedianElimination, NaivePac, SequentialHalving, SuccessiveRejects
from .explanation import Explanation, Posteriors
from .forgetting import DiscountedThompson, DiscountedUcb, SlidingWindowUcb
from .greedy import EpsilonGreedy, ExploreThenCommit, Uniform
from .linear import LinearEpsilonGreedy, LinearThompson, LinUcb
from .network import PolicyGradient
from .optimistic import KlUcb, Moss, Ucb1, Ucb1Tuned
from .per_state import PerState
from .racing import Lucb, SuccessiveElimination
from .reinforcement import Automaton, Gradient
from .search import TernarySearch
from .thompson import Thompson, TopTwoThompson
from .tracking import TrackAndStop
from .weighted import Exp3, Proportional, Softmax

GROUPS = (
    "Classic",
    "Modern",
    "Contextual",
    "Drifting",
    "Identification on a budget",
    "Identification with confidence",
    "Baselines",
    "Yours",
)

__all__ = [
    "GROUPS",
    "Automaton",
    "DiscountedThompson",
    "DiscountedUcb",
    "EpsilonGreedy",
    "Exp3",
    "Explanation",
    "ExploreThenCommit",
    "Gradient",
    "KlUcb",
    "LinUcb",
    "LinearEpsilonGreedy",
    "LinearThompson",
    "Lucb",
    "MedianElimination",
    "Moss",
    "NaivePac",
    "PerState",
    "Policy",
    "PolicyGradient",
    "Posteriors",
    "Proportional",
    "Rule",
    "Scaled",
    "SequentialHalving",
    "SlidingWindowUcb",
    "Softmax",
    "SuccessiveElimination",
    "SuccessiveRejects",
    "TernarySearch",
    "Thompson",
    "TopTwoThompson",
    "TrackAndStop",
    "Ucb1",
    "Ucb1Tuned",
    "Uniform",
]
