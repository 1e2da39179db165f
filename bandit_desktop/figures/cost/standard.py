"""Likes against continuous feedback, for normal arms on either side of the threshold."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from ...kernel.compiling import Floats
from ...model.distributions import Normal
from ...model.problems import Refusal
from ...model.spec import Number, Spec, Whole, setting
from ...theory import sign
from ...theory.planner import TwoArms
from ..description import Axis, Cell, Column, Figure, Line, Mark, Page, Panel, Rule, Table
from ..palette import Dash
from .simulated import Sheet, Trial, worth_simulating
from .wording import CONTINUOUS, ERROR, LIKES, LIMIT, RATINGS

_MOST_POINTS = 1000
_ARMS = "Normal arms with deviation 1 and means ±δ; a reward above 0 is a like."
HALF_PI = Rule("y", sign.SMALL_GAP_COST, name="π/2", colour="ink", dash="dotted")


class Range(Spec):
    gaps: tuple[Annotated[Number, Field(ge=2 * sign.LEAST_DELTA, le=2 * sign.MOST_DELTA)], ...] = (
        setting(
            "Gaps between means",
            "In standard deviations, one for each panel. A gap is 2δ.",
            default=(0.2, 0.4, 1.0),
            min_length=1,
            max_length=6,
        )
    )
    fewest: Whole = setting("Ratings per arm, from", default=1, ge=1, le=sign.MOST_RATINGS)
    most: Whole = setting("Ratings per arm, to", default=199, ge=2, le=sign.MOST_RATINGS)

    def check(self) -> None:
        if self.most <= self.fewest:
            raise Refusal("most", f"must be more than {self.fewest:,}")

    @property
    def ratings(self) -> Floats:
        count = min(self.most - self.fewest + 1, _MOST_POINTS)
        return np.linspace(self.fewest, self.most, count).round()


def same_ratings(span: Range) -> Sheet:
    """The first standard figure: both errors, and the normal approximation, at equal n."""
    n = span.ratings
    panels, trials = _errors(span, n, "Likes", "solid")
    for index, (gap, panel) in enumerate(zip(span.gaps, panels, strict=True)):
        errors = sign.log_approximate_error(gap / 2, n) / math.log(10)
        line = Line(
            n, errors, name="Likes, normal approximation", colour="muted", dash="dashed", width=0.7
        )
        panels[index] = replace(panel, marks=[*panel.marks, line])
    title = "With the same number of ratings, likes err more often"
    return Sheet(_page("errors-at-equal-ratings", title, "Curves are exact.", panels), trials)


def half_pi_ratings(span: Range) -> Sheet:
    """The second standard figure: continuous feedback at n, and likes at floor(n pi / 2)."""
    likes = np.floor(span.ratings * sign.SMALL_GAP_COST)
    panels, trials = _errors(span, likes, "Likes, π/2 times as many", "dashed")
    title = "At narrow gaps, π/2 times as many likes make up the loss"
    return Sheet(_page("errors-at-half-pi", title, "Curves are exact.", panels), trials)


def likes_needed(span: Range) -> Sheet:
    """n_eff / n against n."""
    n, panels = span.ratings[:: -(-len(span.ratings) // 250)], []
    widest = max(span.gaps) / 2
    least = max(min(sign.approximate_cost(widest), 1.5) - 0.03, 1)
    cost = Axis(
        "Cost (n_eff / n)", limits=(least, sign.limiting_cost(widest) + 0.15 + 1 / span.most)
    )
    for gap in span.gaps:
        delta, ends = gap / 2, n[[0, -1]]
        limit, approximate = sign.limiting_cost(delta), sign.approximate_cost(delta)
        marks = [
            Line(n, sign.n_eff(delta, n) / n, name="Exact", colour=LIKES, dash="solid", width=0.7),
            Line(
                ends,
                [limit] * 2,
                name="Limit of many ratings",
                colour=LIMIT,
                dash="dash-dot",
                width=0.8,
            ),
            Line(
                ends, [approximate] * 2, name="Normal approximation", colour="muted", dash="dashed"
            ),
            HALF_PI,
        ]
        panels.append(_panel(span, gap, cost, marks))
    caption = "n_eff is the fewest likes that err no more often than n continuous ratings."
    title = "The likes that match continuous feedback"
    page = _page("likes-needed", title, caption, panels)
    return Sheet(replace(page, tables=[_matches(span)]))


def _matches(span: Range) -> Table:
    n, rows = span.most, []
    for gap in span.gaps:
        likes = int(sign.n_eff(gap / 2, n))
        costs = likes / n, sign.limiting_cost(gap / 2), sign.approximate_cost(gap / 2)
        counts = Cell(f"{gap:g}", gap), Cell(f"{likes:,}", likes, strong=True)
        rows.append([*counts, *(Cell(f"{cost:.4f}", cost) for cost in costs)])
    titles = f"Likes to match {n:,} per arm", "Cost", "Its limit", "Its approximation"
    columns = [Column("Gap between means"), *(Column(title, numeric=True) for title in titles)]
    return Table("likes-needed", "Likes needed", columns, rows)


def _errors(span: Range, likes: Floats, name: str, dash: Dash) -> tuple[list[Panel], list[Trial]]:
    """For each gap, the error of continuous feedback at each n, and of so many likes."""
    n, panels, trials = span.ratings, list[Panel](), list[Trial]()
    for gap in span.gaps:
        delta = gap / 2
        arms = TwoArms(first=Normal(mean=delta), second=Normal(mean=-delta))
        whole = sign.log_continuous_error(delta, n) / math.log(10)
        liked = sign.log_discrete_error(delta, likes) / math.log(10)
        lines = [
            Line(n, whole, name="Continuous", colour=CONTINUOUS),
            Line(n, liked, name=name, colour=LIKES, dash=dash),
        ]
        for feedback, line, ratings in zip(("Continuous", "Likes"), lines, (n, likes), strict=True):
            if at := worth_simulating(ratings, np.power(10, line.y)):
                counts = ratings[at].astype(int).tolist()
                trials.append(Trial(arms, feedback, line.name, n[at].tolist(), counts, len(panels)))
        # At wide gaps the approximation is so far out that it must not set the scale.
        errors = Axis(ERROR, exponents=True, limits=(1.03 * whole[-1] - 0.1, 0))
        panels.append(_panel(span, gap, errors, lines))
    return panels, trials


def _panel(span: Range, gap: float, y: Axis, marks: Sequence[Mark]) -> Panel:
    ratings = Axis(RATINGS, whole=True, limits=(span.fewest - 1, span.most + 1))
    return Panel(ratings, y, marks, title=f"Gap {gap:g} (δ = {gap / 2:g})")


def _page(key: str, title: str, caption: str, panels: list[Panel]) -> Page:
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    return Page(figures=[Figure(key, title, panels, caption=f"{_ARMS} {caption}", columns=columns)])
