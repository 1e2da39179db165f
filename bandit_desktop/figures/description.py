"""Figures, tables and findings as plain data, described once for the screen and for export.

All text here is plain: whoever draws it must keep it from being read as markup. Coordinates are
in the units of the axes, and a point that is NaN, or not positive on a log axis, is left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from .palette import Colour, Dash, Marker

Numbers = NDArray[Any] | Sequence[float]


@dataclass(frozen=True)
class Axis:
    """One direction of a panel."""

    label: str
    _: KW_ONLY
    log: bool = False
    #: The axis is logarithmic and every value given on it, limits included, is already a log10.
    #: This reaches errors such as 1e-1500, which no float holds.
    exponents: bool = False
    #: Either end may be None, to follow the marks.
    limits: tuple[float | None, float | None] = (None, None)
    #: Names for the positions 0, 1, 2 and so on. Upright axes list them from the top down.
    categories: Sequence[str] = ()
    #: Values are shares, shown as percentages.
    percent: bool = False
    #: Ticks fall on whole numbers only.
    whole: bool = False
    #: On screen, the reader may switch it between linear and logarithmic.
    switchable: bool = False

    @property
    def is_log(self) -> bool:
        return self.log or self.exponents


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """Something drawn in a panel. Later marks lie on top of earlier ones.

    Marks of one `name` share an entry in the figure's legend and are hidden together.
    """

    name: str = ""
    colour: Colour = "accent"
    #: False keeps the name for hovering and for exported numbers only.
    in_legend: bool = True
    #: Drawn paler, as context for the other marks: a pinned result, an arm that has dropped out.
    faint: bool = False


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve. When stepped, each value holds until the next x."""

    x: Numbers
    y: Numbers
    _: KW_ONLY
    #: None takes the dash that goes with the colour, which is a series' second cue.
    dash: Dash | None = None
    stepped: bool = False
    width: float = 1.0  # Relative to the usual width.
    #: A few of the series' markers, at the points that `axes.cues` picks, are its second cue.
    marked: bool = False


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """A translucent area between two curves. On a log axis, a low of 0 reaches the bottom."""

    x: Numbers
    low: Numbers
    high: Numbers
    _: KW_ONLY
    stepped: bool = False


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Markers, with error bars from `low` to `high` if those are given.

    A bar is drawn even where its marker is left out, as at zero errors on a log axis.
    """

    x: Numbers
    y: Numbers
    _: KW_ONLY
    low: Numbers | None = None
    high: Numbers | None = None
    #: The error bars run along x.
    horizontal: bool = False
    #: None takes the marker that goes with the colour.
    marker: Marker | None = None
    hollow: bool = False
    size: float = 1.0  # Relative to the usual size.


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars centred `at` positions along x (along y if horizontal), from `base` to `value`."""

    at: Numbers
    value: Numbers
    _: KW_ONLY
    base: Numbers | float = 0.0
    width: Numbers | float = 0.8
    horizontal: bool = False


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A solid layer of a stack, between two curves."""

    x: Numbers
    low: Numbers
    high: Numbers
    _: KW_ONLY
    stepped: bool = False


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A reference line across the panel, where the `axis` has the `value`."""

    axis: Literal["x", "y"]
    value: float
    _: KW_ONLY
    colour: Colour = "muted"
    dash: Dash = "dashed"
    #: Written beside the rule.
    text: str = ""
    #: With a handle, the rule can be dragged on screen, and the handle says which one was.
    handle: str = ""


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """A few words beside a point."""

    x: float
    y: float
    text: str
    _: KW_ONLY
    colour: Colour = "ink"
    side: Literal["centre", "above", "below", "left", "right"] = "above"


@dataclass(frozen=True, eq=False)
class HeatMap(Mark):
    """A grid of `values[row, column]`, with rows at `y` and columns at `x`. NaN is left blank.

    The centres x and y rise evenly as drawn. For uneven ones, use 0, 1, 2... and categories.
    """

    x: Numbers
    y: Numbers
    values: NDArray[Any]
    _: KW_ONLY
    #: What the colours measure: its label, limits and whether it is logarithmic.
    scale: Axis = Axis("")


@dataclass(frozen=True, eq=False)
class Regions(Mark):
    """A grid like a heat map's, whose cells hold series numbers. Negative cells are left blank."""

    x: Numbers
    y: Numbers
    values: NDArray[Any]
    _: KW_ONLY
    #: The legend's name for each series number.
    names: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Panel:
    """A pair of axes and what is drawn on them."""

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    title: str = ""
    #: Its share of the height (of the width, if the figure is one row), relative to the others.
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Figure:
    """One or more panels, filled row by row, with one legend."""

    #: A short name for files, such as "regret", unique within a page.
    key: str
    title: str
    panels: Sequence[Panel]
    _: KW_ONLY
    caption: str = ""
    columns: int = 1

    def marks(self) -> Iterator[Mark]:
        for panel in self.panels:
            yield from panel.marks

    def legend(self) -> dict[str, Mark]:
        """Each name in the legend, in order of appearance, with the mark that stands for it."""
        entries: dict[str, Mark] = {}
        for mark in self.marks():
            if isinstance(mark, Regions):
                for number, name in enumerate(mark.names):
                    entries.setdefault(name, Area((), (), (), name=name, colour=number))
            elif mark.name and mark.in_legend and not isinstance(mark, HeatMap | Label):
                # A line or a marker says more than the band behind it.
                first = entries.get(mark.name, mark)
                entries[mark.name] = mark if isinstance(first, Band) else first
        return entries


@dataclass(frozen=True)
class Cell:
    """What a table shows, and the number behind it if there is one."""

    text: str
    value: float | None = None
    _: KW_ONLY
    #: A swatch before the text, to tie the row to its curve.
    colour: Colour | None = None
    strong: bool = False


@dataclass(frozen=True)
class Column:
    title: str
    _: KW_ONLY
    #: Aligned to the right.
    numeric: bool = False
    help: str = ""


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    _: KW_ONLY
    caption: str = ""


@dataclass(frozen=True)
class Finding:
    """A conclusion, or a reason for care, in plain words."""

    sentence: str
    is_warning: bool = False


@dataclass(frozen=True, eq=False)
class Page:
    """What a view shows and a report holds."""

    findings: Sequence[Finding] = ()
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
