"""An experiment: everything that decides the numbers, and nothing else."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, Self

from .bandits import Bandit
from .feedback import MOST_STAGES, Stage, describe
from .goals import MOST_PULLS, FixedBudget, Goal, Regret
from .policies import Policy
from .problems import InvalidExperiment, Path, Refusal, path_text, within
from .spec import Name, Spec, Whole, setting
from .studies import FeedbackStudy, Study, Variation
from .task import Task

FORMAT = 1
MOST_POLICIES = 32
MOST_STUDY_ARMS = 200_000  # Summed over the points of a study.


@dataclass(frozen=True, eq=False)
class Point:
    """One of the experiments that are run for a study."""

    experiment: "Experiment"
    policies: tuple[int, ...]  # Which of the study's policies it holds.
    variation: Variation | None = None  # None for the experiment as it is written.
    is_rung: bool = False  # Its budget is changed too, to trace error against budget.
    is_detailed: bool = False  # Curves, histograms and arms are kept, not only final values.


class Experiment(Spec):
    format: Whole = setting("Format", default=FORMAT, ge=1, hidden=True)
    title: Name = setting("Title", default="")
    notes: str = setting("Notes", "What to look for.", default="", max_length=5000, advanced=True)
    seed: Whole = setting(
        "Seed", "The same seed gives the same numbers.", default=1, ge=0, le=2**63 - 1
    )
    runs: Whole = setting("Runs", "Repeats to average over.", default=1000, ge=1, le=10**9)
    goal: Goal = setting("Goal", example=Regret(horizon=1000))
    bandit: Bandit = setting("Bandit", example=Bandit.kinds["arms"].example())
    feedback: tuple[Stage, ...] = setting("Feedback", default=(), max_length=MOST_STAGES)
    policies: tuple[Policy, ...] = setting(
        "Policies", example=({"kind": "thompson"},), min_length=1, max_length=MOST_POLICIES
    )
    study: Study | None = setting("Study", default=None, unset="None")

    @classmethod
    def _class_for(cls, settings: dict[str, Any]) -> type[Self]:
        # Comes before all else, as a newer file's settings would only cause misleading errors.
        if isinstance(version := settings.get("format"), int | float) and version > FORMAT:
            raise Refusal(
                "format", f"is {version}, newer than this version reads ({FORMAT}); please upgrade"
            )
        return cls

    def check(self) -> None:
        if not isinstance(self.goal, Regret) and not self.bandit.is_stationary:
            raise Refusal("goal", f"must be regret, as {self.bandit.kind} has no one best arm")
        if self.task.signal.pulls_per_observation > 10**12:
            raise Refusal("feedback", "batches may hold at most 10^12 pulls in all")
        for index, policy in enumerate(self.policies):
            with within("policies", index):
                self._check_policy(policy)
        with within("study"):
            _ = self.points  # Every variation must be valid too.

    def _check_policy(self, policy: Policy) -> None:
        if misfit := policy.misfit(self.goal, self.bandit):
            raise Refusal((), f"{policy.title} {misfit}")
        try:
            policy.rule(self.task)
        except Refusal as refusal:
            cause = refusal.cause if refusal.path else f"{policy.title} {refusal.cause}"
            raise Refusal(refusal.path, cause) from None

    @cached_property
    def task(self) -> Task:
        bandit = self.bandit
        signal = bandit.signal(self.feedback)
        return Task(bandit.size, self.goal, signal, bandit.context_size, len(bandit.state_names))

    @property
    def measures(self) -> tuple[str, ...]:
        """What is reported for each policy. The first ranks them."""
        return self.goal.measures if self.bandit.knows_means else ("reward", "pulls")

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """A different name for each policy."""
        wanted = [policy.label or policy.default_label for policy in self.policies]
        labels: list[str] = []
        for policy, label in zip(self.policies, wanted, strict=True):
            if not policy.label and wanted.count(label) > 1:
                label = ", ".join([label, *_unusual_settings(policy)])
            candidates = (f"{label} ({copy})" if copy > 1 else label for copy in count(1))
            labels.append(next(name for name in candidates if name not in labels))
        return tuple(labels)

    def draws_like(self, other: "Experiment") -> bool:
        """Whether each run of the two gives the same numbers, whatever their words and runs."""
        settings = ("seed", "goal", "bandit", "feedback", "policies", "study")
        return all(_alike(getattr(self, name), getattr(other, name)) for name in settings)

    def planned_pulls(self, policy: Policy) -> int | None:
        """The pulls that each run of a policy will take, if that is known beforehand."""
        observations = policy.planned_observations(self.task)
        return observations and observations * self.task.signal.pulls_per_observation

    @cached_property
    def points(self) -> Sequence[Point]:
        """The experiment as it is written, and then every variation of its study."""
        everyone = tuple(range(len(self.policies)))
        if self.study is None:
            return [Point(self, everyone, is_detailed=True)]
        plain = self.replace(study=None)
        points, arms = [Point(plain, everyone, is_detailed=True)], 0
        for variation in self.study.variations(plain):
            point = _varied(plain, variation)
            arms += point.experiment.bandit.size
            if arms > MOST_STUDY_ARMS:
                raise Refusal((), f"its points may hold at most {MOST_STUDY_ARMS:,} arms in all")
            if isinstance(self.study, FeedbackStudy):
                points += [dataclasses.replace(point, is_detailed=True), *_ladder(point)]
            else:
                points.append(point)
        return points

    def budget_ladder(self) -> list[Point]:
        """The experiment at smaller budgets, to trace its error against budget."""
        return _ladder(self.points[0], (0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875))


def _alike(one: object, other: object) -> bool:
    """Equal in everything that decides the numbers."""
    if one is other or type(one) is not type(other):
        return one is other
    if isinstance(one, Spec) and isinstance(other, Spec):
        fields = type(one).model_fields.keys() - {"name", "label", "parameter", "measure"}
        return all(_alike(getattr(one, name), getattr(other, name)) for name in fields)
    if isinstance(one, tuple) and isinstance(other, tuple) and one and isinstance(one[0], Spec):
        return len(one) == len(other) and all(map(_alike, one, other))
    return one == other


def _unusual_settings(policy: Policy) -> list[str]:
    fields = type(policy).model_fields
    return [
        f"{fields[name].title} = {f'{value:g}' if isinstance(value, float) else value}"
        for name, value in policy.settings().items()
        if value != fields[name].default and not isinstance(value, Spec)
    ]


def _only(experiment: Experiment, kept: Sequence[int]) -> Experiment:
    if len(kept) == len(experiment.policies):
        return experiment
    return experiment.replace(policies=[experiment.policies[index] for index in kept])


def _varied(plain: Experiment, variation: Variation) -> Point:
    """A change to policies alone cannot affect the other policies, so those are left out."""
    try:
        varied = plain.replace_at(variation.changes)
    except InvalidExperiment as error:
        raise Refusal((), f"with {_changes_text(variation.changes)}, {error.problems[0]}") from None
    kept = list(range(len(plain.policies)))
    if all(path[0] == "policies" for path in variation.changes):
        kept = sorted({int(path[1]) for path in variation.changes})
    return Point(_only(varied, kept), tuple(kept), variation)


def _changes_text(changes: Mapping[Path, Any]) -> str:
    return " and ".join(
        f"{describe(value)} feedback"
        if isinstance(value, tuple)
        else f"{path_text(path)} = {value:g}"
        for path, value in changes.items()
    )


def _ladder(point: Point, factors: Sequence[float] = (0.25, 0.5, 0.7, 1.4, 2, 3)) -> list[Point]:
    """A fixed-budget point at other budgets, each with the policies for which it is enough."""
    experiment, rungs = point.experiment, []
    if not isinstance(experiment.goal, FixedBudget):
        return []
    budgets = {min(max(1, round(experiment.goal.budget * f)), MOST_PULLS) for f in factors}
    for budget in sorted(budgets - {experiment.goal.budget}):
        goal = FixedBudget(budget=budget)
        task = dataclasses.replace(experiment.task, goal=goal)
        kept = [index for index, policy in enumerate(experiment.policies) if _copes(policy, task)]
        if kept:
            rung = experiment.replace(goal=goal, policies=[experiment.policies[i] for i in kept])
            rungs.append(Point(rung, tuple(point.policies[i] for i in kept), point.variation, True))
    return rungs


def _copes(policy: Policy, task: Task) -> bool:
    try:
        policy.rule(task)
    except Refusal:
        return False
    return True
