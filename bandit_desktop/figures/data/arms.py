"""What observed ratings say about each arm."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...kernel.compiling import Ints
from ...theory.evidence import SURE, WELL_RATED, Evidence
from ..description import Axis, Bars, Cell, Column, Figure, Finding, Page, Panel, Points, Table
from ..intervals import counted, writer
from ..palette import Colour

_MOST_DRAWN = 12
_MANY_ARMS = 20


def name_of(evidence: Evidence, arm: int) -> str:
    """For a sentence, where a bare number would puzzle."""
    name = evidence.names[arm]
    return f"Arm {name}" if name.isdigit() else name


def arms_page(evidence: Evidence) -> Page:
    """The first finding is the verdict."""
    return Page(_verdict(evidence), [_figure(evidence)], [_table(evidence)])


def _writer(evidence: Evidence) -> Callable[[float], str]:
    low, high = (end[:_MOST_DRAWN] for end in evidence.intervals)
    unit = 100 if evidence.are_shares else 1
    write = writer(unit * evidence.means[:_MOST_DRAWN], unit * (high - low) / 2)
    return (lambda value: f"{write(100 * value)}%") if evidence.are_shares else write


def _chance(chance: float) -> str:
    if 0.095 <= chance <= 0.99:
        return f"{chance:.0%}"
    return "< 0.1%" if chance < 0.001 else "> 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _verdict(evidence: Evidence) -> list[Finding]:
    names = [name_of(evidence, arm) for arm in range(len(evidence.names))]
    chances, write = evidence.chances, _writer(evidence)
    first, *rivals = evidence.likeliest(SURE)
    basis = f"From {counted(int(evidence.counts.sum()), 'rating')} of {len(names):,} arms."
    if not rivals:
        second = int(first == 0)
        return [
            Finding(
                f"{names[first]} is best, with a chance of {_chance(chances[first])}: its mean is "
                f"{write(evidence.means[first])}, against {write(evidence.means[second])} for "
                f"{names[second]}."
            ),
            Finding(basis),
        ]
    few = " or ".join(names[rival] for rival in rivals[:2])
    others = few if len(rivals) <= 2 else f"any of {len(rivals):,} others"
    solid = evidence.well_rated[0]
    if evidence.counts[0] < WELL_RATED <= evidence.counts[solid]:
        basis += (
            f" The highest mean rests on {counted(evidence.counts[0], 'rating')}. Of the arms with "
            f"{WELL_RATED} or more, {names[solid]} leads, at {write(evidence.means[solid])}."
        )
    elif len(rivals) >= _MANY_ARMS:
        basis += " The highest of so many means owes something to luck, so expect it to fall."
    return [
        Finding(
            f"These data cannot tell the best arm apart. {names[first]} is likeliest, with a "
            f"chance of {_chance(chances[first])}, but it could be {others}.",
            is_warning=True,
        ),
        Finding(basis),
    ]


def _figure(evidence: Evidence) -> Figure:
    shown = min(len(evidence.names), _MOST_DRAWN)
    places, (low, high) = np.arange(shown), evidence.intervals
    is_likely = np.isin(places, evidence.likeliest(SURE))
    arms = Axis("Arm", categories=evidence.names[:shown])
    groups: list[tuple[str, Colour, Ints]] = [
        ("May be best", "accent", places[is_likely]),
        ("Unlikely to be best", "muted", places[~is_likely]),
    ]
    points = [
        Points(
            evidence.means[rows],
            rows,
            low=low[rows],
            high=high[rows],
            horizontal=True,
            name=name,
            colour=colour,
            hollow=colour == "muted",
        )
        for name, colour, rows in groups
        if len(rows)
    ]
    bars = Bars(places, evidence.chances[:shown], horizontal=True, width=0.5)
    mean = Axis("Mean, with 95% interval", percent=evidence.are_shares)
    chance = Axis("Chance of being best", percent=True, limits=(0, None))
    which = (
        "Each arm" if shown == len(evidence.names) else f"The {shown} arms with the highest means"
    )
    return Figure(
        "data",
        "What the data say",
        [
            Panel(mean, arms, points, weight=3),
            Panel(chance, replace(arms, label=""), [bars], weight=2),
        ],
        caption=f"{which}: the observed mean, and where the true one probably lies.",
        columns=2,
    )


def _table(evidence: Evidence) -> Table:
    write = _writer(evidence)
    columns = [
        Column("Arm"),
        Column("Ratings", numeric=True),
        Column("Mean", numeric=True),
        Column(
            "95% from", numeric=True, help="The true mean is within this interval 19 times in 20."
        ),
        Column("to", numeric=True),
        Column("Chance of being best", numeric=True, help="That its true mean is the highest."),
    ]
    numbers = np.column_stack([evidence.means, *evidence.intervals, evidence.chances]).tolist()
    rows = [
        [
            Cell(name),
            Cell(f"{count:,}", count),
            *(Cell(write(value), value) for value in values),
            Cell(_chance(chance), chance),
        ]
        for name, count, (*values, chance) in zip(
            evidence.names, evidence.counts.tolist(), numbers, strict=True
        )
    ]
    return Table("arms", "The arms", columns, rows, caption="From the highest mean down.")
