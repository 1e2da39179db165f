"""What surrounds a panel's marks: title, grid, ticks, axis labels and a heat map's scale.

pyqtgraph's own axes read markup, drop the labels at their ends, and settle on a width only
after they have been painted, so these are measured first and then painted behind the scene.
"""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QLinearGradient, QPainter

from ...figures import axes
from ...figures.description import Axis, HeatMap, Panel
from .. import theme
from .viewport import Viewport

Ticks = Sequence[tuple[float, str]]

_GAP = 6
_RAMP_WIDTH = 10
_LEFT, _RIGHT, _CENTRE = (
    side | Qt.AlignmentFlag.AlignVCenter
    for side in (
        Qt.AlignmentFlag.AlignLeft,
        Qt.AlignmentFlag.AlignRight,
        Qt.AlignmentFlag.AlignHCenter,
    )
)


class Frame:
    def __init__(self, panel: Panel, spans: tuple[axes.Span, axes.Span], cell: QRectF) -> None:
        self._panel, self._spans, self._cell = panel, spans, cell
        self._metrics = QFontMetricsF(QFont())
        self._line = line = round(self._metrics.height())
        self._heat = next((mark for mark in panel.marks if isinstance(mark, HeatMap)), None)
        top = line + _GAP + 2 if panel.title else line / 2
        bottom = line + _GAP + (line + 2 if panel.x.label else 0)
        height = cell.height() - top - bottom
        self._y_ticks = self._upright_ticks(panel.y, spans[1], height)
        self._scale_ticks: Ticks = ()
        right = 18.0
        if self._heat:
            scale = self._heat.scale
            self._scale_ticks = self._upright_ticks(scale, axes.heat_span(self._heat), height)
            right = 2 * _GAP + _RAMP_WIDTH + self._breadth(scale, self._scale_ticks)
        #: The room that it needs around the marks. Panels in a column take the widest.
        self.margins = QMarginsF(self._breadth(panel.y, self._y_ticks), top, right, bottom)

    def fit(self, left: float, right: float, ratio: float) -> Viewport:
        margins = QMarginsF(left, self.margins.top(), right, self.margins.bottom())
        area = QRectF(self._cell.marginsRemoved(margins).toRect())
        area.setSize(area.size().expandedTo(QRectF(0, 0, 1, 1).size()))
        self._view = Viewport(self._panel, *self._spans, area, ratio)
        self._x_ticks = self._level_ticks()
        return self._view

    def _upright_ticks(self, axis: Axis, span: axes.Span, height: float) -> Ticks:
        pitch = self._line * (0.95 if axis.categories else 2.6)
        ticks = axes.ticks(axis, span, int(height / pitch))
        if len(ticks) < 3 and not axis.categories:  # One or two ticks hardly give a scale.
            ticks = axes.ticks(axis, span, int(height / self._line))
        if len(ticks) * self._line * 0.9 > height:  # Squeezed so far that they would overlap.
            ticks = ticks[:1]
        return [(where, self._elided(text, self._cell.width() / 3)) for where, text in ticks]

    def _level_ticks(self) -> Ticks:
        axis, span, width = self._panel.x, self._spans[0], self._view.area.width()
        if axis.categories:
            longest = max(map(self._metrics.horizontalAdvance, axis.categories[-20:]))
            ticks = axes.ticks(axis, span, int(width / (min(longest, 52) + _GAP)))
            return [(where, self._elided(text, width / len(ticks) - _GAP)) for where, text in ticks]
        for most in range(max(int(width / 90), 5), 1, -1):
            ticks = axes.ticks(axis, span, most)
            widest = max((self._metrics.horizontalAdvance(text) for _, text in ticks), default=0)
            pitch = min((b - a for (a, _), (b, _) in pairwise(ticks)), default=span[1] - span[0])
            if pitch / (span[1] - span[0]) * width > widest + _GAP:
                break
        return ticks

    def _breadth(self, axis: Axis, ticks: Ticks) -> float:
        widest = max((self._metrics.horizontalAdvance(text) for _, text in ticks), default=0)
        return max(widest, 22) + _GAP + (self._line + _GAP if axis.label else 2)

    def _elided(self, text: str, width: float) -> str:
        return self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)

    def paint(self, painter: QPainter) -> None:
        panel, view, area, line = self._panel, self._view, self._view.area, self._line
        columns = [round(float(view.across(where))) for where, _ in self._x_ticks]
        rows = [round(float(view.down(where))) for where, _ in self._y_ticks]
        painter.setFont(QFont())
        painter.setPen(QColor(theme.palette().grid))
        if not panel.y.categories:
            painter.drawLines([QLineF(area.left(), row, area.right(), row) for row in rows])
        if not panel.x.categories:
            painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in columns])
        painter.setPen(QColor(theme.palette().border))
        painter.drawLine(area.bottomLeft(), area.bottomRight())

        painter.setPen(theme.colour("muted"))
        for column, (_, text) in zip(columns, self._x_ticks, strict=True):
            width = self._metrics.horizontalAdvance(text) + 1
            left = max(min(column - width / 2, self._cell.right() - width), self._cell.left())
            painter.drawText(QRectF(left, area.bottom() + 4, width, line), _CENTRE, text)
        for row, (_, text) in zip(rows, self._y_ticks, strict=True):
            painter.drawText(QRectF(0, row - line / 2, area.left() - _GAP, line), _RIGHT, text)
        below = QRectF(area.left(), self._cell.bottom() - line, area.width(), line)
        painter.drawText(below, _CENTRE, self._elided(panel.x.label, area.width()))
        self._paint_upright(painter, panel.y.label, self._cell.left())
        if self._heat:
            self._paint_scale(painter, self._heat)

        heading = QFont()
        heading.setWeight(QFont.Weight.Medium)
        painter.setFont(heading)
        painter.setPen(theme.colour("ink"))
        above = QRectF(area.left(), self._cell.top(), self._cell.right() - area.left(), line)
        painter.drawText(above, _LEFT, self._elided(panel.title, above.width() / 1.04))

    def _paint_upright(self, painter: QPainter, text: str, left: float) -> None:
        """Beside the marks if it fits there, and otherwise along the whole cell."""
        fits = self._metrics.horizontalAdvance(text) <= self._view.area.height()
        room = self._view.area if fits else self._cell
        painter.save()
        painter.translate(left, room.bottom())
        painter.rotate(-90)
        painter.drawText(
            QRectF(0, 0, room.height(), self._line), _CENTRE, self._elided(text, room.height())
        )
        painter.restore()

    def _paint_scale(self, painter: QPainter, heat: HeatMap) -> None:
        area, ramp = self._view.area, theme.palette().ramp
        bar = QRectF(area.right() + 2 * _GAP, area.top(), _RAMP_WIDTH, area.height())
        gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
        gradient.setStops([(i / (len(ramp) - 1), QColor(shade)) for i, shade in enumerate(ramp)])
        painter.fillRect(bar, gradient)
        low, high = axes.heat_span(heat)
        for where, text in self._scale_ticks:
            top = bar.bottom() - (where - low) / (high - low) * bar.height() - self._line / 2
            painter.drawText(QRectF(bar.right() + 4, top, 200, self._line), _LEFT, text)
        self._paint_upright(painter, heat.scale.label, self._cell.right() - self._line)
