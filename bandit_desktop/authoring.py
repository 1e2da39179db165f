"""Everything that a policy of your own is written with. The built-in ones use the same parts."""

from pydantic import ConfigDict

from .kernel.choosing import answer, argmax, sample, softmax
from .kernel.compiling import Floats, Ints, cell, compiled, int_cell
from .kernel.history import Seen
from .kernel.random import Random
from .model.goals import FixedBudget, FixedConfidence, Regret
from .model.policies import base
from .model.policies.base import Names
from .model.policies.explanation import Explanation, Posteriors
from .model.problems import Refusal
from .model.spec import Number, Whole, setting
from .model.task import Task


class Policy(base.Policy):
    # A default of 3 must become 3.0, as it does when read from a file, or the two would differ.
    model_config = ConfigDict(validate_default=True)


class Scaled(base.Scaled, Policy):
    pass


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
