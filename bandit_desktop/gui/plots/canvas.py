"""Lays out a figure's panels, draws their marks, and follows the pointer over them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView, QLabel

from ...figures import axes
from ...figures.description import Figure, Mark, Panel, Rule
from .. import theme
from . import hover, strokes
from .frame import Frame
from .plot import Plot
from .viewport import Viewport

_GUTTER = 10
_LEAST_DRAG = 10  # Pixels. Less is a click.
_KEY_STEPS = 50  # Across a panel.


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    clicked = Signal(object)
    rule_dragged = Signal(str, float)
    rule_dropped = Signal(str, float)
    #: With a panel's number, and the limits that the reader wants by axis.
    zoomed = Signal(int, object)

    def __init__(self, size: QSize, *, zooms: bool) -> None:
        self._size, self._zooms = size, zooms
        self._figure: Figure | None = None
        self._plots: list[Plot] = []
        self._shown: list[Plot] = []
        self._pointer: QPointF | None = None
        self._held: tuple[Plot, Rule] | None = None
        self._pressed: tuple[Plot, QPointF] | None = None
        self._has_dragged = False
        super().__init__(background=None)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setInteractive(False)
        self.setAcceptDrops(False)  # Dropped files are for the window.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._guide = QFrame(self)
        self.readout = theme.styled(QLabel(self), "readout")
        self.readout.setTextFormat(Qt.TextFormat.RichText)
        self._lasso = theme.styled(QFrame(self), "lasso")
        for overlay in (theme.styled(self._guide, "guide"), self._lasso, self.readout):
            overlay.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            overlay.hide()

    def sizeHint(self) -> QSize:
        return self._size

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 70)

    @property
    def views(self) -> Sequence[Viewport]:
        return [plot.view for plot in self._shown]

    def show_figure(self, figure: Figure | None) -> None:
        self._figure = figure
        panels, columns = (figure.panels, figure.columns) if figure else ((), 1)
        self._plots += [Plot(self.scene()) for _ in panels[len(self._plots) :]]
        self._shown = self._plots[: len(panels)]
        frames = [
            Frame(panel, self._spans(plot, panel), cell)
            for plot, panel, cell in zip(
                self._shown, panels, self._cells(panels, columns), strict=True
            )
        ]
        for number, (plot, frame) in enumerate(zip(self._shown, frames, strict=True)):
            column = [each.margins for each in frames[number % columns :: columns]]
            left, right = max(m.left() for m in column), max(m.right() for m in column)
            plot.draw(frame, frame.fit(left, right, self.devicePixelRatioF()))
        for plot in self._plots:
            plot.box.setVisible(plot in self._shown)
        self._point_at(self._pointer)
        self.viewport().update()

    def _spans(self, plot: Plot, panel: Panel) -> tuple[axes.Span, axes.Span]:
        if self._held and self._held[0] is plot:  # Or the rule would run away from the pointer.
            return plot.view.x_span, plot.view.y_span
        return axes.spans(panel, panel.marks)

    def _cells(self, panels: Sequence[Panel], columns: int) -> Iterator[QRectF]:
        weights = [panel.weight for panel in panels]
        is_row = len(panels) <= columns
        xs = _divided(self.width() - 2, weights if is_row else [1] * columns)
        ys = _divided(self.height() - 2, weights[::columns])
        for number in range(len(panels)):
            (left, right), (top, bottom) = xs[number % columns], ys[number // columns]
            yield QRectF(left + 1, top + 1, right - left, bottom - top)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._figure:
            self.show_figure(self._figure)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        painter.fillRect(rect, QColor(theme.palette().paper))
        for plot in self._shown:
            plot.frame.paint(painter)
        if self.hasFocus():
            painter.setPen(strokes.pen(theme.colour("accent")))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
        painter.restore()

    def _plot_at(self, pixel: QPointF) -> Plot | None:
        near = (p for p in self._shown if p.view.area.adjusted(-4, -4, 4, 4).contains(pixel))
        return next(near, None)

    def _point_at(self, pixel: QPointF | None) -> None:
        """Show the values at a pixel, beside it."""
        self._pointer = pixel
        plot = None if pixel is None or self._held else self._plot_at(pixel)
        found = plot and pixel is not None and hover.read(plot.view, plot.view.panel.marks, pixel)
        self.readout.setVisible(bool(found))
        self._guide.setVisible(bool(found and found.column is not None))
        if not (found and plot and pixel is not None):
            return
        area = plot.view.area.toRect()
        self._guide.setGeometry(round(found.column or 0), area.top(), 1, area.height())
        self.readout.setText(found.as_html())
        self.readout.adjustSize()
        size, (x, y) = self.readout.size(), (round(pixel.x()), round(pixel.y()))
        left = x + 14 if x + 14 + size.width() <= self.width() else x - 14 - size.width()
        self.readout.move(max(left, 0), max(min(y + 12, self.height() - size.height()), 0))

    def _held_value(self, pixel: QPointF) -> tuple[str, float]:
        assert self._held
        plot, rule = self._held
        return rule.handle, plot.view.values_at(pixel)[rule.axis == "y"]

    def _box_to(self, pixel: QPointF) -> QRectF | None:
        """What a drag has marked out. One along a single axis takes the whole of the other."""
        if not (self._pressed and self._zooms):
            return None
        plot, start = self._pressed
        area, box = plot.view.area, QRectF(start, pixel).normalized()
        if max(box.width(), box.height()) < _LEAST_DRAG:
            return None
        across = box if box.width() >= _LEAST_DRAG and not plot.view.panel.x.categories else area
        down = box if box.height() >= _LEAST_DRAG and not plot.view.panel.y.categories else area
        box = QRectF(across.left(), down.top(), across.width(), down.height()) & area
        return None if box.isEmpty() or box == area else box

    def _zoom(self, plot: Plot, box: QRectF) -> None:
        if limits := plot.view.limits_in(box):
            self.zoomed.emit(self._shown.index(plot), limits)

    def _click(self, plot: Plot, pixel: QPointF) -> None:
        picked: tuple[Mark | None, tuple[int, ...]]
        picked = hover.pick(plot.view, plot.view.panel.marks, pixel) or (None, ())
        self.clicked.emit(hover.Hit(self._shown.index(plot), *plot.view.values_at(pixel), *picked))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, plot = event.position(), self._plot_at(event.position())
        if event.button() != Qt.MouseButton.LeftButton or plot is None:
            self._point_at(None)  # Out of the way of a context menu.
        elif rule := plot.rule_at(pixel):
            self._held, self._has_dragged = (plot, rule), False
        else:
            self._pressed = plot, pixel

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, plot = event.position(), self._plot_at(event.position())
        if self._held:
            self._has_dragged = True
            self.rule_dragged.emit(*self._held_value(pixel))
        rule = self._held[1] if self._held else plot and plot.rule_at(pixel)
        shapes = {"x": Qt.CursorShape.SizeHorCursor, "y": Qt.CursorShape.SizeVerCursor}
        self.viewport().setCursor(shapes[rule.axis] if rule else Qt.CursorShape.ArrowCursor)
        if box := self._box_to(pixel):
            self._lasso.setGeometry(box.toRect())
        self._lasso.setVisible(box is not None)
        self._point_at(None if rule or box else pixel)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        box, pressed, self._pressed = self._box_to(event.position()), self._pressed, None
        self._lasso.hide()
        if pressed and pressed[0] in self._shown:
            if box:
                self._zoom(pressed[0], box)
            else:
                self._click(*pressed)
        elif self._held:
            dropped, self._held = self._held_value(event.position()), None
            if self._has_dragged:
                self.rule_dropped.emit(*dropped)
            self.show_figure(self._figure)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)
        super().focusOutEvent(event)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()  # For any scroll area around it.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys move a pointer over the panels, and + zooms in on it."""
        ways = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1j, Qt.Key.Key_Down: 1j}
        way = ways.get(Qt.Key(event.key()))
        is_zoom = self._zooms and event.key() == Qt.Key.Key_Plus
        if not (self._shown and (way or is_zoom)):
            event.ignore()
            return
        start = self._shown[0].view.area.center() if self._pointer is None else self._pointer
        if way:
            x = start.x() + way.real * self.width() / _KEY_STEPS
            y = start.y() + way.imag * self.height() / _KEY_STEPS * 2
            self._point_at(QPointF(min(max(x, 0), self.width()), min(max(y, 0), self.height())))
        elif plot := self._plot_at(start):
            area = plot.view.area
            self._zoom(plot, QRectF((area.topLeft() + start) / 2, area.size() / 2))


def _divided(length: float, weights: Sequence[float]) -> list[tuple[float, float]]:
    """Where each part begins and ends, with gutters between them."""
    ends = np.cumsum([0, *weights]) * (length + _GUTTER) / (sum(weights) or 1)
    return [(float(start), float(end) - _GUTTER) for start, end in pairwise(ends)]
