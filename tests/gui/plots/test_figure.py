import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QTextDocumentFragment

from bandit_desktop.figures import axes
from bandit_desktop.figures.description import (
    Area,
    Axis,
    Band,
    Bars,
    Figure,
    HeatMap,
    Label,
    Line,
    Panel,
    Points,
    Regions,
    Rule,
)
from bandit_desktop.gui import theme
from bandit_desktop.gui.plots import FigureWidget

LEFT = Qt.MouseButton.LeftButton
X = np.linspace(1, 100, 100)
FREE, LOG = Axis("Size", switchable=True), Axis("Size", log=True)


@pytest.fixture
def show(qtbot):
    widget = FigureWidget()
    qtbot.addWidget(widget)
    widget.resize(700, 450)
    widget.show()

    def show(*marks, x=FREE, y=FREE):
        widget.show_figure(Figure("test", "Test", [Panel(x, y, marks)]))
        qtbot.wait(1)
        return widget

    return show


def pixel(widget, x, y):
    view = widget.canvas.views[0]
    return QPoint(round(float(view.across(view.x(x)))), round(float(view.down(view.y(y)))))


def colour_at(widget, x, y):
    return widget.canvas.grab().toImage().pixelColor(pixel(widget, x, y))


def is_painted(widget, x, y):
    """Paper and grid are grey or nearly so."""
    red, _, blue, _ = colour_at(widget, x, y).getRgb()
    return abs(red - blue) > 20


def hover_text(qtbot, widget, x, y):
    for nudge in (QPoint(1, 0), QPoint()):
        qtbot.mouseMove(widget.canvas.viewport(), pixel(widget, x, y) + nudge)
    qtbot.waitUntil(widget.canvas.readout.isVisible)
    return QTextDocumentFragment.fromHtml(widget.canvas.readout.text()).toPlainText()


def test_bands_and_bars_follow_log_axes_and_reach_down_from_zero(show):
    frame = Points([1, 100], [1, 1000])
    widget = show(frame, Band([2, 4], [0, 0], [100, 100]), Bars([30], [10], width=20), x=LOG, y=LOG)
    assert [is_painted(widget, 3, y) for y in (1.3, 80, 130)] == [True, True, False]
    assert [is_painted(widget, 30, y) for y in (1.3, 8, 13)] == [True, True, False]
    assert not is_painted(widget, 45, 3)


def test_errors_far_below_the_smallest_float_are_drawn_and_read(qtbot, show):
    widget = show(Line(X, -15 * X, name="Error", width=2), y=Axis("Error", exponents=True))
    assert is_painted(widget, 80, -1200)
    assert "10⁻¹²⁰⁰" in hover_text(qtbot, widget, 80, -500)


def test_a_lone_tall_bar_among_ten_thousand_is_seen(show):
    heights = np.ones(10_000)
    heights[6789] = 100
    widget = show(Bars(np.arange(10_000), heights))
    assert any(is_painted(widget, 6789 + step, 55) for step in (-16, 0, 16))
    assert not is_painted(widget, 3333, 55)


def test_new_figures_reuse_the_items(show):
    widget = show(Band(X, X, 2 * X), Line(X, X))
    items = set(widget.canvas.scene().items())
    show(Line(X, X))
    assert not is_painted(widget, 50, 75)
    show(Band(X, X, 3 * X), Line(X, 2 * X))
    assert is_painted(widget, 50, 125)
    assert set(widget.canvas.scene().items()) == items


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("values", [[], [0.0], [np.nan, np.nan], [-1e300, 1e300], [1e-200, 2e-200]])
@pytest.mark.parametrize("axis", [FREE, LOG])
def test_awkward_numbers_draw_a_sound_frame(qtbot, show, values, axis):
    v = np.array(values)
    marks = [Line(v, v, marked=True), Band(v, v, v), Points(v, v, low=v, high=v), Bars(v, v)]
    marks += [Area(v, 0 * v, v, name="a"), Rule("x", 0, text="r"), Label(np.nan, 0, "l")]
    widget = show(*marks, x=axis, y=axis)
    qtbot.mouseMove(widget.canvas.viewport(), widget.canvas.rect().center())
    assert not widget.grab().isNull()
    assert np.isfinite([widget.canvas.views[0].x_span, widget.canvas.views[0].y_span]).all()


def test_hovering_reads_each_curve_with_its_interval_and_keeps_names_as_text(qtbot, show):
    name = "<b>c<1 &amp;"
    widget = show(Band(X, X - 1, X + 1, name=name), Line(X, X, name=name), Line(X, 2 * X, name="b"))
    assert hover_text(qtbot, widget, 40, 150).split() == (
        f"Size: 40 ● b 80 ● {name} 40 (39 to 41)".split()
    )


def test_arrow_keys_read_values(qtbot, show):
    canvas = show(Line(X, X, name="a")).canvas
    qtbot.keyClick(canvas, Qt.Key.Key_Right)
    first = canvas.readout.text()
    qtbot.keyClick(canvas, Qt.Key.Key_Right)
    assert canvas.readout.isVisible()
    assert canvas.readout.text() != first


