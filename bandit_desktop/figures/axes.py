"""Where values fall on an axis and how they are written, alike on screen and in print.

A *place* is a coordinate as drawn: the value itself, or its log10 on a logarithmic axis.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..kernel.compiling import Floats, Ints
from ..model.policies.explanation import percent, short
from .description import (
    Area,
    Axis,
    Band,
    Bars,
    HeatMap,
    Label,
    Line,
    Mark,
    Numbers,
    Panel,
    Points,
    Regions,
    Rule,
)

Span = tuple[float, float]

_MARGIN = 0.05
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_CUES = 5


def place(axis: Axis, values: Numbers | float) -> Floats:
    """Values that a log axis cannot hold go to minus infinity."""
    numbers = np.asarray(values, dtype=float)
    if axis.log and not axis.exponents:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log10(np.maximum(numbers, 0)))
    return numbers


def value_at(axis: Axis, where: float) -> float:
    """The inverse of `place`."""
    return float(10.0**where if axis.log and not axis.exponents else where)


def text_at(axis: Axis, where: float) -> str:
    """The value at a place, for reading."""
    if axis.categories:
        return axis.categories[min(max(round(where), 0), len(axis.categories) - 1)]
    if axis.is_log and math.isfinite(where) and not -4 <= where < 6:
        return power_text(where)
    value = 10.0**where if axis.is_log else where
    return percent(value) if axis.percent else short(value)


def power_text(exponent: float, digits: int = 3) -> str:
    """Ten to this power, such as "2.5 × 10⁻¹⁵⁰⁰"."""
    whole = math.floor(exponent + 0.2 / 10**digits)  # So that the factor never rounds up to 10.
    factor = f"{10 ** (exponent - whole):.{digits}g}"
    if whole == 0:
        return factor
    power = "10" + str(whole).translate(_SUPERSCRIPTS)
    return power if factor == "1" else f"{factor} × {power}"


def ticks(axis: Axis, span: Span, most: int) -> list[tuple[float, str]]:
    """At most about so many round places within a span, and what to write at each."""
    low, high = span
    most = max(most, 2)
    if axis.categories:
        stride = math.ceil(len(axis.categories) / most)
        return [(i, axis.categories[i]) for i in range(0, len(axis.categories), stride)]
    if not axis.is_log:
        values = _round_values(low, high, most, axis.whole)
        return list(zip(values, _tick_texts(axis, values), strict=True))
    if high - low < 0.7:  # Too narrow for decades, and nearly linear.
        decade = math.floor(low)
        factors = _round_values(10 ** (low - decade), 10 ** (high - decade), most, whole=False)
        places = [decade + math.log10(factor) for factor in factors]
    elif 3 * (high - low) <= most + 1 or high - low < 1.5:
        decades = range(math.floor(low), math.ceil(high) + 1)
        places = [decade + math.log10(factor) for decade in decades for factor in (1, 2, 5)]
    else:
        places = _round_values(low, high, most, whole=True)
    places = [where for where in places if low - 1e-9 <= where <= high + 1e-9]
    if low >= -4.5 and high < 6:
        return list(zip(places, _tick_texts(axis, [10.0**where for where in places]), strict=True))
    return [(where, power_text(where, digits=9)) for where in places]


def _round_values(low: float, high: float, most: int, whole: bool) -> list[float]:
    least = max((high - low) / most, 1 if whole else 1e-300)
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least * (1 - 1e-9))
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [count * step for count in range(first, last + 1)]


def _tick_texts(axis: Axis, values: list[float]) -> list[str]:
    largest = max(map(abs, values), default=0)
    if axis.percent:
        texts = [f"{100 * value:,.10g}%" for value in values]
    elif 1e6 <= largest < 1e15:
        unit, suffix = next(u for u in ((1e12, "T"), (1e9, "G"), (1e6, "M")) if largest >= u[0])
        texts = [f"{value / unit:.12g}{suffix}" if value else "0" for value in values]
    else:
        texts = [f"{value:,.12g}" for value in values]
    return [text.replace("-", "−") for text in texts]


def spans(panel: Panel, marks: Iterable[Mark]) -> tuple[Span, Span]:
    """The places at the ends of each axis that show these marks and keep to any limits."""
    marks = list(marks)
    reaches = [reach for mark in marks for reach in _reaches(panel, mark)]
    is_grid = any(isinstance(mark, HeatMap | Regions) for mark in marks)
    has_stack = any(isinstance(mark, Area) for mark in marks)
    runs_across = is_grid or has_stack or all(map(_runs_across, marks))
    may_rest = not any(isinstance(mark, Points) for mark in marks)  # Markers would be cut in half.
    return (
        span_of(panel.x, [x for x, _ in reaches], 0 if runs_across else _MARGIN / 2, may_rest),
        span_of(panel.y, [y for _, y in reaches], 0 if is_grid else _MARGIN, may_rest),
    )


def _runs_across(mark: Mark) -> bool:
    """Whether it may touch the panel's sides."""
    if isinstance(mark, Rule):
        return mark.axis == "y"
    return isinstance(mark, Line | Band) and len(mark.x) > 1


