"""Maps a panel's values to places and to pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ...figures.axes import Span, place, value_at
from ...figures.description import Numbers, Panel
from ...kernel.compiling import Floats

_REACH = 20  # In spans beyond the view. Qt's rasteriser gives up on far larger shapes.


@dataclass(frozen=True, eq=False)
class Viewport:
    panel: Panel
    x_span: Span
    y_span: Span
    area: QRectF  # Inside the axes, in pixels.
    ratio: float = 1.0  # Device pixels to one of those.

    @property
    def places(self) -> QRectF:
        return QRectF(*(QPointF(x, y) for x, y in zip(self.x_span, self.y_span, strict=True)))

    @property
    def runs_down(self) -> bool:
        return bool(self.panel.y.categories)

    def x(self, values: Numbers | float) -> Floats:
        return within_reach(place(self.panel.x, values), self.x_span)

    def y(self, values: Numbers | float) -> Floats:
        return within_reach(place(self.panel.y, values), self.y_span)

    def across(self, places: Floats | float) -> Floats:
        """The pixel columns of places along x."""
        return self.area.left() + self.area.width() * _share(places, self.x_span)

    def down(self, places: Floats | float) -> Floats:
        """The pixel rows of places along y."""
        share = _share(places, self.y_span)
        return self.area.top() + self.area.height() * (share if self.runs_down else 1 - share)

    def places_at(self, pixel: QPointF) -> tuple[float, float]:
        """The nearest places in view."""
        across = (pixel.x() - self.area.left()) / self.area.width()
        down = (pixel.y() - self.area.top()) / self.area.height()
        up = down if self.runs_down else 1 - down
        return (
            float(np.interp(across, (0, 1), self.x_span)),
            float(np.interp(up, (0, 1), self.y_span)),
        )

    def values_at(self, pixel: QPointF) -> tuple[float, float]:
        x, y = self.places_at(pixel)
        return value_at(self.panel.x, x), value_at(self.panel.y, y)

    def limits_in(self, box: QRectF) -> dict[str, Span]:
        """The values at a box's sides, by axis. An axis of names keeps them all."""
        corners = self.values_at(box.topLeft()), self.values_at(box.bottomRight())
        return {
            side: (min(ends), max(ends))
            for side, *ends in zip("xy", *corners, strict=True)
            if not getattr(self.panel, side).categories
        }


def within_reach(places: Floats, span: Span) -> Floats:
    reach = _REACH * (span[1] - span[0])
    return places.clip(span[0] - reach, span[1] + reach)


def _share(places: Floats | float, span: Span) -> Floats:
    return np.asarray((places - span[0]) / (span[1] - span[0]))
