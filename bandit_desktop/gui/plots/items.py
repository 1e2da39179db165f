"""Graphics items that are cheap to update on every frame."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsPathItem,
)

from ...figures.description import (
    Mark,
)
from ...kernel.compiling import Floats
from . import strokes
from .viewport import Viewport

_MOST_TURNS = 8


class Markers(QGraphicsItem):
    """Stamps one picture at many places, for a fraction of what a scatter plot costs to set up."""

    def __init__(self) -> None:
        super().__init__()
        self._area, self._stamp = QRectF(), QPixmap()
        self._corners: list[QPointF] = []

    def show_at(self, x: Floats, y: Floats, mark: Mark, size: float, view: Viewport) -> None:
        self._stamp = strokes.stamp(mark, size, view.ratio)
        centres = view.across(x) + 1j * view.down(y)
        pixels = np.unique(np.round(centres[np.isfinite(centres)] * view.ratio))
        corners = (pixels - self._stamp.width() // 2 * (1 + 1j)) / view.ratio
        self._corners = [QPointF(corner.real, corner.imag) for corner in corners.tolist()]
        self._area = view.places
        self.prepareGeometryChange()
        self.show()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.resetTransform()
        for corner in self._corners:
            painter.drawPixmap(corner, self._stamp)


class Curve(pg.PlotCurveItem):  # type: ignore[misc]
    """Claims the whole view, as working out its own bounds takes longer than drawing it."""

    def __init__(self) -> None:
        self._area = QRectF()
        super().__init__(antialias=True)

    def trace(
        self, x: Floats, y: Floats, pen: QPen, view: Viewport, connect: str = "finite"
    ) -> None:
        # Stroked as a whole, a wide path looks smoother, but a noisy one is ten times slower.
        turns = np.count_nonzero(np.diff(y[1:] > y[:-1]))
        is_solid = pen.style() == Qt.PenStyle.SolidLine
        self.setSegmentedLineMode("on" if is_solid and turns > _MOST_TURNS else "off")
        self._area = view.places
        self.setData(x, y, pen=pen, connect=connect)

    def boundingRect(self) -> QRectF:
        return self._area


class Shape(QGraphicsPathItem):
    """A filled path with no outline."""

    def __init__(self) -> None:
        super().__init__()
        self.is_smooth = False
        self.setPen(QPen(Qt.PenStyle.NoPen))

    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.is_smooth)
        painter.fillPath(self.path(), self.brush())
