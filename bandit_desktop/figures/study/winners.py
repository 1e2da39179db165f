"""The settings that win a sweep, and a fair second look at them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...engine.results import Results
from ...engine.runner import run
from ...engine.summary import Summary
from ...model.experiment import Experiment
from ...model.policies.absent import why_absent
from ...model.problems import Path
from ...model.studies import Sweep
from .scores import Scores, is_of_problem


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


def winners(scores: Scores) -> list[Winner]:
    """One for each policy that the sweep changes: those it tunes first, and then the best."""
    losses = np.where(scores.may_win, scores.losses, np.nan)
    found = [
        Winner(policy, int(np.nanargmin(column)))
        for policy, column in enumerate(losses.T)
        if not np.isnan(column).all()
    ]
    return sorted(found, key=lambda w: (w.policy not in scores.tuned, losses[w.point, w.policy]))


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
        for winner in winners(Scores.of(results))
        if winner.can_run(results)
    }
