"""The pens, brushes and symbols of marks, shared by plots and their legends."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from ...figures import palette
from ...figures.description import Band, Line, Mark, Points, Rule
from .. import theme

LINE_WIDTH = 2.0
MARKER_SIZE = 8.0

_ARM, _TIP = 0.17, 0.52
_PLUS = [(_ARM, _TIP), (_ARM, _ARM), (_TIP, _ARM)]
_OUTLINES: dict[palette.Marker, list[complex]] = {
    "square": [(0.42 + 0.42j) * 1j**turn for turn in range(4)],
    "diamond": [0.6 * 1j**turn for turn in range(4)],
    "triangle": [-0.6j, 0.56 + 0.42j, -0.56 + 0.42j],
    "down": [0.6j, 0.56 - 0.42j, -0.56 - 0.42j],
    "plus": [complex(*corner) * (-1j) ** turn for turn in range(4) for corner in _PLUS],
    "star": [(0.28 if i % 2 else 0.66) * 1j ** (0.4 * i - 1) for i in range(10)],
    "tick": [0.07 + 0.7j, 0.07 - 0.7j, -0.07 - 0.7j, -0.07 + 0.7j],
}
_OUTLINES["cross"] = [corner * 1.1 * 1j**0.5 for corner in _OUTLINES["plus"]]


def _symbol(marker: palette.Marker) -> QPainterPath:
    """A marker's outline, about one unit wide."""
    path = QPainterPath()
    if marker == "circle":
        path.addEllipse(QPointF(0, 0), 0.48, 0.48)
    else:
        path.addPolygon(QPolygonF([QPointF(z.real, z.imag) for z in _OUTLINES[marker]]))
        path.closeSubpath()
    return path


def ink(mark: Mark) -> QColor:
    """Solid even when faint, since the overlapping segments of a line would show through."""
    shade, paper = theme.palette().resolve(mark.colour), theme.palette().paper
    return theme.blend(shade, paper, palette.FAINT_OPACITY) if mark.faint else QColor(shade)


def fill(mark: Mark) -> QColor:
    opacity = palette.BAND_OPACITY if isinstance(mark, Band) else palette.AREA_OPACITY
    return theme.colour(mark.colour, opacity * (palette.FAINT_OPACITY if mark.faint else 1))


def stamp(mark: Mark, size: float, ratio: float) -> QPixmap:
    """A picture of a mark's marker, at its centre. `ratio` device pixels make one on screen."""
    own = (mark.marker, mark.hollow) if isinstance(mark, Points) else (None, False)
    marker, outline = own[0] or palette.marker_of(mark.colour), ink(mark).name()
    return _stamp(
        marker, MARKER_SIZE * size, outline, theme.palette().paper if own[1] else outline, ratio
    )


@lru_cache(512)
def _stamp(marker: palette.Marker, size: float, outline: str, inside: str, ratio: float) -> QPixmap:
    side = 2 * math.ceil((0.7 * size + 1) * ratio)
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(size * ratio, size * ratio)
        painter.setPen(pen(QColor(outline), 1.2 * ratio))
        painter.setBrush(QColor(inside))
        painter.drawPath(_symbol(marker))
    picture.setDevicePixelRatio(ratio)
    return picture


def pen(colour: QColor, width: float = 1.0, dash: palette.Dash = "solid") -> QPen:
    result = QPen(colour, width)
    result.setCosmetic(True)
    if pattern := palette.DASHES[dash]:
        result.setCapStyle(Qt.PenCapStyle.FlatCap)
        result.setDashPattern(pattern)
    return result


def line_pen(mark: Line | Rule, ratio: float = 1.0) -> QPen:
    """A cosmetic pen's width is in device pixels, of which `ratio` make one on screen."""
    width = LINE_WIDTH * mark.width if isinstance(mark, Line) else 1.6 if mark.handle else 1.2
    return pen(ink(mark), width * ratio, mark.dash or palette.dash_of(mark.colour))
