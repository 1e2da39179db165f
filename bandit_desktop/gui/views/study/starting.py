"""Studies to start from, which suit the experiment at hand."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ....figures.study.settings import sweepable
from ....model.experiment import Experiment
from ....model.feedback import Batch
from ....model.goals import FixedConfidence
from ....model.policies.base import Policy, Scaled
from ....model.policies.racing import Lucb
from ....model.problems import InvalidExperiment, Path, path_text
from ....model.rounding import significant
from ....model.studies import Axis, FeedbackOption, FeedbackStudy


class Proposal(NamedTuple):
    changes: Mapping[Path, object]
    remarks: list[str]  # What the user should know before agreeing.


def feedback_comparison(experiment: Experiment) -> Proposal:
    options, remarks = list(FeedbackStudy().options), []
    policies, is_binary = experiment.policies, experiment.bandit.signal(()).is_binary
    if is_binary and experiment.bandit.knows_means:
        sizes = sorted({max(2, min(size, experiment.goal.limit // 50)) for size in (5, 20)})
        options[1:] = [FeedbackOption(feedback=(Batch(size=size),)) for size in sizes]
        options[0] = FeedbackOption(name="Every reward")
        remarks.append("These arms pay only two values already, so it starts with batches.")
    if all(option.feedback != experiment.feedback for option in options):
        options.append(FeedbackOption(feedback=experiment.feedback))
    changes: dict[Path, object] = {("study",): FeedbackStudy(options=tuple(options))}
    if experiment.goal.tolerance > 0:
        exact: dict[Path, object] = {("goal", "epsilon"): 0.0}
        remarks.append("The tolerance ε will be set to 0, as rewards and ratings share no unit.")
        kept, dropped = [], []
        for policy, label in zip(experiment.policies, experiment.labels, strict=True):
            if _allows(experiment, exact | {("policies",): (policy,)}):
                kept.append(policy)
            else:
                dropped.append(label)
        if dropped:
            fate = "left out" if kept else "replaced by LUCB"
            remarks.append(f"Policies that need a tolerance will be {fate}: {', '.join(dropped)}.")
        changes |= exact
        policies = tuple(kept) or (Lucb(),)
    if isinstance(experiment.goal, FixedConfidence) and not is_binary:
        fair = tuple(map(_scaled_by_noise, policies))
        if fair != policies:
            remarks.append(
                "Automatic scales will be set to “noise”, as the range is unfair to stars."
            )
        policies = fair
    return Proposal(changes | {("policies",): policies}, remarks)


def _scaled_by_noise(policy: Policy) -> Policy:
    is_automatic = isinstance(policy, Scaled) and policy.scale is None
    return policy.replace(scale="noise") if is_automatic else policy


def first_axis(experiment: Experiment, taken: Collection[str] = ()) -> Axis | None:
    """A policy's parameter if one has a value to start from, or else some other number."""
    for path in sweepable(experiment):
        if path_text(path) not in taken and experiment.at(path) is not None:
            return suggested_axis(experiment, path_text(path))
    return None


def suggested_axis(experiment: Experiment, vary: str) -> Axis:
    """A range around the setting's present value, as wide as the experiment allows."""
    path = Axis(vary=vary, values=(0,)).path
    value = experiment.at(path)
    now = float(value) if isinstance(value, int | float) else 1.0
    centre = _round(now)
    # Doubling gives round values, and the present one is among them.
    octaves = [(-3, 3), (-4, 2), (-5, 1), (-6, 0), (0, 6)] if 0 < now < 1e27 else []
    logarithmic = [
        {"low": centre * 2**low, "high": centre * 2**high, "steps": 7, "spacing": "log"}
        for low, high in octaves
    ]
    ends = [(0, 1), (now - 1, now + 1), (now / 2, now * 1.5), (now / 2, now), (now, now + 1)]
    linear = [
        {"low": _round(low), "high": _round(high)} for low, high in ends if low <= now <= high
    ]
    is_level = path[-1] in ("p", "mean", "best", "low", "high") or isinstance(path[-1], int)
    for span in linear + logarithmic if is_level else logarithmic + linear:
        axis = Axis.from_data({"vary": vary, **span})
        points = axis.points(experiment)
        if len(points) > 2 and all(_allows(experiment, {path: points[end]}) for end in (0, -1)):
            return axis
    return Axis(vary=vary, values=(now,))


def _round(number: float) -> float:
    return significant(max(-1e29, min(number, 1e29)), 2)


def _allows(experiment: Experiment, changes: Mapping[Path, object]) -> bool:
    try:
        experiment.replace_at({("study",): None, **changes})
    except InvalidExperiment:
        return False
    return True
