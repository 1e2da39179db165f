"""The numbers of figures and tables as CSV, at full precision."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ...figures.description import (
    Area,
    Axis,
    Band,
    Bars,
    Figure,
    HeatMap,
    Line,
    Mark,
    Panel,
    Points,
    Regions,
    Rule,
    Table,
)

Field = str | float | None
COLUMNS = ("panel", "series", "mark", "x_axis", "x", "y_axis", "y", "low", "high", "value")
_FORMULA = re.compile(r"\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[-−+]?[\d,.]+%?")


def figure_csv(figure: Figure) -> str:
    """A row for each point that is drawn, under the same columns for every figure."""
    return _csv([COLUMNS, *(row for panel in figure.panels for row in _panel_rows(panel))])


def table_csv(table: Table) -> str:
    """Numbers stand alone. What a cell says beyond its number goes in a column beside it."""
    columns: list[list[Field]] = []
    for number, column in enumerate(table.columns):
        cells = [row[number] for row in table.rows]
        texts = [cell.text for cell in cells]
        if all(cell.value is None for cell in cells):
            columns.append([column.title, *texts])
            continue
        columns.append([column.title, *(cell.value for cell in cells)])
        if not all(_PLAIN_NUMBER.fullmatch(text) for text in texts if text):
            columns.append([f"{column.title}, as shown", *texts])
    return _csv(zip(*columns, strict=True))


def _csv(rows: Iterable[Sequence[Field]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_field(value) for value in row] for row in rows)
    return text.getvalue()


def _field(value: Field) -> str:
    if isinstance(value, str):
        # The apostrophe keeps a spreadsheet from running a name as a formula.
        is_formula = _FORMULA.match(value) and not _PLAIN_NUMBER.fullmatch(value)
        return f"'{value}" if is_formula else value
    return "" if value is None or math.isnan(value) else repr(float(value)).removesuffix(".0")


def _panel_rows(panel: Panel) -> Iterator[list[Field]]:
    bands = _bands_of_lines(panel.marks)
    axes = {"x": panel.x, "y": panel.y}
    for mark in panel.marks:
        if mark in bands.values() or not (numbers := _numbers(mark, bands.get(mark))):
            continue
        row: dict[str, Field] = {
            "panel": panel.title,
            "series": _series(mark),
            "mark": type(mark).__name__.lower(),
            "x_axis": _measure(panel.x),
            "y_axis": _measure(panel.y),
        }
        columns = [np.ravel(array).tolist() for array in np.broadcast_arrays(*numbers.values())]
        points: Iterable[Any] = zip(*columns, strict=True)
        if isinstance(mark, Line):  # Its gaps are no data.
            points = (point for point in points if not math.isnan(point[0] + point[1]))
        previous = None
        for values in points:
            for name, value in zip(numbers, values, strict=True):
                row[name] = _category(axes[name].categories, value) if name in axes else value
            if isinstance(mark, Regions):
                row["value"] = _category(mark.names, values[-1]) if values[-1] >= 0 else None
            fields = [row.get(name) for name in COLUMNS]
            if not (isinstance(mark, Line) and fields == previous):  # As across one category.
                yield fields
            previous = fields


def _bands_of_lines(marks: Sequence[Mark]) -> dict[Mark, Band]:
    """A band around a line of its own name is that line's interval, and shares its rows."""
    bands = {mark.name: mark for mark in marks if isinstance(mark, Band) and mark.name}
    return {
        mark: bands.pop(mark.name)
        for mark in marks
        if isinstance(mark, Line)
        and mark.name in bands
        and np.array_equal(mark.x, bands[mark.name].x)
    }


def _numbers(mark: Mark, band: Band | None) -> dict[str, Any]:
    """Arrays for some of the columns, which broadcast together."""
    match mark:
        case Line():
            return {"x": mark.x, "y": mark.y} | (
                {"low": band.low, "high": band.high} if band else {}
            )
        case Points():
            numbers = {"x": mark.x, "y": mark.y, "low": mark.low, "high": mark.high}
            return {name: array for name, array in numbers.items() if array is not None}
        case Band():
            return {"x": mark.x, "low": mark.low, "high": mark.high}
        case Area():
            thickness = np.subtract(mark.high, mark.low)
            return {"x": mark.x, "y": thickness, "low": mark.low, "high": mark.high}
        case Bars():
            across, along = "yx" if mark.horizontal else "xy"
            ends = {"low": mark.base, "high": mark.value} if np.any(mark.base) else {}
            return {across: mark.at, along: np.subtract(mark.value, mark.base)} | ends
        case Rule():
            return {mark.axis: mark.value}
        case HeatMap() | Regions():
            return {"x": mark.x, "y": np.reshape(mark.y, (-1, 1)), "value": mark.values}
    return {}


def _series(mark: Mark) -> str:
    if isinstance(mark, HeatMap):
        return _measure(mark.scale) or mark.name
    return mark.name or (mark.text if isinstance(mark, Rule) else "")


def _measure(axis: Axis) -> str:
    return f"log10({axis.label})" if axis.exponents else axis.label


def _category(names: Sequence[str], position: float) -> Field:
    return names[round(position)] if -0.5 < position < len(names) - 0.5 else position
