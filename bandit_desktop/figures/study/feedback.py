"""What each kind of feedback costs against the first."""

import math
from collections.abc import Sequence

from ...engine.results import Results
from ...model.studies import FeedbackStudy
from ..description import (
    Cell,
    Column,
    Page,
    Table,
)
from ..measures import TITLES
from .cost import Cost, cost_text
from .feedback_figures import bars, costs_figure, curves
from .feedback_findings import cautions, reversals, verdict
from .measures import cell
from .options import Kinds


def feedback_page(results: Results, study: FeedbackStudy, featured: Sequence[int]) -> Page:
    kinds = Kinds(results, study)
    verdicts = [verdict(kinds, policy) for policy in featured]
    if not any(cost.is_known for costs in kinds.costs for cost in costs):
        figures = [bars(kinds, measure) for measure in results.experiment.measures[:2]]
    elif kinds.score in ("regret", "error"):
        figures = [costs_figure(kinds), *(curves(kinds, policy) for policy in featured)]
    else:
        figures = [costs_figure(kinds), bars(kinds, kinds.score)]
    return Page([*reversals(kinds), *verdicts, *cautions(kinds)], figures, [_table(kinds)])


def _table(kinds: Kinds) -> Table:
    measures = list(dict.fromkeys([*kinds.experiment.measures[:2], "pulls"]))
    if kinds.score == "regret":
        measures.remove("reward")
    spent = {o.sample("pulls", p).mean for o in kinds.options for p in range(len(kinds.labels))}
    if kinds.score == "regret" and not any(n < kinds.experiment.goal.limit for n in spent):
        measures.remove("pulls")
    columns = [
        Column("Policy"),
        Column("Feedback"),
        *(Column(TITLES[measure], numeric=True) for measure in measures),
        Column("Cost", numeric=True, help=f"Times {kinds.unit} of the first kind."),
        Column("Note"),
    ]
    rows = []
    for policy, label in enumerate(kinds.labels):
        costs: list[Cost | None] = [None, *kinds.costs[policy]]
        for name, option, cost in zip(kinds.names, kinds.options, costs, strict=True):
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
    return Cell(
        cost_text(cost), None if math.isnan(cost.ratio) else cost.ratio, strong=cost.is_known
    )
