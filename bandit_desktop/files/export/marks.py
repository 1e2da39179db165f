"""Each kind of mark, drawn by matplotlib at the places that the screen uses too."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...figures import axes as places
from ...figures import palette
from ...figures.axes import Span, place
from ...figures.description import (
    Area,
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
from ...figures.palette import PRINT, Dash, Marker
from ...kernel.compiling import Floats
from .tables import one_line

LINE_WIDTH = 1.4  # In points, like every size here.
RULE_WIDTH = 0.9
MARKER_SIZE = 4.5
SMALL_TEXT = 8
_MOST_SHAPES = 3000  # More than these go into SVG and PDF as an image, or viewers crawl.
_MARKERS: dict[Marker, str] = {
    "circle": "o",
    "square": "s",
    "triangle": "^",
    "diamond": "D",
    "down": "v",
    "plus": "P",
    "cross": "X",
    "star": "*",
    "tick": "|",
}
# The direction of a label from its point, and how its text is aligned there.
_SIDES = {
    "centre": (0, 0, "center", "center"),
    "above": (0, 1, "center", "bottom"),
    "below": (0, -1, "center", "top"),
    "left": (-1, 0, "right", "center"),
    "right": (1, 0, "left", "center"),
}


def swatch(mark: Mark) -> Artist:
    """What stands for a mark in the legend."""
    match mark:
        case Line():
            return Line2D([], [], **_line_style(mark))
        case Rule():
            return Line2D([], [], **_stroke(mark, mark.dash, RULE_WIDTH))
        case Points():
            return Line2D([], [], **_point_style(replace(mark, size=min(mark.size, 1))))
    return Patch(**_fill(mark))


@dataclass(frozen=True)
class Painter:
    axes: Axes
    panel: Panel
    x_span: Span
    y_span: Span

    def draw(self, mark: Mark, layer: int) -> None:
        for artist in self._artists(mark):
            artist.set(zorder=3 + layer, in_layout=False)

    def _artists(self, mark: Mark) -> list[Artist]:
        match mark:
            case Line():
                return self._line(mark)
            case Band() | Area():
                x, low, high = self._x(mark.x), self._y(mark.low), self._y(mark.high)
                step: Any = "post" if mark.stepped else None
                return [self.axes.fill_between(x, low, high, step=step, **_fill(mark))]
            case Points():
                return self._points(mark)
            case Bars():
                return self._bars(mark)
            case Rule():
                return self._rule(mark)
            case Label():
                where = float(self._x(mark.x)), float(self._y(mark.y))
                return [self._words(mark, mark.text, where, *_SIDES[mark.side])]
            case HeatMap() | Regions():
                return self._grid(mark)
        raise TypeError(f"cannot draw {type(mark).__name__}")

    def _x(self, values: Numbers | float) -> Floats:
        return _reaching_edge(place(self.panel.x, values), self.x_span)

    def _y(self, values: Numbers | float) -> Floats:
        return _reaching_edge(place(self.panel.y, values), self.y_span)

    def _line(self, line: Line) -> list[Artist]:
        x, y = place(self.panel.x, line.x), place(self.panel.y, line.y)
        cues = places.cues(self.panel, line).tolist() if line.marked else None
        steps = "steps-post" if line.stepped else "default"
        return [*self.axes.plot(x, y, drawstyle=steps, markevery=cues, **_line_style(line))]

    def _points(self, points: Points) -> list[Artist]:
        x, y = place(self.panel.x, points.x), place(self.panel.y, points.y)
        artists: list[Artist] = []
        if points.low is not None and points.high is not None:
            ends = [
                np.column_stack((self._x(end), y) if points.horizontal else (x, self._y(end)))
                for end in (points.low, points.high)
            ]
            bars = LineCollection(list(np.stack(ends, axis=1)), **_stroke(points, "solid", 1))
            artists.append(self.axes.add_collection(bars, autolim=False))
            artists += self._points(places.upper_limits(self.panel, points))
        artists += self.axes.plot(x, y, **_point_style(points))
        for artist in artists:
            artist.set_rasterized(len(x) > _MOST_SHAPES)
        return artists

    def _bars(self, bars: Bars) -> list[Artist]:
        left, right, bottom, top = places.corners(self.panel, bars)
        x = _reaching_edge(np.column_stack((left, right, right, left)), self.x_span)
        y = _reaching_edge(np.column_stack((bottom, bottom, top, top)), self.y_span)
        shapes = PolyCollection(list(np.stack((x, y), axis=-1)), **_fill(bars))
        if len(x) > 200:  # An outline keeps bars thinner than a dot from vanishing.
            shapes.set(edgecolor="face", linewidth=0.3, rasterized=len(x) > _MOST_SHAPES)
        return [self.axes.add_collection(shapes, autolim=False)]

    def _rule(self, rule: Rule) -> list[Artist]:
        style = _stroke(rule, rule.dash, RULE_WIDTH)
        if rule.axis == "x":
            x = float(self._x(rule.value))
            top = self.y_span[0 if self.panel.y.categories else 1]
            side = (-1, -1, "right") if _share(x, self.x_span) > 0.75 else (1, -1, "left")
            words = self._words(rule, rule.text, (x, top), *side, "top")
            return [self.axes.axvline(x, **style), words]
        y = float(self._y(rule.value))
        up, align = (-1, "top") if _share(y, self.y_span) > 0.9 else (1, "bottom")
        words = self._words(rule, rule.text, (self.x_span[1], y), -1, up, "right", align)
        return [self.axes.axhline(y, **style), words]

    def _words(
        self, mark: Mark, text: str, where: Span, right: int, up: int, ha: str, va: str
    ) -> Artist:
        return self.axes.annotate(
            one_line(text),
            where,
            (4 * right, 3 * up),
            textcoords="offset points",
            ha=ha,
            va=va,
            fontsize=SMALL_TEXT,
            **_ink(mark),
        )

    def _grid(self, grid: HeatMap | Regions) -> list[Artist]:
        if isinstance(grid, HeatMap):
            shares = _share(place(grid.scale, grid.values), places.heat_span(grid))
            colours = PRINT.shades(shares)
        else:
            colours = PRINT.regions(grid.values)
        image = self.axes.imshow(
            colours,
            extent=(*places.edges(self.panel.x, grid.x), *places.edges(self.panel.y, grid.y)),
            origin="lower",
            aspect="auto",
            interpolation="nearest",
            alpha=_ink(grid)["alpha"],
        )
        return [image]


def _share(where: Any, span: Span) -> Any:
    return (where - span[0]) / (span[1] - span[0])


def _reaching_edge(where: Floats, span: Span) -> Floats:
    """Infinite places, such as zero on a log axis, come to just beyond the panel's edge."""
    room = span[1] - span[0]
    return np.nan_to_num(where, nan=np.nan, neginf=span[0] - room, posinf=span[1] + room)


