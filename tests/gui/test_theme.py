import pytest
from PySide6.QtGui import QColor

from bandit_desktop.figures.description import Axis, Figure, Line, Panel
from bandit_desktop.figures.palette import DARK, LIGHT
from bandit_desktop.gui import theme
from bandit_desktop.gui.plots import FigureWidget


@pytest.fixture(autouse=True)
def _back_to_light():
    yield
    theme.apply("light")


def test_open_plots_and_icons_follow_a_switch(qtbot):
    theme.apply("light")
    qtbot.addWidget(plot := FigureWidget())
    plot.show_figure(Figure("a", "A", [Panel(Axis("x"), Axis("y"), [Line([0, 1], [0, 1])])]))
    plot.show()
    icon = theme.icon("stop")
    for mode, palette in (("dark", DARK), ("light", LIGHT)):
        with qtbot.waitSignal(theme.changed):
            theme.apply(mode)
        assert plot.canvas.grab().toImage().pixelColor(3, 3) == QColor(palette.paper)
        assert icon.pixmap(32).toImage().pixelColor(16, 16) == QColor(palette.ink)
        assert plot.updatesEnabled()


def test_the_style_sheet_parses(qtbot, qtlog):
    theme.apply("dark")
    qtbot.addWidget(switch := theme.switch("Choice", ["A", "B"]))
    switch.grab()
    assert [record.message for record in qtlog.records if "style" in record.message.lower()] == []


def test_labels_do_not_read_markup(qtbot):
    marked_up, plain = theme.label("<b>x</b>"), theme.label("x")
    assert marked_up.sizeHint().width() > 3 * plain.sizeHint().width()
