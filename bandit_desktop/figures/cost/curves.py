"""The cost of ratings against the gap, the threshold and the number of stars."""

import numpy as np

from ...model.spec import Spec, Whole, setting
from ...theory import sign
from ...theory.costs import lloyd_max, small_gap_cost
from ..description import Axis, Cell, Column, Figure, Label, Line, Page, Panel, Points, Table
from .simulated import Sheet
from .standard import HALF_PI
from .wording import LIKES, LIMIT, STARS

_COST = "Cost in ratings"
_MOST_STARS = 10


class Sample(Spec):
    ratings: Whole = setting(
        "Ratings per arm",
        "Of continuous feedback, for the exact cost against the gap.",
        default=100,
        unset="such as 100 or 1e4",
        ge=1,
        le=sign.MOST_RATINGS,
    )


def cost_curves(sample: Sample) -> Sheet:
    figure = Figure(
        "cost-curves",
        "What ratings cost, as a multiple of continuous feedback",
        [_against_gap(sample.ratings), _against_threshold(), _against_stars()],
        caption="Normal arms with deviation 1. All but the first panel are for narrow gaps.",
        columns=3,
    )
    return Sheet(Page(figures=[figure], tables=[_stars_table()]))


def _against_gap(n: int) -> Panel:
    gaps = np.linspace(0.02, 4, 60)
    exact = [float(sign.n_eff(gap / 2, n)) / n for gap in gaps]
    limits = [sign.limiting_cost(gap / 2) for gap in gaps]
    approximate = [sign.approximate_cost(gap / 2) for gap in gaps]
    marks = [
        Line(gaps, exact, name="Likes, exact", colour=LIKES, dash="solid"),
        Line(gaps, limits, name="Limit of many ratings", colour=LIMIT, dash="dash-dot", width=0.8),
        Line(gaps, approximate, name="Normal approximation", colour="muted", dash="dashed"),
        HALF_PI,
    ]
    costs = Axis(_COST, limits=(1, max(1.8, *exact) + 0.05))
    return Panel(Axis("Gap between means (2δ)"), costs, marks, title="Against the gap")


def _against_threshold() -> Panel:
    places = np.linspace(-2, 2, 81)
    costs = [small_gap_cost([place]) for place in places]
    marks = [
        HALF_PI,
        Line(places, costs, name="Likes, exact", colour=LIKES, dash="solid"),
        Points([0], [min(costs)], colour=LIKES, marker="circle"),
        Label(0, 5, "The midpoint is best", side="centre"),
    ]
    thresholds = Axis("Threshold less the midpoint")
    return Panel(thresholds, Axis(_COST, limits=(0.8, 8)), marks, title="Against the threshold")


def _against_stars() -> Panel:
    levels = range(2, _MOST_STARS + 1)
    costs = [small_gap_cost(lloyd_max(count), range(count)) for count in levels]
    marks = [
        HALF_PI,
        Line(levels, costs, name="Stars", colour=STARS, dash="solid"),
        Points(levels, costs, name="Stars", colour=STARS, marker="circle", size=0.8),
    ]
    costs_axis = Axis(_COST, limits=(1, 1.65))
    return Panel(Axis("Stars", whole=True), costs_axis, marks, title="Against the number of stars")


def _stars_table() -> Table:
    columns = [
        Column("Stars"),
        Column("Best thresholds, in deviations from the midpoint", help="Lloyd and Max's."),
        Column("Cost", numeric=True, help="With the levels scored 1, 2, 3 and so on."),
        Column("With the best scores", numeric=True, help="Each level scored by its mean reward."),
    ]
    rows = []
    for count in (2, 3, 4, 5, _MOST_STARS):
        cuts = lloyd_max(count)
        places = [f"±{cut:.3f}" if cut > 1e-3 else "0" for cut in cuts[len(cuts) // 2 :]]
        costs = small_gap_cost(cuts, range(count)), small_gap_cost(cuts)
        texts = [Cell(str(count), count), Cell(",  ".join(places))]
        rows.append([*texts, *(Cell(f"{cost:.4f}", cost) for cost in costs)])
    return Table("best-thresholds", "The best thresholds", columns, rows)
