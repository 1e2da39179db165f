"""Finds what lies under the pointer, and puts its values into words."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from ...figures import axes
from ...figures.description import (
    Area,
    Axis,
    Band,
    Bars,
    HeatMap,
    Line,
    Mark,
    Numbers,
    Points,
    Regions,
)
from ...kernel.compiling import Flags, Floats
from .. import theme
from .viewport import Viewport

_NEAR = 10  # Pixels.
_MOST_ROWS = 12


@dataclass(frozen=True, eq=False)
class Hit:
    """A click in a panel."""

    panel: int
    x: float
    y: float
    #: The point, bar or cell that was clicked, if any, and its index or its row and column.
    mark: Mark | None = None
    index: tuple[int, ...] = ()


class Row(NamedTuple):
    mark: Mark
    name: str
    value: str


class Readout(NamedTuple):
    heading: str
    rows: Sequence[Row]
    column: float | None = None  # Where the curves were read, in pixels.

    def as_html(self) -> str:
        rows = "".join(
            f"<tr><td style='color: {theme.palette().resolve(row.mark.colour)}'>"
            f"{'' if isinstance(row.mark, HeatMap | Regions) else '●&nbsp;'}</td>"
            f"<td>{html.escape(row.name)}</td>"
            f"<td align=right>&nbsp;&nbsp;{html.escape(row.value)}</td></tr>"
            for row in self.rows
        )
        return f"<b>{html.escape(self.heading)}</b><table cellspacing=1>{rows}</table>"


def pick(
    view: Viewport, marks: Sequence[Mark], pixel: QPointF
) -> tuple[Mark, tuple[int, ...]] | None:
    """The nearest point within reach, or else the bar or cell under the pointer."""
    found = [hit for mark in reversed(marks) for hit in _candidates(view, mark, pixel)]
    distance, mark, index = min(found, key=lambda hit: hit[0], default=(np.inf, None, ()))
    return (mark, index) if mark and distance <= _NEAR else None


def _candidates(
    view: Viewport, mark: Mark, pixel: QPointF
) -> Iterator[tuple[float, Mark, tuple[int, ...]]]:
    x, y = view.places_at(pixel)
    if isinstance(mark, Points) and len(mark.x):
        rows = view.down(view.y(mark.y)).clip(view.area.top(), view.area.bottom())
        distances = np.hypot(view.across(view.x(mark.x)) - pixel.x(), rows - pixel.y())
        index = _least(distances)
        yield float(np.nan_to_num(distances[index], nan=np.inf)), mark, (index,)
    elif isinstance(mark, Bars):
        left, right, bottom, top = axes.corners(view.panel, mark)
        across, up = _between(x, left, right), _between(y, bottom, top)
        # A bar too short to point at answers anywhere in its lane.
        for distance, under in (
            (_NEAR - 1, across & up),
            (_NEAR, up if mark.horizontal else across),
        ):
            if under.any():
                yield distance, mark, (int(under.argmax()),)
    elif isinstance(mark, HeatMap | Regions):
        row, column = _least(abs(view.y(mark.y) - y)), _least(abs(view.x(mark.x) - x))
        yield _NEAR, mark, (row, column)


def _between(where: float, one: Floats, other: Floats) -> Flags:
    return (np.minimum(one, other) <= where) & (where <= np.maximum(one, other))


def _least(distances: Floats) -> int:
    return int(np.nan_to_num(distances, nan=np.inf).argmin())


def read(view: Viewport, marks: Sequence[Mark], pixel: QPointF) -> Readout | None:
    if whole := _read_category(view, marks, pixel):
        return whole
    if picked := pick(view, marks, pixel):
        return _read_one(view, *picked)
    return _read_curves(view, marks, pixel)


def _text(axis: Axis, values: Numbers, index: int | tuple[int, ...]) -> str:
    where = float(axes.place(axis, np.asarray(values)[index]))
    return "none" if np.isnan(where) else axes.text_at(axis, where)


def _heading(axis: Axis, values: Numbers, index: int) -> str:
    text = _text(axis, values, index)
    return f"{axis.label}: {text}" if axis.label else text


def _interval(axis: Axis, low: Numbers, high: Numbers, index: int) -> str:
    if np.isnan(np.asarray(low)[index]):
        return ""
    return f" ({_text(axis, low, index)} to {_text(axis, high, index)})"


def _read_one(view: Viewport, mark: Mark, index: tuple[int, ...]) -> Readout:
    x, y, i = view.panel.x, view.panel.y, index[0]
    if isinstance(mark, HeatMap | Regions):
        heading = f"{_heading(x, mark.x, index[1])}, {_heading(y, mark.y, i)}"
        if isinstance(mark, HeatMap):
            return Readout(
                heading, [Row(mark, mark.scale.label, _text(mark.scale, mark.values, index))]
            )
        name = dict(enumerate(mark.names)).get(int(mark.values[index]), "")
        return Readout(heading, [Row(mark, mark.name, name)])
    assert isinstance(mark, Points | Bars)
    is_level = mark.horizontal or bool(y.categories)
    across, along = (y, x) if is_level else (x, y)
    if isinstance(mark, Bars):
        at, value = mark.at, _text(along, mark.value, i)
        if np.ndim(mark.base):
            value = f"{_text(along, np.asarray(mark.base), i)} to {value}"
    else:
        at, value = (mark.y, _text(x, mark.x, i)) if is_level else (mark.x, _text(y, mark.y, i))
        if mark.low is not None and mark.high is not None:
            value += _interval(along, mark.low, mark.high, i)
    return Readout(_heading(across, at, i), [Row(mark, mark.name or along.label, value)])


def _read_category(view: Viewport, marks: Sequence[Mark], pixel: QPointF) -> Readout | None:
    """All that is drawn for the arm or policy under the pointer, if each mark has one value."""
    x, y = view.panel.x, view.panel.y
    if bool(x.categories) == bool(y.categories):
        return None
    lane, found = round(view.places_at(pixel)[bool(y.categories)]), []
    for mark in marks:
        if isinstance(mark, Points):
            at, values = (mark.y, mark.x) if y.categories else (mark.x, mark.y)
        elif isinstance(mark, Bars):
            at, values = mark.at, mark.value
        else:
            continue
        indices = np.flatnonzero((np.round(at) == lane) & ~np.isnan(values))
        if len(indices) > 1:
            return None
        found += [_read_one(view, mark, (int(index),)) for index in indices]
    if not 0 < len(found) <= _MOST_ROWS:
        return None
    return Readout(found[0].heading, [each.rows[0] for each in found])


def _read_curves(view: Viewport, marks: Sequence[Mark], pixel: QPointF) -> Readout | None:
    """Every curve's value at the x nearest to the pointer, from the highest down."""
    curves = [mark for mark in marks if isinstance(mark, Line | Area) and len(mark.x)]
    bands = {mark.name: mark for mark in marks if isinstance(mark, Band) and mark.name}
    axis, found = view.panel.y, []
    for curve in curves:
        columns = view.across(view.x(curve.x))
        i = _least(abs(columns - pixel.x()))
        i -= bool(curve.stepped and i and columns[i] > pixel.x())
        values = curve.y if isinstance(curve, Line) else np.subtract(curve.high, curve.low)
        if np.isnan(values[i]) or not columns.min() - _NEAR <= pixel.x() <= columns.max() + _NEAR:
            continue
        text = _text(axis, values, i)
        band = bands.get(curve.name)
        if band and np.shape(band.low) == np.shape(values) and band.low[i] != values[i]:
            text += _interval(axis, band.low, band.high, i)
        row = float(view.down(view.y((curve.y if isinstance(curve, Line) else curve.high)[i])))
        heading = _heading(view.panel.x, curve.x, i)
        found.append((row, float(columns[i]), heading, Row(curve, curve.name or axis.label, text)))
    if not found:
        return None
    nearest = sorted(found, key=lambda each: abs(each[0] - pixel.y()))[:_MOST_ROWS]
    _, column, heading, _ = min(nearest, key=lambda each: abs(each[1] - pixel.x()))
    return Readout(heading, [each[3] for each in sorted(nearest, key=lambda e: e[0])], column)
