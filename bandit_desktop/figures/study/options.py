"""The results of a comparison of feedback, by kind of feedback and policy."""

import numpy as np

from ...engine.results import Results
from ...engine.summary import Summary
from ...model.experiment import Point
from ...model.goals import FixedBudget
from ...model.studies import FeedbackStudy
from .cost import Cost, Ladder, Sample, ratio_of, samples_for_equal_error

_UNITS = {
    "regret": "the regret",
    "reward": "the mean reward",
    "pulls": "the pulls",
    "error": "the samples",
}


class Option:
    """One kind of feedback: its own point, and on a fixed budget that point's rungs."""

    def __init__(self, results: Results, index: int) -> None:
        self._parts: list[tuple[Point, Summary | None]] = [
            (point, summary if summary and summary.cut_at is None else None)
            for point, summary in zip(results.points, results.summaries, strict=True)
            if point.variation and point.variation.place == (index,)
        ]
        self.experiment, self.summary = self._parts[0][0].experiment, self._parts[0][1]

    def sample(self, measure: str, policy: int) -> Sample:
        if self.summary is None:
            return Sample(np.nan, np.nan, 0)
        mean, se = self.summary.final(measure)
        return Sample(float(mean[policy]), float(se[policy]), self.summary.runs)

    def ladder(self, policy: int) -> Ladder:
        rungs = []
        for point, summary in self._parts:
            if summary and policy in point.policies:
                place = point.policies.index(policy)
                spent, error = (summary.final(name).mean[place] for name in ("pulls", "error"))
                rungs.append((point.experiment.goal.limit, spent, error, summary.runs))
        return Ladder(*np.array(sorted(rungs)).reshape(-1, 4).T)

    def cost_against(self, first: "Option", policy: int) -> Cost:
        """In regret, in pulls until stopping, or in samples for equal error, as the goal has it."""
        goal, score = self.experiment.goal, self.experiment.measures[0]
        if self.summary is None or first.summary is None:
            return Cost(remark="not run yet")
        if isinstance(goal, FixedBudget):
            return samples_for_equal_error(self.ladder(policy), first.ladder(policy), goal.budget)
        cost = ratio_of(self.sample(score, policy), first.sample(score, policy))
        # A run that was cut short would have taken more pulls, by no one knows how many.
        is_cut, is_first_cut = (o.sample("unfinished", policy).mean > 0 for o in (self, first))
        if is_cut or is_first_cut:
            low, high = 0 if is_first_cut else cost.low, np.inf if is_cut else cost.high
            return Cost(np.nan, low, high, "some runs reached the cap unfinished")
        return cost


class Kinds:
    """Every kind of feedback, with the costs of all but the first, by policy."""

    def __init__(self, results: Results, study: FeedbackStudy) -> None:
        self.experiment, self.labels = results.experiment, results.labels
        self.score = results.experiment.measures[0]
        self.unit = _UNITS[self.score]
        names = [option.label for option in study.options]
        self.names = [
            f"{name} ({names[:index].count(name) + 1})" if name in names[:index] else name
            for index, name in enumerate(names)
        ]
        self.options = [Option(results, index) for index in range(len(names))]
        self.costs = [
            [option.cost_against(self.options[0], policy) for option in self.options[1:]]
            for policy in range(len(self.labels))
        ]
