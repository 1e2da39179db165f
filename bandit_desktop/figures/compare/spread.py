"""How a score varies from run to run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...theory.bounds import least_pulls
from ..description import Axis, Bars, Figure, Mark, Panel, Points, Rule
from .contest import Contest
from .findings import basis

_KEY = "Boxes hold the middle half of the runs, and lines the middle 90%."


def final_regret(contest: Contest) -> Figure:
    x = Axis("Regret at the end of a run", limits=(0, None), switchable=True)
    caption = f"From {basis(contest.results)}. {_KEY}"
    return Figure("spread", "Spread of final regret", [_boxes(contest, x)], caption=caption)


def stopping_times(contest: Contest) -> Figure:
    caption, rules = f"From {basis(contest.results)}. {_KEY}", []
    if least := least_pulls(contest.experiment):
        rules.append(Rule("x", least, name="Lower bound on the mean"))
    if any(entrant.mean("unfinished") for entrant in contest.entrants):
        limit = contest.experiment.goal.limit
        rules.append(Rule("x", limit, name="Cap on pulls", colour="warning"))
        caption += " Runs at the cap would have gone on."
    x = Axis("Pulls until stopping", log=True, whole=True, switchable=True)
    return Figure("stopping", "Stopping times", [_boxes(contest, x, rules)], caption=caption)


def _boxes(contest: Contest, x: Axis, rules: Sequence[Rule] = ()) -> Panel:
    entrants, shares = contest.entrants, (0.05, 0.25, 0.5, 0.75, 0.95, 1)
    quantiles = np.concatenate([each.summary.quantiles(shares) for each in contest.sources])
    marks: list[Mark] = [*rules]
    thickness = min(0.6, 0.12 * len(entrants))
    for row, (entrant, each) in enumerate(zip(entrants, quantiles[:, :, None], strict=True)):
        low, lower, median, upper, high, _ = each
        whiskers = Points(median, [row], low=low, high=high, horizontal=True, marker="tick")
        box = Bars([row], upper, base=lower, width=thickness, horizontal=True)
        marks += [replace(mark, in_legend=False, **entrant.look) for mark in (whiskers, box)]
    rows, means = np.arange(len(entrants)), [entrant.mean(contest.score) for entrant in entrants]
    marks += [
        Points(quantiles[:, 2], rows, name="Median", colour="ink", marker="tick", size=1.3),
        Points(means, rows, name="Mean", colour="ink", marker="circle", hollow=True),
        Points(quantiles[:, -1], rows, name="Worst run", colour="muted", marker="cross", size=0.8),
    ]
    return Panel(x, Axis("", categories=[entrant.name for entrant in entrants]), marks)
