import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from bandit_desktop.gui.forms import commit_typing
from bandit_desktop.model.bandits import States
from bandit_desktop.model.distributions import Bernoulli, Normal, Observed

NAME, KIND, FIRST, SECOND = range(4)


@pytest.fixture
def table(user):
    return user.find("Arms")


@pytest.fixture
def click_cell(user, qtbot):
    def click_cell(row, column):
        table = user.find("Arms")
        place = table.visualRect(table.model().index(row, column)).center()
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
        return user.window.focusWidget()

    return click_cell


@pytest.fixture
def type_cell(click_cell, qtbot):
    def type_cell(row, column, text):
        field = click_cell(row, column)
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)
        qtbot.wait(1)

    return type_cell


def means(document):
    return [arm.expectation for arm in document.experiment.bandit.arms]


def test_cells_are_typed_in(type_cell, document):
    type_cell(0, NAME, "<b>&")
    type_cell(0, FIRST, "0,25")
    type_cell(0, FIRST + 1, "1e2")
    assert document.experiment.bandit.arms[0] == Bernoulli(name="<b>&", p=0.25, count=100)
    assert document.undo_stack.count() == 3


def test_a_bad_cell_is_named_and_kept(type_cell, user, table, document):
    type_cell(1, FIRST, "1.2")
    assert user.reads("error") == "Arm 2, p: must be at most 1, not 1.2"
    assert table.model().index(1, FIRST).data() == "1.2"
    assert means(document) == [0.3, 0.5, 0.7]


def test_a_cell_being_typed_can_be_committed_or_dropped(click_cell, qtbot, editor, document):
    qtbot.keyClicks(field := click_cell(0, FIRST), "0.9")
    qtbot.keyClick(field, Qt.Key.Key_Escape)
    qtbot.keyClicks(click_cell(1, FIRST), "0.1")
    commit_typing(editor)
    assert means(document) == [0.3, 0.1, 0.7]


def test_another_kind_keeps_the_mean(click_cell, qtbot, table, document):
    click_cell(0, KIND)
    menu = table.findChild(QComboBox)
    qtbot.waitUntil(menu.view().isVisible)
    qtbot.keyClick(menu.view(), Qt.Key.Key_Down)
    qtbot.keyClick(menu.view(), Qt.Key.Key_Return)
    assert document.experiment.bandit.arms[0] == Normal(mean=0.3)
    cells = [table.model().index(row, FIRST).data() for row in range(2)]
    assert cells == ["Mean 0.3", "p 0.5"]


def test_rows_are_added_duplicated_and_removed_by_keyboard(table, qtbot, document, user):
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, NAME))
    qtbot.keyClick(table, Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(table, Qt.Key.Key_Insert)
    assert means(document) == [0.3, 0.3, 0.5, 0.7, 0.7]
    qtbot.keyClick(table, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(table, Qt.Key.Key_Delete)
    assert means(document) == [0.3, 0.3, 0.5]
    table.selectAll()
    qtbot.keyClick(table, Qt.Key.Key_Delete)
    assert "needs from 2 to 10,000 arms" in user.reads("error")
    user.click("Add an arm (Insert)")
    user.click("Add an arm (Insert)")
    assert means(document) == [0.5, 0.5]


def test_the_last_of_ten_thousand_rows_can_be_edited(document, table, qtbot, editor):
    document.edit(("bandit", "arms"), [Bernoulli(p=0.5)] * 10_000)
    table.setFocus()
    table.setCurrentIndex(table.model().index(9999, FIRST))
    qtbot.keyClick(table, Qt.Key.Key_Return)
    qtbot.keyClicks(editor.focusWidget(), "0.6")
    commit_typing(editor)
    assert means(document)[-2:] == [0.5, 0.6]


def test_lists_are_typed_in_cells(type_cell, document):
    document.edit(("bandit", "arms"), [Observed.example()] * 2)
    type_cell(1, SECOND, "1 000; 5")
    assert document.experiment.bandit.arms[1].counts == (1000, 5)


def test_states_turn_to_the_one_that_undo_changes(user, type_cell, document):
    user.choose("Bandit", States.title)
    user.choose("State shown", "State 2 of 2")
    type_cell(0, FIRST, "0.9")
    assert [arm.p for arm in document.experiment.bandit.states[1].arms] == [0.9, 0.5, 0.3]
    user.choose("State shown", "State 1 of 2")
    document.undo_stack.undo()
    assert user.find("State shown").currentText() == "State 2 of 2"


def test_ratings_show_their_mean_and_number_but_are_edited_in_full(table, document, click_cell):
    arm = Observed(values=(1, 2, 3), counts=(1000, 0, 3000))
    document.edit(("bandit", "arms"), (arm, arm))
    cells = [table.model().index(0, column).data() for column in (FIRST, SECOND)]
    assert cells == ["avg 2.5", "n = 4,000"]
    assert click_cell(0, FIRST).text() == "1, 2, 3"
