"""For each kind of mark, the graphics items that draw it. They are kept and updated in place.

The items are given places, not values, because most of pyqtgraph's ignore its own log mode.
"""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QTransform
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsRectItem,
    QGraphicsSimpleTextItem,
)

from ...figures import axes
from ...figures.description import (
    Area,
    Band,
    Bars,
    HeatMap,
    Label,
    Line,
    Mark,
    Points,
    Regions,
    Rule,
)
from ...kernel.compiling import Floats
from .. import theme
from . import strokes
from .items import Curve, Markers, Shape
from .viewport import Viewport, within_reach

_GAP = 5  # Pixels between words and what they name.


class Drawing:
    """The items of one mark."""

    def __init__(self, parent: QGraphicsItem) -> None:
        self.group = QGraphicsRectItem(parent)
        self.group.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)

    def draw(self, mark: Any, view: Viewport) -> None:
        raise NotImplementedError

    def _add(self, item: Any) -> Any:
        item.setParentItem(self.group)
        return item

    def _add_text(self) -> QGraphicsSimpleTextItem:
        text = QGraphicsSimpleTextItem(self.group)
        text.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        return text


def _drawn(places: Floats, span: axes.Span) -> Floats:
    """Places with gaps where a log axis cannot hold the value."""
    return np.where(np.isfinite(places), within_reach(places, span), np.nan)


def _points(mark: Line | Points, view: Viewport) -> tuple[Floats, Floats]:
    x, y = axes.place(view.panel.x, mark.x), axes.place(view.panel.y, mark.y)
    return _drawn(x, view.x_span), _drawn(y, view.y_span)


def _steps(x: Floats, *ys: Floats) -> list[Floats]:
    return [x.repeat(2)[1:], *(y.repeat(2)[:-1] for y in ys)]


class _Line(Drawing):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._curve = self._add(Curve())
        self._markers = self._add(Markers())

    def draw(self, mark: Line, view: Viewport) -> None:
        x, y = _points(mark, view)
        if mark.marked or len(x) == 1:
            cues = axes.cues(view.panel, mark)
            self._markers.show_at(x[cues], y[cues], mark, 0.85, view)
        else:
            self._markers.hide()
        x, y = _steps(x, y) if mark.stepped else (x, y)
        self._curve.trace(x, y, strokes.line_pen(mark, view.ratio), view)


class _Fill(Drawing):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._shape = self._add(Shape())

    def draw(self, mark: Band | Area, view: Viewport) -> None:
        x = _drawn(axes.place(view.panel.x, mark.x), view.x_span)
        low, high = (np.broadcast_to(view.y(edge), x.shape) for edge in (mark.low, mark.high))
        kept = np.isfinite(x + low + high)
        x, low, high = x[kept], low[kept], high[kept]
        if mark.stepped:
            x, low, high = _steps(x, low, high)
        outline = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
        self._shape.setPath(pg.arrayToQPath(*outline, finiteCheck=False))
        self._shape.setBrush(strokes.fill(mark))
        self._shape.is_smooth = isinstance(mark, Area)  # A band is too pale to need it.


class _Points(Drawing):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._bars = self._add(Curve())
        self._limits = self._add(Markers())
        self._markers = self._add(Markers())

    def draw(self, mark: Points, view: Viewport) -> None:
        x, y = _points(mark, view)
        self._markers.show_at(x, y, mark, mark.size, view)
        self._bars.setVisible(mark.low is not None and mark.high is not None)
        self._limits.hide()
        if mark.low is not None and mark.high is not None:
            arrows = axes.upper_limits(view.panel, mark)
            self._limits.show_at(*_points(arrows, view), arrows, mark.size, view)
            along, at = (view.x, y) if mark.horizontal else (view.y, x)
            ends = np.column_stack([along(mark.low), along(mark.high)])
            kept = np.isfinite(at + ends.sum(axis=1))
            pairs = at[kept].repeat(2), ends[kept].ravel()
            pen = strokes.pen(strokes.ink(mark), 1.4 * view.ratio)
            x, y = pairs[::-1] if mark.horizontal else pairs
            self._bars.trace(x, y, pen, view, connect="pairs")


class _Bars(Drawing):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._bars = self._add(Shape())

    def draw(self, mark: Bars, view: Viewport) -> None:
        sides = np.array(axes.corners(view.panel, mark))
        sides = sides[:, ~np.isnan(sides).any(axis=0)]
        self._bars.setVisible(sides.size > 0)
        if sides.size == 0:
            return
        xs, ys = within_reach(sides[:2], view.x_span), within_reach(sides[2:], view.y_span)
        if mark.horizontal:
            ys, xs = _by_pixel(ys, xs, np.ptp(view.y_span) / view.area.height())
        else:
            xs, ys = _by_pixel(xs, ys, np.ptp(view.x_span) / view.area.width())
        outlines = xs[[0, 1, 1, 0]].T.ravel(), ys[[0, 0, 1, 1]].T.ravel()
        joins = np.tile([True, True, True, False], xs.shape[1])
        self._bars.setPath(pg.arrayToQPath(*outlines, connect=joins, finiteCheck=False))
        self._bars.setBrush(strokes.fill(mark))


