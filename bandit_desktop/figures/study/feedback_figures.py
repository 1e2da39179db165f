"""A comparison of feedback, in pictures."""

import math
from dataclasses import replace

import numpy as np

from ...kernel.compiling import Floats
from ..description import (
    Axis,
    Band,
    Bars,
    Figure,
    Label,
    Line,
    Mark,
    Panel,
    Points,
    Rule,
)
from ..intervals import share_interval
from ..measures import TITLES
from .cost import digits
from .measures import axis_of, interval
from .options import Kinds

_MOST_LABELS = 6


def costs_figure(kinds: Kinds) -> Figure:
    marks: list[Mark] = [Rule("x", 1.0, text=kinds.names[0])]
    for policy, costs in enumerate(kinds.costs):
        ratio, low, high = np.array([cost[:3] for cost in costs]).T
        rows, name = np.arange(len(costs)) + _offsets(kinds)[policy], kinds.labels[policy]
        is_open, is_closed = np.isnan(ratio), (low > 0) & np.isfinite(high)
        bound = np.where(low > 0, low, np.where(np.isfinite(high), high, np.nan))
        low, high = np.where(is_closed, np.array([low, high]), ratio)
        marks.append(
            Points(ratio, rows, low=low, high=high, horizontal=True, name=name, colour=policy)
        )
        marks.append(Points(bound[is_open], rows[is_open], name=name, colour=policy, hollow=True))
        if len(kinds.labels) * len(costs) <= _MOST_LABELS:
            placed = zip(ratio[~is_open], rows[~is_open], strict=True)
            marks += [Label(value, row, f"{digits(value)}×") for value, row in placed]
    ends = np.array([1, *(end for costs in kinds.costs for cost in costs for end in cost[:3])])
    ends = ends[np.isfinite(ends) & (ends > 0)]
    room = 0.1 * np.ptp(ends) or 0.1  # For the labels.
    label = f"Times {kinds.unit}" + " for the same error" * (kinds.score == "error")
    x = Axis(label, limits=(ends.min() - room, ends.max() + room))
    caption = "Lines are 95% intervals."
    if any(math.isnan(c.ratio) and c.is_known for costs in kinds.costs for c in costs):
        caption += " A hollow marker is only a bound."
    panel = Panel(x, Axis("", categories=kinds.names[1:]), marks)
    return Figure("feedback-costs", "The cost of each kind", [panel], caption=caption)


def curves(kinds: Kinds, policy: int) -> Figure:
    """The numbers behind one policy's costs. Kinds take the colours after the policies'."""
    marks: list[Mark] = []
    x, y = Axis("Pulls"), Axis("Regret")
    for index, (name, option) in enumerate(zip(kinds.names, kinds.options, strict=True)):
        colour = len(kinds.labels) + index
        if kinds.score == "error":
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
    title = f"{TITLES[kinds.score]} of {kinds.labels[policy]}"
    caption = "Under each kind of feedback."
    return Figure(f"feedback-{policy + 1}", title, [Panel(x, y, marks)], caption=caption)


def bars(kinds: Kinds, measure: str) -> Figure:
    marks: list[Mark] = []
    width = 0.7 / (len(kinds.labels) + 1)
    for policy, name in enumerate(kinds.labels):
        mean, se, runs = np.array([o.sample(measure, policy) for o in kinds.options]).T
        low, high = interval(measure, mean, se, runs)
        rows = np.arange(len(mean)) + _offsets(kinds)[policy]
        marks += [
            Bars(rows, mean, width=width, horizontal=True, name=name, colour=policy, faint=True),
            Points(mean, rows, low=low, high=high, horizontal=True, name=name, colour=policy),
        ]
    x = replace(axis_of(measure), switchable=False)
    panel = Panel(x, Axis("", categories=kinds.names), marks)
    title, caption = f"{TITLES[measure]} under each kind", "Lines are 95% intervals."
    return Figure(f"feedback-{measure}", title, [panel], caption=caption)


def _offsets(kinds: Kinds) -> Floats:
    """Of each policy within a kind's row."""
    return np.linspace(-0.4, 0.4, len(kinds.labels) + 2)[1:-1]
