"""The scores of a sweep, and which of its points may win it."""

from dataclasses import dataclass

import numpy as np

from ...engine.results import Results
from ...kernel.compiling import Flags, Floats
from ...model.experiment import Experiment
from ...model.problems import Path
from ...model.studies import Sweep

_MAXIMISED = ("reward", "optimal")


def judged_by(experiment: Experiment) -> str:
    """The measure that the sweep asks for, or else the one that ranks the policies."""
    asked = experiment.study.measure if isinstance(experiment.study, Sweep) else None
    return asked if asked in experiment.measures else experiment.measures[0]


@dataclass(frozen=True, eq=False)
class Scores:
    """By point and policy. NaN until a point has run."""

    measure: str
    mean: Floats
    se: Floats
    runs: Floats
    is_varied: Flags
    may_win: Flags
    tuned: frozenset[object]  # The policies whose own settings are swept.

    @classmethod
    def of(cls, results: Results, measure: str | None = None) -> "Scores":
        """A point leaves out the policies that it does not change; they keep their first scores."""
        measure = measure or judged_by(results.experiment)
        points = results.experiment.points
        table = np.full((3, len(points), len(results.labels)), np.nan)
        is_varied = np.zeros(table.shape[1:], bool)
        for index, (point, summary) in enumerate(zip(points, results.summaries, strict=False)):
            held = list(point.policies)
            table[:, index] = table[:, 0]
            table[:, index, held], is_varied[index, held] = np.nan, index > 0
            if summary and summary.cut_at is None:
                table[:2, index, held] = summary.final(measure)
                table[2, index, held] = summary.runs
        may_win = is_varied & _near_the_problem(results.experiment)[:, None]
        tuned = frozenset(path[1] for path in _swept(results.experiment) if path[0] == "policies")
        return cls(measure, table[0], table[1], table[2], is_varied, may_win, tuned)

    @property
    def sign(self) -> int:
        """1 if less is better, and otherwise -1."""
        return -1 if self.measure in _MAXIMISED else 1

    @property
    def losses(self) -> Floats:
        return self.sign * self.mean


def is_of_problem(path: Path) -> bool:
    """Whether a setting makes the task easier or harder, so that its best value is no discovery."""
    return path[0] in ("bandit", "goal")


def _swept(experiment: Experiment) -> list[Path]:
    study = experiment.study
    return [axis.path for axis in study.axes] if isinstance(study, Sweep) else []


def _near_the_problem(experiment: Experiment) -> Flags:
    """By point. Swept with other settings, the problem stays as near to its own as it can."""
    is_near, paths = np.ones(len(experiment.points), bool), _swept(experiment)
    if all(map(is_of_problem, paths)):
        return is_near
    changes = [point.variation.changes if point.variation else {} for point in experiment.points]
    for path in filter(is_of_problem, paths):
        is_changed = np.array([path in change for change in changes])
        if not is_changed[1:].all():  # Each by itself: the other points have the problem as it is.
            is_near &= ~is_changed
        elif isinstance(now := experiment.at(path), int | float):
            distance = np.abs([change[path] - now for change in changes[1:]])
            is_near[1:] &= distance == distance.min()
    return is_near