def span_of(axis: Axis, places: Iterable[Floats], margin: float = 0, may_rest: bool = True) -> Span:
    """The ends of an axis that holds these places, never empty. Resting on 0 takes no margin."""
    if axis.categories:
        return -0.5, len(axis.categories) - 0.5
    limits = [math.nan if end is None else float(place(axis, end)) for end in axis.limits]
    known = np.concatenate([limits, *map(np.ravel, places)])
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    has_low, has_high = map(math.isfinite, limits)
    low, high = limits[0] if has_low else low, limits[1] if has_high else high
    if high - low <= 1e-12 * abs(high):
        room = 0.5 if axis.is_log or low == 0 else abs(low) / 2
        return low - (0 if has_low else room), low + room
    room = margin * (high - low)
    rests_on_zero = may_rest and low == 0 and not axis.is_log
    return low - (0 if has_low or rests_on_zero else room), high + (0 if has_high else room)


def _reaches(panel: Panel, mark: Mark) -> Iterator[tuple[Floats, Floats]]:
    """Places along x and along y that a mark needs in view."""
    nothing = np.empty(0)
    match mark:
        case Line() | Label():
            yield place(panel.x, mark.x), place(panel.y, mark.y)
        case Band() | Area():
            yield place(panel.x, mark.x), place(panel.y, mark.high)
            if not panel.y.is_log:  # A band that nears zero would squash everything else.
                yield nothing, place(panel.y, mark.low)
        case Points():
            yield place(panel.x, mark.x), place(panel.y, mark.y)
            for end in (mark.low, mark.high):
                if end is not None and mark.horizontal:
                    yield place(panel.x, end), nothing
                elif end is not None:
                    yield nothing, place(panel.y, end)
        case Bars():
            left, right, bottom, top = corners(panel, mark)
            yield from ((left, bottom), (right, top))
        case Rule(axis="x"):
            yield place(panel.x, mark.value), nothing
        case Rule():
            yield nothing, place(panel.y, mark.value)
        case HeatMap() | Regions():
            yield np.array(edges(panel.x, mark.x)), np.array(edges(panel.y, mark.y))


def corners(panel: Panel, bars: Bars) -> tuple[Floats, Floats, Floats, Floats]:
    """The places of the bars' left, right, bottom and top sides."""
    at, half = np.asarray(bars.at, dtype=float), np.asarray(bars.width) / 2
    across = at - half, at + half
    along = np.broadcast_to(bars.base, at.shape), np.asarray(bars.value)
    xs, ys = (along, across) if bars.horizontal else (across, along)
    return (
        place(panel.x, xs[0]),
        place(panel.x, xs[1]),
        place(panel.y, ys[0]),
        place(panel.y, ys[1]),
    )


def edges(axis: Axis, centres: Numbers) -> Span:
    """The places where an even row of cells begins and ends."""
    places = place(axis, centres)
    half = (places[-1] - places[0]) / (len(places) - 1) / 2 if len(places) > 1 else 0.5
    return float(places[0] - half), float(places[-1] + half)


def heat_span(heat: HeatMap) -> Span:
    """The places on a heat map's scale that take the two ends of the ramp."""
    return span_of(heat.scale, [place(heat.scale, heat.values)])


def cues(panel: Panel, line: Line) -> Ints:
    """Which of a marked line's points carry a marker: evenly spread, and staggered by series."""
    x = place(panel.x, line.x)
    low, high = span_of(panel.x, [x])
    drawn = np.flatnonzero((low <= x) & (x <= high) & np.isfinite(place(panel.y, line.y)))
    if len(drawn) == 0:
        return drawn
    stagger = 0.3 + 0.618 * line.colour % 1 if isinstance(line.colour, int) else 0.5
    wanted = x[drawn[0]] + np.ptp(x[drawn]) * (np.arange(_CUES) + stagger) / (_CUES + 0.5)
    return np.asarray(drawn[np.searchsorted(x[drawn], wanted).clip(max=len(drawn) - 1)])


def upper_limits(panel: Panel, points: Points) -> Points:
    """Arrows atop the error bars of those points that lie below a log axis."""
    is_below = np.isneginf(place(panel.y, points.y)) & (not points.horizontal)
    x, y = (np.asarray(each)[is_below] for each in (points.x, points.high))
    return replace(points, x=x, y=y, low=None, high=None, marker="down", hollow=True)
