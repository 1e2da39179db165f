from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment

from bandit_desktop.figures.description import Cell, Column, Table
from bandit_desktop.gui.plots import TableWidget


def table(name, value):
    rows = [[Cell(name, colour=row), Cell(str(value), value)] for row in range(3)]
    return Table("test", "Test", [Column("Policy"), Column("Regret", numeric=True)], rows)


def test_new_numbers_keep_the_selection(qtbot):
    qtbot.addWidget(widget := TableWidget())
    widget.show_table(table("a", 1))
    widget.show()
    qtbot.keyClick(widget, Qt.Key.Key_Down)
    row = widget.currentIndex().row()
    widget.show_table(table("a", 2))
    assert widget.selectionModel().isRowSelected(row)
    assert widget.model().index(row, 1).data() == "2"


def test_long_names_give_way_to_numbers_and_stay_text_in_their_tooltip(qtbot):
    qtbot.addWidget(widget := TableWidget())
    name = "<b>long</b> " * 20
    widget.show_table(table(name, 123456))
    widget.resize(400, 200)
    widget.show()
    assert widget.columnWidth(0) + widget.columnWidth(1) <= widget.viewport().width()
    tip = widget.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == name


def test_columns_can_come_and_go_while_it_is_shown(qtbot):
    qtbot.addWidget(widget := TableWidget())
    widget.resize(60, 40)  # So small that scroll bars come and go too.
    widget.show()
    for shown in (table("a", 1), None, table("b", 2)):
        widget.show_table(shown)
        qtbot.wait(1)
        assert widget.table is shown
