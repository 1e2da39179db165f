"""How often the policies name a wrong arm."""

from dataclasses import replace

import numpy as np

from ...kernel.compiling import Floats
from ...model.policies.explanation import percent
from ..description import Axis, Figure, Mark, Panel, Points, Rule
from ..intervals import share_interval
from .contest import Contest, Entrant
from .findings import basis


def against_budget(contest: Contest) -> Figure:
    marks: list[Mark] = []
    caption = f"From {basis(contest.results)}, with exact 95% intervals."
    floor = None
    for entrant in contest.entrants:
        budgets, errors, runs = _ladder(entrant)
        low, high = share_interval(errors, runs)
        marks.append(Points(budgets, errors, low=low, high=high, size=0.9, **entrant.look))
        marks.append(entrant.line(budgets, errors, marked=False))
        if not errors.all():
            floor = 0.5 / max(each.runs for each in contest.entrants)
    if floor:
        caption += " Where no run erred, only the upper limit is drawn."
    x = Axis("Budget (pulls)", whole=True, switchable=True)
    y = Axis("Chance of a wrong answer", log=True, percent=True, limits=(floor, None))
    return Figure("error", "Error against budget", [Panel(x, y, marks)], caption=caption)


def _ladder(entrant: Entrant) -> Floats:
    """Rows of the budgets that a policy has been run at, its errors there, and the runs."""
    results, rungs = entrant.results, []
    for point, summary in zip(results.points, results.summaries, strict=True):
        if summary and point.variation is None and entrant.index in point.policies:
            error = summary.final("error").mean[point.policies.index(entrant.index)]
            rungs.append((point.experiment.goal.limit, error, summary.runs))
    return np.array(sorted(rungs)).T


def against_promise(contest: Contest) -> Figure:
    delta = contest.experiment.task.delta
    marks: list[Mark] = [Rule("x", delta, name=f"Promised: at most δ = {percent(delta)}")]
    for row, entrant in enumerate(contest.entrants):
        error = [entrant.mean("error")]
        low, high = share_interval(error, entrant.runs)
        point = Points(error, [row], low=low, high=high, horizontal=True, size=1.2)
        marks.append(replace(point, in_legend=False, **entrant.look))
    x = Axis("Chance of a wrong answer", percent=True, switchable=True)
    y = Axis("", categories=[entrant.name for entrant in contest.entrants])
    caption = (
        f"From {basis(contest.results)}, with exact 95% intervals. Unfinished runs count as errors."
    )
    return Figure("error", "Error against the promise", [Panel(x, y, marks)], caption=caption)
