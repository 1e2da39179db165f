"""A figure laid out on paper: title, legend, panels and caption, one below another."""

import io
import logging
import math
import textwrap
import threading
import warnings
from functools import cache
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure as Sheet
from matplotlib.font_manager import fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine

from ...figures.axes import Span, heat_span, spans, ticks
from ...figures.description import Axis, Figure, HeatMap, Panel
from ...figures.palette import PRINT
from .marks import SMALL_TEXT, Painter, swatch
from .tables import one_line

WIDTH = 7.0  # In inches: the text of a page, or two columns of a journal.
DOTS_PER_INCH = 300
_MARGIN = 0.08
_LONGEST_NAME = 48
# For scripts that matplotlib's own font lacks.
_SPARE_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
# Without dates, the same figure gives the same file.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

# The picture shows a box there, which says it better than a warning for each letter and pass.
warnings.filterwarnings("ignore", "Glyph .* missing from font")
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # A spare font may lack bold.

_lock = threading.Lock()  # Matplotlib's settings are shared by all threads.


@cache
def _style() -> dict[str, Any]:
    installed = fontManager.get_font_names()
    return {
        "text.parse_math": False,
        "font.family": ["DejaVu Sans", *(f for f in _SPARE_FONTS if f in installed), "sans-serif"],
        "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
        "font.size": 9,
        "text.color": PRINT.ink,
        "axes.labelcolor": PRINT.ink,
        "axes.edgecolor": PRINT.muted,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlesize": 9,
        "axes.titlelocation": "left",
        "grid.color": PRINT.grid,
        "grid.linewidth": 0.6,
        **{f"{axis}tick.color": PRINT.muted for axis in "xy"},
        **{f"{axis}tick.labelsize": SMALL_TEXT for axis in "xy"},
        **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
        "legend.fontsize": 8.5,
        "legend.frameon": False,
        "legend.borderpad": 0,
        "legend.borderaxespad": 0,
        "legend.columnspacing": 1.6,
        "legend.handlelength": 2.4,
        "svg.fonttype": "none",  # Text stays editable.
        "svg.hashsalt": "bandit-desktop",
        "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    }


def picture(figure: Figure, format: str, bare: bool = False) -> bytes:
    file = io.BytesIO()
    with _lock, matplotlib.style.context(["default", _style()]):
        sheet = _lay_out(figure, bare)
        sheet.savefig(file, format=format, dpi=DOTS_PER_INCH, metadata=_METADATA.get(format))
    return file.getvalue()


def _lay_out(figure: Figure, bare: bool = False) -> Sheet:
    """The sheet grows by the height of its words, so they never take room from the panels."""
    engine = ConstrainedLayoutEngine(w_pad=_MARGIN, h_pad=_MARGIN)
    sheet = Sheet(figsize=(WIDTH, 1), layout=engine)
    FigureCanvasAgg(sheet)
    title, caption = ("", "") if bare else (figure.title, figure.caption)
    above = [*_text(sheet, title, 72, size=11, weight="bold"), *_legend(sheet, figure)]
    below = _text(sheet, caption, 116, size=SMALL_TEXT, color=PRINT.muted)
    tops, bottoms = (
        [_inches(sheet, part).height + 0.1 for part in parts] for parts in (above, below)
    )
    body = _draw_panels(sheet, figure)

    height = _MARGIN + sum(tops) + body + sum(bottoms)
    sheet.set_size_inches(WIDTH, height)
    for number, part in enumerate(above):
        _hang(part, (height - _MARGIN - sum(tops[:number])) / height)
    for part in below:
        _hang(part, (sum(bottoms) - 0.02) / height)
    engine.set(rect=(0, sum(bottoms) / height, 1, body / height))
    return sheet


def _inches(sheet: Sheet, part: Artist) -> Any:
    return part.get_window_extent().transformed(sheet.dpi_scale_trans.inverted())


def _hang(part: Any, top: float) -> None:
    move = getattr(part, "set_bbox_to_anchor", None) or part.set_position
    move((_MARGIN / WIDTH, top))


def _text(sheet: Sheet, text: str, letters: int, **style: Any) -> list[Artist]:
    if not text:
        return []
    part = sheet.text(0, 0, "", va="top", linespacing=1.35, **style)
    for width in range(letters, 10, -6):
        part.set_text(textwrap.fill(one_line(text), width))
        if _inches(sheet, part).width <= WIDTH - 2 * _MARGIN:
            break
    return [part]


def _legend(sheet: Sheet, figure: Figure) -> list[Artist]:
    """In as few rows as fit, reading across."""
    entries = figure.legend()
    names = [textwrap.fill(one_line(name), _LONGEST_NAME) for name in entries]
    swatches = [swatch(mark) for mark in entries.values()]
    for columns in range(min(len(names), 8), 0, -1):
        if columns > math.ceil(len(names) / math.ceil(len(names) / columns)):
            continue  # Fewer columns fill as many rows more evenly.
        order = sorted(range(len(names)), key=lambda entry: entry % columns)
        legend = sheet.legend(
            [swatches[entry] for entry in order],
            [names[entry] for entry in order],
            loc="upper left",
            ncols=columns,
        )
        if columns == 1 or _inches(sheet, legend).width <= WIDTH - 2 * _MARGIN:
            return [legend]
        legend.remove()
    return []


def _draw_panels(sheet: Sheet, figure: Figure) -> float:
    """Returns the height that they need, in inches."""
    panels = figure.panels
    columns = max(min(figure.columns, len(panels)), 1)
    rows = max(math.ceil(len(panels) / columns), 1)
    heights = [panel.weight for panel in panels[::columns]] if rows > 1 else [1.0]
    widths = [panel.weight for panel in panels] if rows == 1 < columns else [1.0] * columns
    body = (3.7 if columns == 1 else 3.2) if rows == 1 else 1.3 + 1.8 * rows
    listed = max((len(panel.y.categories) for panel in panels), default=0)
    if listed and len(panels) == 1 and not any(isinstance(m, HeatMap) for m in figure.marks()):
        body = min(body, 1 + 0.45 * listed)  # A few rows need no more.
    body = max(body, rows * (0.8 + 0.19 * min(listed, 32)))
    grid = sheet.add_gridspec(rows, columns, height_ratios=heights, width_ratios=widths)
    for number, panel in enumerate(panels):
        row, column = divmod(number, columns)
        size = WIDTH * widths[column] / sum(widths), body * heights[row] / sum(heights)
        _draw_panel(sheet, sheet.add_subplot(grid[row, column]), panel, *size)
    sheet.align_labels()
    return body


def _draw_panel(sheet: Sheet, axes: Axes, panel: Panel, width: float, height: float) -> None:
    x_span, y_span = spans(panel, panel.marks)
    painter = Painter(axes, panel, x_span, y_span)
    for layer, mark in enumerate(panel.marks):
        painter.draw(mark, layer)
        if isinstance(mark, HeatMap):
            _draw_scale(sheet, axes, mark, height)
    width, height = max(width - 0.8, 0.5), max(height - 0.6, 0.3)  # Less the axes' own words.
    numbers = max(width / 0.7, min(width / 0.45, 6))  # A narrow panel needs a scale too.
    _mark_out(axes.xaxis, panel.x, x_span, width, width / 0.22 if panel.x.categories else numbers)
    _mark_out(axes.yaxis, panel.y, y_span, height, height / (0.16 if panel.y.categories else 0.36))
    if panel.x.categories:
        labels = axes.get_xticklabels()
        if 0.075 * max(len(label.get_text()) for label in labels) * len(labels) > width:
            for label in labels:
                label.set(rotation=40, ha="right", rotation_mode="anchor")
    axes.xaxis.grid(not panel.x.categories)
    axes.yaxis.grid(not panel.y.categories)
    axes.set_xlim(x_span)
    axes.set_ylim(y_span[::-1] if panel.y.categories else y_span)
    axes.set_title(_wrapped(panel.title, width))


def _draw_scale(sheet: Sheet, axes: Axes, heat: HeatMap, height: float) -> None:
    span = heat_span(heat)
    colours = ScalarMappable(Normalize(*span), LinearSegmentedColormap.from_list("", PRINT.ramp))
    scale = sheet.colorbar(colours, ax=axes, aspect=24, pad=0.02)
    scale.ax.spines["outline"].set_visible(False)
    _mark_out(scale.ax.yaxis, heat.scale, span, height, height / 0.5)


def _mark_out(ruler: Ruler, axis: Axis, span: Span, inches: float, most: float) -> None:
    marks = ticks(axis, span, round(most))
    ruler.set_ticks([where for where, _ in marks], [_shortened(text) for _, text in marks])
    ruler.set_label_text(_wrapped(axis.label, inches + 0.4))


def _wrapped(text: str, inches: float) -> str:
    return textwrap.fill(one_line(text), max(round(14 * inches), 12), max_lines=3, placeholder="…")


def _shortened(text: str) -> str:
    text = one_line(text)
    return text if len(text) <= 36 else f"{text[:22]}…{text[-13:]}"