def _by_pixel(across: Floats, along: Floats, pixel: float) -> tuple[Floats, Floats]:
    """Bars' sides, with those thinner than a pixel merged into one bar for each pixel."""
    if (across[1] - across[0]).max() >= pixel:
        return across, along
    lanes, lane_of = np.unique(np.floor(across.mean(axis=0) / pixel), return_inverse=True)
    lows, highs = np.full(len(lanes), np.inf), np.full(len(lanes), -np.inf)
    np.minimum.at(lows, lane_of, along.min(axis=0))
    np.maximum.at(highs, lane_of, along.max(axis=0))
    return np.array([lanes, lanes + 1]) * pixel, np.array([lows, highs])


def _write(
    item: QGraphicsSimpleTextItem,
    mark: Label | Rule,
    view: Viewport,
    x: float,
    y: float,
    way: complex,
) -> None:
    """Put a mark's words beside a place, the given way from it, and keep them inside the panel."""
    column, row = float(view.across(x)), float(view.down(y))
    item.setVisible(bool(mark.text) and view.area.adjusted(-1, -1, 1, 1).contains(column, row))
    if not item.isVisible():
        return
    item.setText(mark.text)
    item.setFont(QFont())
    item.setBrush(strokes.ink(mark))
    width, height = item.boundingRect().width(), item.boundingRect().height()
    left = way.real * (width / 2 + _GAP) - width / 2
    top = way.imag * (height / 2 + _GAP - 2) - height / 2
    if way.real > 0 and column + left + width > view.area.right():
        left = -width - _GAP
    if way.imag < 0 and row + top < view.area.top():
        top = _GAP - 2
    left = max(min(left, view.area.right() - column - width), view.area.left() - column)
    top = max(min(top, view.area.bottom() - row - height), view.area.top() - row)
    item.setPos(x, y)
    item.setTransform(QTransform.fromTranslate(left, top))


class _Rule(Drawing):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._curve = self._add(Curve())
        self._grip = self._add(Markers())
        self._text = self._add_text()

    def draw(self, mark: Rule, view: Viewport) -> None:
        if mark.axis == "x":
            x = np.full(2, view.x(mark.value))
            y = np.array(view.y_span[::-1] if view.runs_down else view.y_span)
        else:
            x, y = np.array(view.x_span), np.full(2, view.y(mark.value))
        self._curve.trace(x, y, strokes.line_pen(mark, view.ratio), view)
        _write(self._text, mark, view, x[1], y[1], 1 + 1j if mark.axis == "x" else -1 - 1j)
        if mark.handle:
            grip = Points((), (), colour=mark.colour, marker="circle", hollow=True)
            self._grip.show_at(x.mean(keepdims=True), y.mean(keepdims=True), grip, 1.4, view)
        else:
            self._grip.hide()


class _Label(Drawing):
    _WAYS = {"centre": 0j, "above": -1j, "below": 1j, "left": -1 + 0j, "right": 1 + 0j}

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._text = self._add_text()

    def draw(self, mark: Label, view: Viewport) -> None:
        x, y = float(view.x(mark.x)), float(view.y(mark.y))
        _write(self._text, mark, view, x, y, self._WAYS[mark.side])


class _Grid(Drawing):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._image = self._add(pg.ImageItem(axisOrder="row-major"))

    def draw(self, mark: HeatMap | Regions, view: Viewport) -> None:
        if isinstance(mark, HeatMap):
            low, high = axes.heat_span(mark)
            shares = (axes.place(mark.scale, mark.values) - low) / (high - low)
            pixels = theme.palette().shades(shares)
        else:
            pixels = theme.palette().regions(mark.values)
        left, right = axes.edges(view.panel.x, mark.x)
        bottom, top = axes.edges(view.panel.y, mark.y)
        self._image.setImage(pixels, autoLevels=False)
        self._image.setRect(QRectF(left, bottom, right - left, top - bottom))


DRAWINGS: dict[type[Mark], type[Drawing]] = {
    Line: _Line,
    Band: _Fill,
    Area: _Fill,
    Points: _Points,
    Bars: _Bars,
    Rule: _Rule,
    Label: _Label,
    HeatMap: _Grid,
    Regions: _Grid,
}
