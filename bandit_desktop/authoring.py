"""Everything that a policy of your own is written with. The built-in ones use the same parts."""

from .kernel.choosing import answer, argmax, sample, softmax
from .kernel.compiling import Floats, Ints, cell, compiled, int_cell
from .kernel.history import Seen
from .kernel.random import Random
from .model.goals import FixedBudget, FixedConfidence, Regret
from .model.policies.base import Names, Policy, Scaled
from .model.policies.explanation import Explanation, Posteriors
from .model.problems import Refusal
from .model.spec import Number, Whole, setting
from .model.task import Task

__all__ = [
    "Explanation",
    "FixedBudget",
    "FixedConfidence",
    "Floats",
    "Ints",
    "Names",
    "Number",
    "Policy",
    "Posteriors",
    "Random",
    "Refusal",
    "Regret",
    "Scaled",
    "Seen",
    "Task",
    "Whole",
    "answer",
    "argmax",
    "cell",
    "compiled",
    "int_cell",
    "sample",
    "setting",
    "softmax",
]