def test_the_legend_hides_a_series_by_mouse_and_shows_it_by_keyboard(qtbot, show):
    marks = Line(X, X, name="low"), Band(X, X, 9 * X, name="high"), Line(X, 5 * X, name="high")
    widget = show(*marks)
    legend = widget.legend
    qtbot.mouseClick(legend.viewport(), LEFT, pos=legend.visualItemRect(legend.item(1)).center())
    show(*marks)
    assert [mark.name for mark in widget.shown.marks()] == ["low"]
    assert widget.canvas.views[0].y_span[1] < 110
    qtbot.keyClick(legend, Qt.Key.Key_Space)
    assert len(list(widget.shown.marks())) == 3


@pytest.mark.parametrize("series", [2, 12, 32])
def test_the_legend_wraps_and_leaves_the_plot_its_room(show, series):
    widget = show(*(Line(X, X, name=f"Policy {i}", colour=i) for i in range(series)))
    legend = widget.legend
    last = legend.visualItemRect(legend.item(series - 1))
    assert legend.viewport().rect().contains(last) or legend.verticalScrollBar().isVisible()
    assert not legend.geometry().intersects(widget.canvas.geometry())
    assert widget.canvas.height() > 320


def test_an_axis_can_be_switched_to_log(qtbot, show):
    widget = show(Line(X, X), y=Axis("Fixed"))
    assert not widget.log_buttons["y"].isVisible()
    qtbot.mouseClick(widget.log_buttons["x"], LEFT)
    assert widget.canvas.views[0].x_span == (0, 2)
    assert axes.place(widget.shown.panels[0].x, 100) == 2


def test_a_rule_is_dragged_in_the_units_of_its_axis(qtbot, show):
    def draw(handle, value):
        return show(Line(X, X), Rule("x", value, handle=handle), x=LOG)

    widget = draw("first", 10)
    widget.rule_dragged.connect(draw)
    viewport, target = widget.canvas.viewport(), pixel(widget, 50, 50)
    qtbot.mousePress(viewport, LEFT, pos=pixel(widget, 10, 50))
    qtbot.mouseMove(viewport, target)
    assert widget.figure.panels[0].marks[1].value == pytest.approx(50, rel=0.01)
    with qtbot.waitSignal(widget.rule_dropped) as dropped:
        qtbot.mouseRelease(viewport, LEFT, pos=target)
    assert dropped.args == ["first", pytest.approx(50, rel=0.01)]


def test_clicks_name_the_cell_or_the_point_on_it(qtbot, show):
    heat, best = HeatMap([0, 1, 2], [0, 1], np.arange(6.0).reshape(2, 3)), Points([0], [0])
    widget = show(heat, best, y=Axis("Row", categories=["top", "bottom"]))
    assert pixel(widget, 0, 0).y() < pixel(widget, 0, 1).y()
    assert colour_at(widget, 2, 1) == QColor(theme.palette().ramp[-1])
    for place, expected in {(2.2, 1.2): (heat, (1, 2)), (0, 0): (best, (0,))}.items():
        with qtbot.waitSignal(widget.clicked) as click:
            qtbot.mouseClick(widget.canvas.viewport(), LEFT, pos=pixel(widget, *place))
        assert (click.args[0].mark, click.args[0].index) == expected


def test_regions_are_named(qtbot, show):
    widget = show(Regions([0, 1], [0, 1], np.array([[0, 1], [1, -1]]), names=["Tea", "Coffee"]))
    assert list(widget.legend.entries) == ["Tea", "Coffee"]
    assert "Coffee" in hover_text(qtbot, widget, 1, 0)
    assert not is_painted(widget, 1.1, 1.1)


def test_a_drag_zooms_what_is_shown_and_exported_until_it_is_undone(show, qtbot):
    widget, clicks = show(Line(X, X)), []
    widget.clicked.connect(clicks.append)
    whole, viewport = widget.canvas.views[0].x_span, widget.canvas.viewport()
    qtbot.mousePress(viewport, LEFT, pos=pixel(widget, 40, 10))
    qtbot.mouseRelease(viewport, LEFT, pos=pixel(widget, 20, 50))
    widget = show(Line(X, 2 * X))  # Newer results.
    (panel,) = widget.shown.panels
    assert (*panel.x.limits, *panel.y.limits) == pytest.approx((20, 40, 10, 50), abs=0.3)
    assert (widget.canvas.views[0].x_span, clicks) == (panel.x.limits, [])
    qtbot.keyClick(widget.canvas, Qt.Key.Key_Plus)
    assert np.ptp(widget.canvas.views[0].x_span) == pytest.approx(10, abs=0.3)
    qtbot.mouseClick(widget.unzoom_button, LEFT)
    assert widget.canvas.views[0].x_span == whole
    assert not widget.unzoom_button.isVisible()


def test_pointing_anywhere_in_a_row_reads_all_of_it(show, qtbot):
    means, draws = Points([1, 2], [0, 1], name="Mean"), Points([9, 7], [0, 1], name="Draw")
    widget = show(means, draws, y=Axis("", categories=["A", "B"]))
    words = hover_text(qtbot, widget, 4, 1).replace("●", "").split()
    assert words == ["B", "Mean", "2", "Draw", "7"]
