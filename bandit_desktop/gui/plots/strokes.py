"""The pens, brushes and symbols of marks, shared by plots and their legends."""

from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF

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


@cache
def symbol(marker: palette.Marker) -> QPainterPath:
    """A marker's outline, about one unit wide."""
    path = QPainterPath()
    if marker == "circle":
        path.addEllipse(QPointF(0, 0), 0.48, 0.48)
    else:
        path.addPolygon(QPolygonF([QPointF(z.real, z.imag) for z in _OUTLINES[marker]]))
        path.closeSubpath()
    return path


def marker(mark: Mark) -> palette.Marker:
    return (mark.marker if isinstance(mark, Points) else None) or palette.marker_of(mark.colour)


def ink(mark: Mark) -> QColor:
    """Solid even when faint, since the overlapping segments of a line would show through."""
    colours = theme.palette()
    opacity = palette.FAINT_OPACITY if mark.faint else 1.0
    return theme.blend(colours.resolve(mark.colour), colours.paper, opacity)


def fill(mark: Mark) -> QColor:
    opacity = palette.BAND_OPACITY if isinstance(mark, Band) else palette.AREA_OPACITY
    return theme.colour(mark.colour, opacity * (palette.FAINT_OPACITY if mark.faint else 1))


def marker_fill(mark: Mark) -> QColor:
    is_hollow = isinstance(mark, Points) and mark.hollow
    return QColor(theme.palette().paper) if is_hollow else ink(mark)


def pen(colour: QColor, width: float = 1.0, dash: palette.Dash = "solid") -> QPen:
    result = QPen(colour, width)
    result.setCosmetic(True)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    if pattern := palette.DASHES[dash]:
        result.setDashPattern(pattern)
    return result


def line_pen(mark: Line | Rule, ratio: float = 1.0) -> QPen:
    """A cosmetic pen's width is in device pixels, of which `ratio` make one on screen."""
    width = LINE_WIDTH * mark.width if isinstance(mark, Line) else 1.6 if mark.handle else 1.2
    return pen(ink(mark), width * ratio, mark.dash or palette.dash_of(mark.colour))
