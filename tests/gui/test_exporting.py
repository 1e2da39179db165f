import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMainWindow, QMenu, QSplitter

from bandit_desktop.figures.description import Axis, Cell, Column, Figure, Line, Page, Panel, Table
from bandit_desktop.gui.exporting import ExportMenu
from bandit_desktop.gui.plots import FigureWidget, TableWidget

LINES = [Line([1, 2], [1, 2], name="kept", colour=0), Line([1, 2], [3, 4], name="spare", colour=1)]
FIGURE = Figure("growth", "Growth & co", [Panel(Axis("x"), Axis("y"), LINES)])
OTHER = Figure("other", "Not on screen", [Panel(Axis("x"), Axis("y"), LINES[:1])])
TABLE = Table("ranking", "Ranking", [Column("Policy")], [[Cell("a|b")]])


class Desk(QMainWindow):
    def __init__(self, qtbot, session):
        super().__init__()
        self.qtbot, self.notices = qtbot, []
        self.page = Page((), [OTHER, FIGURE], [TABLE])
        self.figure, self.table = FigureWidget(), TableWidget()
        self.figure.show_figure(FIGURE)
        self.table.show_table(TABLE)
        self.setCentralWidget(QSplitter())
        self.centralWidget().addWidget(self.figure)
        self.centralWidget().addWidget(self.table)
        self.menu = ExportMenu(self, lambda: self.page, session)
        self.menuBar().addMenu(self.menu)
        session.notified.connect(self.notices.append)

    def right_click(self, widget):
        spot = QPoint(10, 10)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, widget.mapToGlobal(spot))
        QApplication.sendEvent(widget, event)
        return QApplication.activePopupWidget()

    def pick(self, menu, *path):
        menu.popup(QPoint())
        action = next(a for a in menu.actions() if path[0] in a.text().replace("&", ""))
        if path[1:]:
            self.pick(QMenu.menuInAction(action), *path[1:])
            menu.close()
        else:
            spot = menu.actionGeometry(action).center()
            self.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=spot)

    @property
    def dialog(self):
        return next(dialog for dialog in self.findChildren(QFileDialog) if dialog.isVisible())

    def answer(self, name=None):
        field = self.dialog.findChild(QLineEdit, "fileNameEdit")
        if name:
            field.setText(str(name))
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.finish()

    def finish(self):
        self.qtbot.waitUntil(lambda: not self.menu.exporter.is_busy, timeout=120_000)


@pytest.fixture
def desk(qtbot, session):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    qtbot.addWidget(desk := Desk(qtbot, session))
    desk.show()
    desk.activateWindow()
    qtbot.waitUntil(desk.isActiveWindow)
    return desk


def test_a_figure_is_saved_as_shown_and_the_next_goes_the_same_way(desk, tmp_path):
    desk.figure.legend.hidden.add("spare")
    desk.pick(desk.right_click(desk.figure.canvas.viewport()), "Save as PNG")
    desk.answer(tmp_path / "first.svg")
    drawing = (tmp_path / "first.svg").read_text("utf-8")
    assert ">kept<" in drawing
    assert ">spare<" not in drawing
    assert "Growth &amp; co" in drawing

    desk.pick(desk.menu, "Leave out titles")
    desk.pick(desk.menu, "Growth", "Save as PNG")
    desk.answer()
    assert "Growth" not in (tmp_path / "three-coins-growth.svg").read_text("utf-8")
    assert desk.notices[-1].text == "Saved three-coins-growth.svg."


def test_figures_and_tables_reach_the_clipboard(desk, qtbot):
    keys = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    qtbot.keyClick(desk, Qt.Key.Key_C, keys)
    desk.finish()
    assert QApplication.clipboard().image().width() == 2100
    assert desk.notices[-1].text == "Copied “Growth & co”."

    desk.pick(desk.right_click(desk.table.viewport()), "Copy as Markdown")
    desk.finish()
    assert r"| a\|b |" in QApplication.clipboard().text()


def test_saving_all_replaces_nothing(desk, tmp_path):
    (tmp_path / "three-coins-growth.csv").write_text("mine")
    desk.pick(desk.menu, "Save all", "CSV")
    desk.answer(tmp_path)
    names = {path.stem.removeprefix("three-coins-") for path in tmp_path.glob("*.csv")}
    assert names == {"growth", "growth-2", "other", "ranking"}
    assert (tmp_path / "three-coins-growth.csv").read_text() == "mine"


def test_a_report_needs_results_and_a_failure_is_explained(desk, session, settle, tmp_path):
    desk.pick(desk.menu, "Save report")
    assert "Run the experiment first" in desk.notices[-1].text

    session.run()
    settle(session)
    desk.pick(desk.menu, "Save report")
    desk.answer(tmp_path / "gap-0.1")
    assert "<h1>Three coins</h1>" in (tmp_path / "gap-0.1.html").read_text("utf-8")

    desk.pick(desk.menu, "Ranking", "Save as")
    desk.dialog.fileSelected.emit(str(tmp_path / "unplugged" / "ranking.md"))
    desk.finish()
    assert desk.notices[-1].level == "error"
    assert "ranking.md: cannot be saved" in desk.notices[-1].text
