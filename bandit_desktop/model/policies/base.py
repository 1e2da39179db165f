"""What every policy declares, and what its compiled rule must do."""

import dataclasses
import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Protocol

import numpy as np
from pydantic import PlainValidator

from ...kernel.compiling import default_method
from ...kernel.divergence import Divergence, Optimism
from ...kernel.history import Seen
from ...kernel.random import Random
from ..bandits import Bandit
from ..goals import FixedConfidence, Goal, Regret
from ..signal import Scale
from ..spec import LARGEST, Kind, Name, setting
from ..task import Task
from .explanation import Explanation, known_means

Names = Sequence[str]


class Rule(Protocol):
    """A policy in compiled form: a NamedTuple of numbers, arrays and other such records.

    The engine restores the arrays before each run, and shuffles the arms anew, so visiting them
    in order is fair. A rule that learns from contexts also has `preferences_at(contexts)`, in
    plain Python, which scores each arm at each context for pictures.
    """

    def select(self, seen: Seen, rng: Random) -> int:
        """The arm to pull, or `answer(arm)` to stop. A replay may throw the choice away."""

    def explain(self, seen: Seen, arm: int, names: Names) -> Explanation:
        """Why `select` has just chosen this arm. Plain Python, which changes nothing."""


@default_method
def update(self: Rule, seen: Seen, arm: int, reward: float, rng: Random) -> None:
    """Learn from an observation, which `seen` already includes."""


def explanation_of(rule: Rule, seen: Seen, arm: int, names: Names) -> Explanation:
    """The rule's own account, if it gives one, with sample means where it has no estimates."""
    told = Explanation(f"The policy chose {names[arm]}.")
    if hasattr(rule, "explain"):
        with np.errstate(all="ignore"):
            told = rule.explain(seen, arm, names)
    if told.estimates is None:
        told = dataclasses.replace(told, estimates=known_means(seen))
    return told


class Policy(Kind):
    group: ClassVar[str] = "Yours"
    formula: ClassVar[str] = ""  # LaTeX, a line of text for each displayed line.
    source: ClassVar[str] = ""
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    goals: ClassVar[tuple[type[Goal], ...]] = (Regret,)
    needs_order: ClassVar[bool] = False  # Sees the arms as listed, which must lie along a line.
    needs_context: ClassVar[bool] = False

    label: Name = setting("Label", "Its name in figures and tables.", default="")

    @abstractmethod
    def rule(self, task: Task) -> Rule:
        """The state at the start of a run. Raises a Refusal if the task does not suit."""

    @property
    def default_label(self) -> str:
        return self.title

    def planned_observations(self, task: Task) -> int | None:
        """How many every run will take, if that is known beforehand."""
        return None

    def caveat(self, task: Task) -> str:
        """A sentence on a promise of this policy that does not hold here."""
        return ""

    @classmethod
    def misfit(cls, goal: Goal, bandit: Bandit) -> str:
        """Why this kind of policy is not for this goal and bandit; empty if it is."""
        if not isinstance(goal, cls.goals):
            return (
                f"is for the {' or '.join(goal.kind for goal in cls.goals)} goal, not {goal.kind}"
            )
        if cls.needs_context and not bandit.context_size:
            return "needs a bandit with contexts"
        if cls.needs_order and bandit.positions is None:
            return "needs arms that are values of a parameter (a response-curve bandit)"
        return ""


def _read_scale(value: object) -> object:
    if isinstance(value, str) and value.strip().lower() in ("range", "noise"):
        return value.strip().lower()
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= LARGEST:
        return float(value)
    if value is None:
        return None
    raise ValueError(f'must be "range", "noise" or a number from 0 up, not {value!r:.40}')


class Scaled(Policy):
    """A policy that needs to know how widely observations vary."""

    scale: Annotated[float | Literal["range", "noise"] | None, PlainValidator(_read_scale)] = (
        setting(
            "Scale s",
            "Sets the width of bounds: the range of an observation, its noise (twice the largest "
            "standard deviation), or a number.",
            default=None,
            unset="automatic",
        )
    )

    def chosen_scale(self, task: Task) -> Scale:
        guaranteed = isinstance(task.goal, FixedConfidence)
        return task.signal.default_scale(guaranteed) if self.scale is None else self.scale

    def width(self, task: Task) -> float:
        return task.signal.width(self.chosen_scale(task))

    def unit(self, task: Task) -> float:
        """The scale as a unit for other defaults, which even constant arms must have."""
        span = task.signal.range_scale
        return self.width(task) or (span if 0 < span < math.inf else 1.0)

    def divergence(self, task: Task) -> Divergence:
        sd = self.width(task) / 2
        if self.chosen_scale(task) == "range":
            return Divergence(True, *task.signal.bounds(), sd)
        return Divergence(False, 0.0, 1.0, sd)

    def optimism(self, task: Task) -> Optimism:
        return Optimism(self.divergence(task), *np.zeros((3, task.arms)))

    def caveat(self, task: Task) -> str:
        if not isinstance(task.goal, FixedConfidence):
            return ""
        if task.signal.safe_scale is None:
            return "The guarantee does not hold: some arms are neither bounded nor normal."
        if self.width(task) < task.signal.safe_scale * (1 - 1e-9):
            return f"The guarantee does not hold below a scale of {task.signal.safe_scale:.4g}."
        return ""
