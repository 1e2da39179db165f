import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox, QPushButton

from bandit_desktop.files.examples import RESOURCES
from bandit_desktop.gui.exporting import ExportMenu
from bandit_desktop.gui.importing import ImportDialog

LEFT = Qt.MouseButton.LeftButton


def click(widget, spot=None):
    QTest.mouseClick(widget, LEFT, pos=spot or widget.rect().center())


def showing(window, kind):
    return next((found for found in window.findChildren(kind) if found.isVisible()), None)


def name_file(window, path):
    field = showing(window, QFileDialog).findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)


def choose(menu, text):
    menu.setCurrentIndex(menu.findText(text) - 1)
    QTest.keyClick(menu, Qt.Key.Key_Down)


def type_in(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


@pytest.fixture
def said(qtbot):
    """All that a dialog says once it has read the table."""

    def said(dialog):
        qtbot.waitUntil(lambda: dialog.is_settled, timeout=60_000)
        return " ".join([dialog.summary.text(), *(note.sentence for note in dialog.notes.findings)])

    return said


@pytest.fixture
def paste(window, said):
    def paste(text):
        QApplication.clipboard().setText(text)
        window.opener.paste_table()
        said(dialog := showing(window, ImportDialog))
        return dialog

    return paste


def test_from_a_file_of_ratings_to_a_report(qtbot, window, session, settle, said, tmp_path):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    tabs = window.tabs.tabBar()
    click(tabs, tabs.tabRect(tabs.count() - 1).center())
    settle(session, view := window.tabs.current_view())
    click(view.import_button)
    name_file(window, RESOURCES / "tables" / "designs.csv")
    dialog = showing(window, ImportDialog)
    assert "of 4 arms, a column each" in said(dialog)
    assert "blank cells to mean not rated" in said(dialog)
    click(dialog.import_button)

    settle(session, view)
    assert window.tabs.current_view() is view
    assert view.arms.table.rows[-1][0].text == "Bold"
    type_in(view.difference, "2")
    settle(session, view)
    assert "a difference of 2," in view.answer.findings[0].sentence
    assert view.choice.text().startswith("Likes or stars? Choose 5 stars")
    collected, stars, likes = (row[3].value for row in view.needs.table.rows)
    assert 0 < collected < stars < likes
    assert view.page().tables[0].rows == view.needs.table.rows

    click(window.run_bar.button(window.run_bar.run))
    settle(session)
    regret = dict(zip(session.results.labels, session.results.final("regret").mean, strict=True))
    assert regret["Thompson sampling"] < regret["Even split"] / 2

    menu = next(m for m in window.findChildren(QMenu) if isinstance(m, ExportMenu))
    menu.popup(QPoint())
    click(
        menu, menu.actionGeometry(next(a for a in menu.actions() if "eport" in a.text())).center()
    )
    name_file(window, tmp_path / "report.html")
    qtbot.waitUntil(lambda: not menu.exporter.is_busy, timeout=120_000)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert all(words in report for words in ("Even split", "Chance of being best", "Airy"))


def test_the_planner_starts_from_the_data_tabs_question(paste, window, session, settle):
    session.run_if_quick = lambda: None
    click(paste((RESOURCES / "tables" / "designs.csv").read_text()).import_button)
    for difference in ("2", "3"):
        settle(session, data := window.tabs.show_view("Data"))
        type_in(data.difference, difference)
        settle(session, data)
        planner = window.tabs.show_view("Feedback cost")
        planner.simulate.setChecked(False)
        settle(session, planner)
        assert f"an arm like your leaders over one {difference} worse" in planner.headline.text()
        planned, needed = (table.table.rows for table in (planner.table, data.needs))
        assert [row[-1].value for row in planned] == pytest.approx(
            [row[-1].value for row in needed], abs=0.02
        )
    planner.controls.edit(("second",), {"kind": "normal", "mean": 40, "sd": 20})
    settle(session, planner)
    assert "your leaders" not in planner.headline.text()


def test_enter_imports(paste, session):
    dialog = paste("arm,reward\nA,1\nB,0\nA,0\nB,1")
    (cancel,) = (b for b in dialog.findChildren(QPushButton) if "Cancel" in b.text())
    assert not cancel.autoDefault()  # Or it would take Enter while Import is disabled.
    QTest.keyClick(dialog.form.shape, Qt.Key.Key_Return)
    assert list(session.experiment.bandit.names) == ["A", "B"]


def test_a_question_is_answered_in_the_form(paste, said):
    dialog = paste("version\trounds\tkept\nA\t3\tTRUE\nB\t8\tFALSE\nA\t1\t??\nB\t2\tTRUE")
    assert "could be rounds or kept" in said(dialog)
    assert dialog.focusWidget() is dialog.form.menus["reward"]
    choose(dialog.form.menus["reward"], "kept")
    assert "Row 4, column kept: “??” is not a number" in said(dialog)
    assert not dialog.import_button.isEnabled()
    click(dialog.form.skips, QPoint(8, 8))
    assert "3 ratings of 2 arms" in said(dialog)
    assert dialog.import_button.isEnabled()


def test_shape_levels_and_header_can_be_corrected(paste, said, session, window):
    dialog = paste("joke\tgood\tbad\nA\t30\t10\nB\t10\t30")
    choose(dialog.form.shape, "A row an arm, with counts per rating")
    levels = dialog.form.levels
    for row, rating in ((1, "5"), (2, "1")):
        said(dialog)
        click(levels.viewport(), levels.visualItemRect(levels.item(row, 1)).center())
        type_in(editor := levels.findChildren(QLineEdit)[-1], rating)
        QApplication.sendPostedEvents()
        assert not editor.isVisible()
    assert "counts of bad = 1 and good = 5" in said(dialog)
    type_in(dialog.form.header, "0")
    said(dialog)
    assert dialog.form.menus["arm"].itemText(1) == "Column 2"
    assert dialog.isVisible()


def test_a_log_is_replayed_with_the_ticked_context(paste, said, session, window):
    dialog = paste((RESOURCES / "tables" / "banners.csv").read_text())
    click(dialog.form.replay, QPoint(8, 8))
    said(dialog)
    assert [dialog.form.ticks.isRowHidden(row) for row in range(3)] == [False, True, True]
    dialog.form.ticks.setCurrentRow(0)
    QTest.keyClick(dialog.form.ticks, Qt.Key.Key_Space)
    assert "4,500 events" in said(dialog)
    session.run_if_quick = lambda: None
    click(dialog.import_button)
    assert sorted(session.experiment.bandit.states) == ["device = desktop", "device = phone"]
    assert session.is_modified
    assert window.tabs.current_view().title == "Compare"


def test_unsaved_work_is_not_replaced_unasked(paste, window, session):
    session.document.edit(("title",), "Mine")
    click(paste("a\tb\n1\t0\n0\t0").import_button)
    assert session.experiment.title == "Mine"
    showing(window, QMessageBox).reject()


def test_a_bad_file_or_a_cancel_leaves_the_open_work(window, session, said, tmp_path):
    before = session.experiment
    window.opener.open(tmp_path / "gone.csv")
    dialog = showing(window, ImportDialog)
    assert "This table cannot be read" in said(dialog)
    dialog.reject()
    window.opener.import_table(text="arm,reward\n" + "A,1\nB,0\n" * 200_000)
    QTest.keyClick(showing(window, ImportDialog), Qt.Key.Key_Escape)
    assert showing(window, ImportDialog) is None
    assert session.experiment is before