def _ink(mark: Mark, opacity: float = 1) -> dict[str, Any]:
    alpha = opacity * (palette.FAINT_OPACITY if mark.faint else 1)
    return {"color": PRINT.resolve(mark.colour), "alpha": alpha}


def _fill(mark: Mark) -> dict[str, Any]:
    opacity = palette.BAND_OPACITY if isinstance(mark, Band) else palette.AREA_OPACITY
    return _ink(mark, opacity) | {"linewidth": 0}


def _stroke(mark: Mark, dash: Dash, width: float) -> dict[str, Any]:
    pattern = palette.DASHES[dash]
    return _ink(mark) | {"linewidth": width, "linestyle": (0, pattern) if pattern else "solid"}


def _line_style(line: Line) -> dict[str, Any]:
    style = _stroke(line, line.dash or palette.dash_of(line.colour), LINE_WIDTH * line.width)
    if line.marked:
        style |= {"marker": _MARKERS[palette.marker_of(line.colour)], "markersize": MARKER_SIZE}
    return style | {"markeredgewidth": 0}


def _point_style(points: Points) -> dict[str, Any]:
    marker = points.marker or palette.marker_of(points.colour)
    return _ink(points) | {
        "linestyle": "none",
        "marker": _MARKERS[marker],
        "markersize": MARKER_SIZE * points.size * {"star": 1.6, "tick": 2}.get(marker, 1),
        "markerfacecolor": PRINT.paper if points.hollow else "auto",
        "markeredgewidth": 1.1 if points.hollow or marker == "tick" else 0.3,
    }
