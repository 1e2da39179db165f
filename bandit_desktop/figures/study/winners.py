"""The scores of a sweep, the settings that win it, and a fair second look at those."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...engine.results import Results
from ...engine.runner import run
from ...engine.summary import Summary
from ...kernel.compiling import Flags, Floats
from ...model.experiment import Experiment
from ...model.policies.absent import why_absent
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

    def winners(self) -> list["Winner"]:
        """One for each policy that the sweep changes: those it tunes first, and then the best."""
        losses = np.where(self.may_win, self.losses, np.nan)
        found = [
            Winner(policy, int(np.nanargmin(column)))
            for policy, column in enumerate(losses.T)
            if not np.isnan(column).all()
        ]
        return sorted(found, key=lambda w: (w.policy not in self.tuned, losses[w.point, w.policy]))


@dataclass(frozen=True)
class Winner:
    """The best of the points that a policy was tried at."""

    policy: int
    point: int

    def changes(self, results: Results) -> Mapping[Path, float]:
        """The winning values, without any that belong to other policies."""
        variation = results.points[self.point].variation
        assert variation
        return {
            path: value
            for path, value in variation.changes.items()
            if path[0] != "policies" or path[1] == self.policy
        }

    def can_run(self, results: Results) -> bool:
        """Saved results may be open without the file of a user's own policy."""
        return not why_absent(results.experiment.policies[self.policy])

    def on_fresh_runs(self, results: Results) -> Experiment:
        """The winner alone, with another seed: the luck that helped it win is left behind."""
        point = results.points[self.point]
        policy = point.experiment.policies[point.policies.index(self.policy)]
        return point.experiment.replace(policies=[policy], seed=point.experiment.seed ^ 1 << 62)


Fresh = Mapping[Winner, Summary]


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


def ridge(experiment: Experiment, sweep: Sweep, scores: Scores, policy: int) -> list[Winner]:
    """In a grid of a policy's setting and one of the problem, the best point for each problem."""
    problems = [index for index, axis in enumerate(sweep.axes) if is_of_problem(axis.path)]
    if sweep.separately or not problems or policy not in scores.tuned:
        return []
    shape = [len(grid) for grid in sweep.grids(experiment)]
    lines = np.moveaxis(np.arange(1, 1 + np.prod(shape)).reshape(shape), problems[0], 0)
    losses = scores.losses[:, policy]
    return [
        Winner(policy, int(line[np.argmin(losses[line])]))
        for line in lines
        if not np.isnan(losses[line]).any()
    ]


def confirm(results: Results, threads: int | None = None) -> Fresh:
    """Run the winners of a finished sweep again, on fresh runs. This takes as long as they did."""
    if results.is_partial or not isinstance(results.experiment.study, Sweep):
        return {}
    return {
        winner: run(winner.on_fresh_runs(results), threads).summary
        for winner in Scores.of(results).winners()
        if winner.can_run(results)
    }
