"""Where the pulls went, what each policy made of the arms, and which it named."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...kernel.compiling import Floats
from ...model.bandits.stationary import ResponseCurve
from ...model.goals import Regret
from ...theory.seen import seen_arms
from ..description import Axis, Bars, Figure, Line, Mark, Panel, Points
from .contest import Contest, Entrant
from .findings import basis

_MOST_NAMED = 24
_MOST_BARS = 100
_MOST_GROUPS = 200


class _Layout:
    """Puts arms along an axis: by name, by their parameter, or by rank and pooled if many."""

    def __init__(self, contest: Contest) -> None:
        bandit = contest.experiment.bandit
        size, positions = bandit.size, bandit.positions
        self.entrants = contest.entrants
        if contest.rival and contest.rival.experiment.bandit.names != bandit.names:
            self.entrants = [entrant for entrant in contest.entrants if not entrant.is_pinned]
        self._order = self._starts = np.arange(size)
        self.is_named = positions is None and size <= _MOST_NAMED
        if self.is_named:
            self.axis, self.x = Axis("Arm", categories=bandit.names), np.arange(size, dtype=float)
        elif positions is not None:
            self._starts = np.arange(0, size, -(-size // _MOST_GROUPS))
            label = bandit.parameter if isinstance(bandit, ResponseCurve) else "Arm"
            self.axis, self.x = Axis(label), self.pooled(positions)
        else:
            is_many = size > _MOST_GROUPS
            if is_many:  # The best arms stay apart, and the groups grow from there.
                self._starts = (
                    np.unique(np.geomspace(1, size, _MOST_GROUPS).round().astype(int)) - 1
                )
            self.x = self.pooled(np.arange(1.0, size + 1))
            is_ranked = bandit.is_stationary and bandit.knows_means
            self._order = bandit.ranking if is_ranked else self._order
            label = "Arms from best to worst" if is_ranked else "Arm"
            self.axis = Axis(label, log=is_many, whole=True, switchable=True)
        fits = size * len(self.entrants) <= _MOST_BARS
        self._has_lanes = fits and (self.is_named or positions is not None)
        self.note = " Neighbouring arms are averaged." if len(self._starts) < size else ""

    def pooled(self, values: Floats) -> Floats:
        """The mean of each group's known values."""
        ordered = values[self._order]
        known = np.add.reduceat(1.0 * ~np.isnan(ordered), self._starts)
        return np.add.reduceat(np.nan_to_num(ordered), self._starts) / np.where(
            known, known, np.nan
        )

    def amounts(self, values: Sequence[Floats]) -> list[Mark]:
        """Bars side by side while they fit, and curves after that."""
        pairs = list(zip(self.entrants, values, strict=True))
        if not self._has_lanes:
            return [entrant.line(self.x, self.pooled(amounts)) for entrant, amounts in pairs]
        width = 0.9 * self._lane
        return [Bars(self._beside(e), amounts, width=width, **e.look) for e, amounts in pairs]

    def readings(self, entrant: Entrant, values: Floats) -> Mark:
        if len(self.x) > 2 * _MOST_NAMED:
            return entrant.line(self.x, self.pooled(values))
        x = self._beside(entrant) if self.is_named else self.x
        return Points(x, self.pooled(values), size=0.85, **entrant.look)

    def truth(self, values: Floats, name: str) -> Line:
        if not self.is_named:
            return Line(self.x, self.pooled(values), name=name, colour="ink", width=0.7)
        # A level stroke across each arm's place, with gaps between them.
        x, y = self.x[:, None] + (-0.42, 0.42, 0.49), values[:, None] * (1, 1, np.nan)
        return Line(x.ravel(), y.ravel(), name=name, colour="ink", width=0.7)

    @property
    def _lane(self) -> float:
        return float(self.x[1] - self.x[0]) * min(0.8 / len(self.entrants), 0.35)

    def _beside(self, entrant: Entrant) -> Floats:
        return self.x + self._lane * (self.entrants.index(entrant) - (len(self.entrants) - 1) / 2)


def by_arm(contest: Contest) -> Figure:
    layout, experiment = _Layout(contest), contest.experiment
    pulls = [entrant.by_arm("pulls") for entrant in layout.entrants]
    y = Axis("Pulls in a run", limits=(0, None), switchable=True)
    if not isinstance(experiment.goal, Regret):  # Their totals may differ a thousandfold.
        pulls = [each / (each.sum() or 1) for each in pulls]
        y = replace(y, label="Share of pulls", percent=True)
    is_rated = experiment.task.signal.is_rated
    estimates = [layout.readings(e, e.by_arm("estimate")) for e in layout.entrants]
    panels = [
        Panel(layout.axis, y, layout.amounts(pulls), title="Where the pulls went"),
        Panel(
            layout.axis,
            Axis("Mean rating" if is_rated else "Mean reward"),
            [*_truth(contest, layout, is_rated), *estimates],
            title="What each policy estimated",
        ),
    ]
    caption = (
        f"From {basis(contest.results)}. An estimate is the mean of what the policy saw of an arm"
        f"{'' if experiment.bandit.is_stationary else ' over a whole run'}, which tends to be low "
        f"for arms that it gave up on.{layout.note}"
    )
    return Figure("arms", "Pulls and estimates by arm", panels, caption=caption, columns=2)


def _truth(contest: Contest, layout: _Layout, is_rated: bool) -> list[Mark]:
    """What the estimates aim at, if each arm has one such value."""
    bandit = contest.experiment.bandit
    if not (bandit.is_stationary and bandit.knows_means):
        return []
    if is_rated:
        seen = seen_arms(contest.experiment)
        return [layout.truth(seen.means, "True mean rating")] if seen else []
    if isinstance(bandit, ResponseCurve):
        x = np.linspace(bandit.low, bandit.high, _MOST_GROUPS)
        return [Line(x, bandit.response(x), name="Response curve", colour="ink", width=0.7)]
    return [layout.truth(contest.entrants[0].by_arm("mean"), "True mean")]


def answers(contest: Contest) -> Figure:
    layout = _Layout(contest)
    marks = layout.amounts([entrant.by_arm("answer") for entrant in layout.entrants])
    y = Axis("Runs that named it", percent=True, limits=(0, None), switchable=True)
    caption = f"From {basis(contest.results)}.{layout.note}"
    return Figure("answers", "Which arm was named", [Panel(layout.axis, y, marks)], caption=caption)
