"""A comparison of feedback, in sentences."""

from ...model.experiment import Experiment
from ...model.policies.base import Scaled
from ...theory.distortion import guarantee_note, reversal
from ...theory.evidence import evidence_of
from ..description import (
    Finding,
)
from ..intervals import listing
from .cost import cost_text
from .measures import cell
from .options import Kinds


def reversals(kinds: Kinds) -> list[Finding]:
    return [
        Finding(f"{name}: {sentence}", is_warning=True)
        for name, option in zip(kinds.names, kinds.options, strict=True)
        if (sentence := reversal(option.experiment))
    ]


def verdict(kinds: Kinds, policy: int) -> Finding:
    costs = zip(kinds.names[1:], kinds.costs[policy], strict=True)
    parts = [f"{cost_text(cost)} with “{name}”" for name, cost in costs if cost.is_known]
    label, first = kinds.labels[policy], f"“{kinds.names[0]}”"
    if not parts:
        remark = kinds.costs[policy][0].remark or "more runs are needed"
        scores = [
            f"{cell(kinds.score, *sample).text} in {option.sample('pulls', policy).mean:,.0f} "
            f"pulls with “{name}”"
            for name, option in zip(kinds.names, kinds.options, strict=True)
            if (sample := option.sample(kinds.score, policy)).runs and kinds.score == "error"
        ]
        if not scores:
            return Finding(f"No cost can be given for {label}: {remark}.")
        told = listing(scores, most=len(scores))
        return Finding(f"{label} errs {told}. No cost can be given: {remark}.")
    parts[0] = parts[0].replace(" with “", f" {kinds.unit} with “", 1)
    told = listing(parts, most=len(parts))
    if kinds.score == "error":
        return Finding(f"To err as rarely as with {first}, {label} needs {told}.")
    verb = "needs" if kinds.score == "pulls" else "has"
    return Finding(f"Against {first}, {label} {verb} {told}.")


def cautions(kinds: Kinds) -> list[Finding]:
    experiments, findings = [option.experiment for option in kinds.options], []
    if any(map(_bounds_stars_by_range, experiments)):
        sentence = (
            "Bounds that rest on the range overstate the cost of stars, as ratings seldom "
            "swing from the lowest to the highest. For a fair cost, set each policy's scale to "
            "“noise”."
        )
        findings.append(Finding(sentence, is_warning=True))
    has_ratings = any(experiment.task.signal.is_rated for experiment in experiments)
    if has_ratings and kinds.experiment.bandit.signal(()).is_binary:
        findings.append(Finding("These arms pay only two values, so stars have nothing to add."))
    is_cheaper = any(cost.high < 1 for costs in kinds.costs for cost in costs)
    if is_cheaper and has_ratings and kinds.score != "reward" and not experiments[0].feedback:
        sentence = (
            "Ratings never hold more information than rewards. A cost below 1× means that the "
            "policy makes better use of them, or that they favour the best arm's shape, so it "
            "may not carry over to other policies or arms."
        )
        if evidence_of(kinds.experiment.bandit):
            sentence += " To choose a scale for other arms, go by the Data tab."
        findings.append(Finding(sentence))
    notes = dict.fromkeys(map(guarantee_note, experiments))
    if any(p.caveat(each.task) for each in experiments for p in each.policies):
        notes["At these scales the chance of error is measured, not guaranteed."] = None
    return findings + [Finding(note) for note in notes if note]


def _bounds_stars_by_range(experiment: Experiment) -> bool:
    task = experiment.task
    scales = [p.chosen_scale(task) for p in experiment.policies if isinstance(p, Scaled)]
    return task.signal.is_rated and not task.signal.is_binary and "range" in scales
