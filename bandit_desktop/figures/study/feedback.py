"""What each kind of feedback costs against the first."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...engine.results import Results
from ...model.experiment import Experiment
from ...model.policies.base import Scaled
from ...model.studies import FeedbackStudy
from ...theory.distortion import guarantee_note, reversal
from ...theory.evidence import evidence_of
from ..description import (
    Axis,
    Band,
    Bars,
    Cell,
    Column,
    Figure,
    Finding,
    Label,
    Line,
    Mark,
    Page,
    Panel,
    Points,
    Rule,
    Table,
)
from ..intervals import listing, share_interval
from ..measures import TITLES
from .cost import Cost
from .measures import axis_of, cell, interval
from .options import Option

_MOST_LABELS = 6
_UNITS = {
    "regret": "the regret",
    "reward": "the mean reward",
    "pulls": "the pulls",
    "error": "the samples",
}


def feedback_page(results: Results, study: FeedbackStudy, featured: Sequence[int]) -> Page:
    shown = _Shown(results, study)
    findings = [*shown.reversals(), *map(shown.verdict, featured), *shown.cautions()]
    if not any(_is_known(cost) for costs in shown.costs for cost in costs):
        figures = [shown.bars(measure) for measure in results.experiment.measures[:2]]
    elif shown.score in ("regret", "error"):
        figures = [shown.costs_figure(), *map(shown.curves, featured)]
    else:
        figures = [shown.costs_figure(), shown.bars(shown.score)]
    return Page(findings, figures, [shown.table()])


def cost_text(cost: Cost) -> str:
    """Such as "1.57× (1.49 to 1.66)", or "more than 3×"."""
    has_low, has_high = cost.low > 0, math.isfinite(cost.high)
    low, high = _digits(cost.low), _digits(cost.high)
    if math.isnan(cost.ratio):
        if has_low and has_high:
            return f"{low}× to {high}×"
        return f"more than {low}×" if has_low else f"less than {high}×" if has_high else "unknown"
    ends = f"{low} to {high}" if has_high else f"{low} or more"
    if not has_low:
        ends = f"{high} or less" if has_high else "no interval"
    return f"{_digits(cost.ratio)}× ({ends})"


def _digits(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio < 10 else f"{ratio:,.0f}"


class _Shown:
    def __init__(self, results: Results, study: FeedbackStudy) -> None:
        self.experiment, self.labels = results.experiment, results.labels
        self.score = results.experiment.measures[0]
        names = [option.label for option in study.options]
        self.names = [
            f"{name} ({names[:index].count(name) + 1})" if name in names[:index] else name
            for index, name in enumerate(names)
        ]
        self.offsets = np.linspace(-0.4, 0.4, len(self.labels) + 2)[1:-1]  # Within a kind's row.
        self.options = [Option(results, index) for index in range(len(names))]
        self.costs = [
            [option.cost_against(self.options[0], policy) for option in self.options[1:]]
            for policy in range(len(self.labels))
        ]

    def reversals(self) -> list[Finding]:
        return [
            Finding(f"{name}: {sentence}", is_warning=True)
            for name, option in zip(self.names, self.options, strict=True)
            if (sentence := reversal(option.experiment))
        ]

    def verdict(self, policy: int) -> Finding:
        costs = zip(self.names[1:], self.costs[policy], strict=True)
        parts = [f"{cost_text(cost)} with “{name}”" for name, cost in costs if _is_known(cost)]
        label, first = self.labels[policy], f"“{self.names[0]}”"
        if not parts:
            remark = self.costs[policy][0].remark or "more runs are needed"
            scores = [
                f"{cell(self.score, *sample).text} in {option.sample('pulls', policy).mean:,.0f} "
                f"pulls with “{name}”"
                for name, option in zip(self.names, self.options, strict=True)
                if (sample := option.sample(self.score, policy)).runs and self.score == "error"
            ]
            told = f" It errs {listing(scores, most=len(scores))}." if scores else ""
            return Finding(f"No cost can be given for {label}: {remark}.{told}")
        parts[0] = parts[0].replace(" with “", f" {_UNITS[self.score]} with “", 1)
        told = listing(parts, most=len(parts))
        if self.score == "error":
            return Finding(f"To err as rarely as with {first}, {label} needs {told}.")
        verb = "needs" if self.score == "pulls" else "has"
        return Finding(f"Against {first}, {label} {verb} {told}.")

    def cautions(self) -> list[Finding]:
        experiments, findings = [option.experiment for option in self.options], []
        if any(map(_bounds_stars_by_range, experiments)):
            sentence = (
                "Bounds that rest on the range overstate the cost of stars, as ratings seldom "
                "swing from the lowest to the highest. For a fair cost, set each policy's scale to "
                "“noise”."
            )
            findings.append(Finding(sentence, is_warning=True))
        has_ratings = any(experiment.task.signal.is_rated for experiment in experiments)
        if has_ratings and self.experiment.bandit.signal(()).is_binary:
            findings.append(
                Finding("These arms pay only two values, so stars have nothing to add.")
            )
        is_cheaper = any(cost.high < 1 for costs in self.costs for cost in costs)
        if is_cheaper and has_ratings and self.score != "reward" and not experiments[0].feedback:
            sentence = (
                "Ratings never hold more information than rewards. A cost below 1× means that the "
                "policy makes better use of them, or that they favour the best arm's shape, so it "
                "may not carry over to other policies or arms."
            )
            if evidence_of(self.experiment.bandit):
                sentence += " To choose a scale for other arms, go by the Data tab."
            findings.append(Finding(sentence))
        notes = dict.fromkeys(map(guarantee_note, experiments))
        if any(p.caveat(each.task) for each in experiments for p in each.policies):
            notes["At these scales the chance of error is measured, not guaranteed."] = None
        return findings + [Finding(note) for note in notes if note]

    def costs_figure(self) -> Figure:
        marks: list[Mark] = [Rule("x", 1.0, text=self.names[0])]
        for policy, costs in enumerate(self.costs):
            ratio, low, high = np.array([cost[:3] for cost in costs]).T
            rows, name = np.arange(len(costs)) + self.offsets[policy], self.labels[policy]
            is_open, is_closed = np.isnan(ratio), (low > 0) & np.isfinite(high)
            bound = np.where(low > 0, low, np.where(np.isfinite(high), high, np.nan))
            low, high = np.where(is_closed, np.array([low, high]), ratio)
            marks.append(
                Points(ratio, rows, low=low, high=high, horizontal=True, name=name, colour=policy)
            )
            marks.append(
                Points(bound[is_open], rows[is_open], name=name, colour=policy, hollow=True)
            )
            if len(self.labels) * len(costs) <= _MOST_LABELS:
                placed = zip(ratio[~is_open], rows[~is_open], strict=True)
                marks += [Label(value, row, f"{_digits(value)}×") for value, row in placed]
        ends = np.array([1, *(end for costs in self.costs for cost in costs for end in cost[:3])])
        ends = ends[np.isfinite(ends) & (ends > 0)]
        room = 0.1 * np.ptp(ends) or 0.1  # For the labels.
        label = f"Times {_UNITS[self.score]}" + " for the same error" * (self.score == "error")
        x = Axis(label, limits=(ends.min() - room, ends.max() + room))
        caption = "Lines are 95% intervals."
        if any(math.isnan(c.ratio) and _is_known(c) for costs in self.costs for c in costs):
            caption += " A hollow marker is only a bound."
        panel = Panel(x, Axis("", categories=self.names[1:]), marks)
        return Figure("feedback-costs", "The cost of each kind", [panel], caption=caption)

    def curves(self, policy: int) -> Figure:
        """The numbers behind one policy's costs. Kinds take the colours after the policies'."""
        marks: list[Mark] = []
        x, y = Axis("Pulls"), Axis("Regret")
        for index, (name, option) in enumerate(zip(self.names, self.options, strict=True)):
            colour = len(self.labels) + index
            if self.score == "error":
                x, y = Axis("Pulls spent"), Axis("Error", log=True, percent=True)
                _, spent, errors, runs = option.ladder(policy)
                low, high = share_interval(errors, runs)
                marks.append(Line(spent, errors, name=name, colour=colour, dash="solid"))
                marks.append(Points(spent, errors, low=low, high=high, name=name, colour=colour))
            elif option.summary:
                pulls, mean, se = option.summary.curve("regret")
                low, high = interval("regret", mean[policy], se[policy], option.summary.runs)
                marks.append(Band(pulls, low, high, name=name, colour=colour))
                marks.append(
                    Line(pulls, mean[policy], name=name, colour=colour, dash="solid", marked=True)
                )
        title = f"{TITLES[self.score]} of {self.labels[policy]}"
        caption = "Under each kind of feedback."
        return Figure(f"feedback-{policy + 1}", title, [Panel(x, y, marks)], caption=caption)

    def bars(self, measure: str) -> Figure:
        marks: list[Mark] = []
        width = 0.7 / (len(self.labels) + 1)
        for policy, name in enumerate(self.labels):
            mean, se, runs = np.array([o.sample(measure, policy) for o in self.options]).T
            low, high = interval(measure, mean, se, runs)
            rows = np.arange(len(mean)) + self.offsets[policy]
            marks += [
                Bars(
                    rows, mean, width=width, horizontal=True, name=name, colour=policy, faint=True
                ),
                Points(mean, rows, low=low, high=high, horizontal=True, name=name, colour=policy),
            ]
        x = replace(axis_of(measure), switchable=False)
        panel = Panel(x, Axis("", categories=self.names), marks)
        title, caption = f"{TITLES[measure]} under each kind", "Lines are 95% intervals."
        return Figure(f"feedback-{measure}", title, [panel], caption=caption)

    def table(self) -> Table:
        measures = list(dict.fromkeys([*self.experiment.measures[:2], "pulls"]))
        if self.score == "regret":
            measures.remove("reward")
        spent = {o.sample("pulls", p).mean for o in self.options for p in range(len(self.labels))}
        if self.score == "regret" and not any(n < self.experiment.goal.limit for n in spent):
            measures.remove("pulls")
        columns = [
            Column("Policy"),
            Column("Feedback"),
            *(Column(TITLES[measure], numeric=True) for measure in measures),
            Column("Cost", numeric=True, help=f"Times {_UNITS[self.score]} of the first kind."),
            Column("Note"),
        ]
        rows = []
        for policy, label in enumerate(self.labels):
            costs: list[Cost | None] = [None, *self.costs[policy]]
            for name, option, cost in zip(self.names, self.options, costs, strict=True):
                row = [Cell(label, colour=policy), Cell(name)]
                for measure in measures:
                    sample = option.sample(measure, policy)
                    row.append(cell(measure, *sample) if sample.runs else Cell(""))
                rows.append([*row, _cost_cell(cost), Cell(cost.remark if cost else "")])
        width = len(columns) if any(row[-1].text for row in rows) else -1
        return Table("feedback-costs", "Costs", columns[:width], [row[:width] for row in rows])


def _cost_cell(cost: Cost | None) -> Cell:
    if cost is None:
        return Cell("1×", 1.0)
    return Cell(cost_text(cost), None if math.isnan(cost.ratio) else cost.ratio, strong=True)


def _is_known(cost: Cost) -> bool:
    return not math.isnan(cost.ratio) or cost.low > 0 or math.isfinite(cost.high)


def _bounds_stars_by_range(experiment: Experiment) -> bool:
    task = experiment.task
    scales = [p.chosen_scale(task) for p in experiment.policies if isinstance(p, Scaled)]
    return task.signal.is_rated and not task.signal.is_binary and "range" in scales
