import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
)

from bandit_desktop.engine.runner import Phase
from bandit_desktop.files.examples import examples
from bandit_desktop.files.experiments import load_experiment, save_experiment
from bandit_desktop.files.results import load_results
from bandit_desktop.gui import effort, theme
from bandit_desktop.gui.session import Session
from bandit_desktop.gui.window.tabs import VIEWS, view_class
from bandit_desktop.model.policies import Policy

PATIENCE_MS = 120_000
FIRST_P = ("bandit", "arms", 0, "p")
Button = QMessageBox.StandardButton


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def wait(self, until=None):
        self.qtbot.waitUntil(until or (lambda: self.window.is_settled), timeout=PATIENCE_MS)

    def press(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        QTest.keySequence(self.window.focusWidget(), QKeySequence(keys))

    def click(self, button):
        assert button.isEnabled()
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def accept_offer(self, label):
        def buttons():
            found = self.window.messages.findChildren(QPushButton)
            return [button for button in found if button.text() == label and button.isVisible()]

        self.wait(lambda: bool(buttons()))
        self.click(buttons()[0])

    def dialog(self, kind):
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def answer(self, button):
        self.click(self.dialog(QMessageBox).button(button))

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPoint(600, 300), *how))
        self.qtbot.wait(1)

    def menu(self, *titles):
        holder = self.window.menuBar()
        for title in titles:
            actions = holder.actions()
            action = next(each for each in actions if each.text().replace("&", "") == title)
            if isinstance(holder := QMenu.menuInAction(action), QMenu):
                holder.aboutToShow.emit()
        return holder or action

    @property
    def message(self):
        return self.window.messages.notices[-1].text


@pytest.fixture
def user(qtbot, window):
    return User(qtbot, window)


@pytest.fixture
def saved(small_experiment, tmp_path):
    save_experiment(small_experiment.replace(title="Saved", seed=5), tmp_path / "saved.toml")
    return tmp_path / "saved.toml"


def test_the_toolbar_runs_pauses_stops_and_continues(user, window, session):
    bar = window.run_bar
    session.open(session.experiment.replace(runs=10**9))
    user.click(bar.button(bar.run))
    user.wait(lambda: session.results is not None)
    assert not bar.run.isEnabled()
    user.click(bar.button(bar.pause))
    assert (session.phase, bar.run.text()) == (Phase.PAUSED, "&Continue")
    user.click(bar.button(bar.stop))
    user.wait()
    assert "Partial" in bar.status.text()
    user.press("Ctrl+R")
    assert session.is_running
    assert window.close()
    assert not session.is_running


def test_more_runs_and_undo_by_keyboard(user, session):
    user.press("F5")
    user.wait()
    user.press("Ctrl+Shift+M")
    user.wait()
    assert session.results.summary.runs == 80
    user.press("Ctrl+Z")
    user.wait()
    assert session.results.summary.runs == 40


def test_every_view_opens_by_its_key(user, window):
    for number, title in enumerate(VIEWS, 1):
        user.press(f"Ctrl+{number}")
        assert type(window.tabs.current_view()) is view_class(title)
        assert view_class(title).title == title


def test_f6_goes_round_the_parts(user, window):
    visited = []
    for _ in range(3):
        user.press("F6")
        parts = window.run_bar, window.editor_panel, window.tabs
        visited += [part for part in parts if part.isAncestorOf(window.focusWidget())]
    assert visited == [window.run_bar, window.editor_panel, window.tabs]


def test_buttons_have_names_and_shortcuts_are_distinct(window, session):
    session.notify("Something", "warning")
    buttons = [each for each in window.findChildren(QAbstractButton) if each.isVisible()]
    assert [each for each in buttons if not (each.text() or each.accessibleName())] == []
    actions = {action for menu in window.findChildren(QMenu) for action in menu.actions()}
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 20


def test_an_example_opens_from_the_menu_and_runs(user, session):
    example = examples()[0]
    user.menu("Examples", example.group, example.title).trigger()
    user.wait(lambda: session.experiment.title == example.title)
    assert session.is_running
    assert not session.is_modified


def test_saving_takes_in_what_is_still_being_typed(user, window, qtbot, tmp_path):
    fields = window.editor.findChildren(QLineEdit)
    runs = next(field for field in fields if field.accessibleName() == "Runs")
    runs.setFocus()
    runs.selectAll()
    qtbot.keyClicks(runs, "55")
    user.press("Ctrl+S")
    assert window.isWindowModified()
    user.choose_file(tmp_path / "mine")
    user.wait()
    assert load_experiment(tmp_path / "mine.toml").runs == 55
    assert not window.isWindowModified()
    assert user.menu("File", "Open recent").actions()[0].text().startswith("mine.toml")


def test_saved_results_reopen_without_running(user, window, session, tmp_path):
    session.run()
    user.wait()
    regret = session.results.final("regret").mean.tolist()
    user.press("Ctrl+Alt+S")
    user.choose_file(tmp_path / "gap-0.1")
    user.wait()
    user.press("Ctrl+N")
    user.wait()
    user.press("Ctrl+O")
    user.choose_file(tmp_path / "gap-0.1.bandit")
    user.wait()
    assert session.phase is None
    assert session.results.final("regret").mean.tolist() == regret
    assert window.tabs.current_page().figures


def test_saving_an_edit_spares_the_results_in_the_file(user, window, session, tmp_path):
    session.run()
    user.wait()
    window.saver.write(path := tmp_path / "coins.bandit")
    user.wait()
    session.document.edit(("goal", "horizon"), 10**11)
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "longer")
    user.wait()
    assert load_results(path).summary.runs == 40
    assert load_experiment(tmp_path / "longer.toml").goal.horizon == 10**11


def test_a_bad_file_is_named_and_changes_nothing(user, window, session, saved):
    saved.write_text(saved.read_text().replace("0.3", '"<b>high</b>"'))
    session.document.edit(("title",), "Mine")
    user.drop(saved)
    user.wait()
    assert user.message == "saved.toml: bandit.arms[1].p: must be a number, not '<b>high</b>'"
    labels = window.messages.findChildren(QLabel)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert (session.experiment.title, session.path) == ("Mine", None)


def test_a_dropped_program_is_not_run(user, tmp_path):
    (tmp_path / "p.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    user.drop(tmp_path / "p.py")
    user.wait()
    assert "never runs" in user.message
    assert not (tmp_path / "ran").exists()


def test_unsaved_changes_are_asked_about(user, window, session, saved):
    session.document.edit(("title",), "Mine")
    user.drop(saved)
    user.answer(Button.Cancel)
    assert session.experiment.title == "Mine"
    user.drop(saved)
    user.answer(Button.Discard)
    assert (session.experiment.title, session.path) == ("Saved", saved)
    session.document.edit(("title",), "Changed")
    assert not window.close()
    user.answer(Button.Save)
    user.wait(window.isHidden)
    assert load_experiment(saved).title == "Changed"


def test_a_failed_save_keeps_the_window_open(user, window, session, tmp_path):
    session.open(session.experiment, None, tmp_path / "gone" / "mine.toml", is_saved=False)
    window.close()
    user.answer(Button.Save)
    user.wait()
    assert "cannot be saved: No such file" in user.message
    assert window.isVisible()
    assert session.is_modified


def test_the_theme_is_remembered(user, window, make_window, small_experiment):
    user.menu("View", "Theme", "Dark").trigger()
    assert theme.mode() == "dark"
    theme.apply("light")
    make_window(Session(small_experiment))
    assert theme.mode() == "dark"
    theme.apply("system")


class TestRecovery:
    @pytest.fixture
    def working(self, user, window, session, monkeypatch):
        """A window in the midst of a long run of an edited experiment, both on its shelf."""
        monkeypatch.setattr(effort, "QUICK_SECONDS", 0.05)
        session.document.edit_all({("title",): "Mine", ("runs",): 10**9}, "Change")
        session.run()
        user.wait(lambda: session.has_costly_results)
        session.stop()
        user.wait()
        window.recovery.keep()
        user.wait()
        return window

    def test_the_work_of_a_living_window_is_left_alone(self, working, qtbot, make_window, saved):
        other = make_window(Session(load_experiment(saved)))
        User(qtbot, other).wait()
        assert other.messages.notices == []

    def test_work_is_offered_after_a_crash(self, working, qtbot, make_window, saved, tmp_path):
        working.recovery._shelf.release()  # As the death of its process would.
        other = make_window(Session(load_experiment(saved)))
        User(qtbot, other).accept_offer("Recover")
        recovered = other.session
        assert recovered.experiment == working.session.experiment
        assert recovered.results.summary.runs == working.session.results.summary.runs
        assert recovered.is_modified
        assert recovered.has_costly_results
        assert recovered.is_unfinished

    def test_closing_asks_about_long_results_and_tidies_up(self, working, user, tmp_path):
        working.close()
        assert "results of “Mine”" in user.dialog(QMessageBox).text()
        user.answer(Button.Save)
        user.choose_file(tmp_path / "long")
        user.wait(working.isHidden)
        assert load_results(tmp_path / "long.bandit").is_partial
        assert list((tmp_path / "own" / "recovery").iterdir()) == []


def test_the_life_of_a_policy_file(user, window, session, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(effort, "QUICK_SECONDS", 3600)  # However busy the machine is.
    known = {kind: each for kind, each in Policy.kinds.items() if kind != "jitter"}
    monkeypatch.setattr(Policy, "kinds", known)
    user.menu("File", "New policy file…").trigger()
    user.choose_file(path := tmp_path / "mine.py")
    user.accept_offer("Add to the experiment")
    assert session.experiment.labels[-1] == "Jittered greedy"
    session.document.undo_stack.undo()
    del Policy.kinds["jitter"]
    saved.write_text(saved.read_text().replace("ucb1", "jitter"))
    user.drop(saved)
    user.accept_offer("Load policy file…")
    user.choose_file(path)
    user.wait()
    assert session.results.labels[1] == "Jittered greedy"

    window.saver.write(tmp_path / "mine.bandit")
    user.wait()
    del Policy.kinds["jitter"]
    user.drop(tmp_path / "mine.bandit")
    user.wait()
    assert window.tabs.current_page().figures
    user.press("Ctrl+Shift+M")
    user.accept_offer("Load policy file…")
    user.choose_file(path)
    user.wait()
    assert not session.is_stale
    session.run()
    user.wait()
    assert session.results.summary.runs == 80

    session.document.edit(("policies", 1, "c"), 0.5)
    renamed = path.read_text().replace(" c: ", " size: ").replace("self.c ", "self.size ")
    path.write_text(renamed.replace("self.scores[arm] = ", "self.scores[arm + 9] = "))
    user.accept_offer("Reload")
    user.wait()
    assert session.phase == Phase.FAILED
    assert "Jittered greedy failed" in user.message
    assert window.isVisible()


def test_dropped_and_pasted_tables_go_to_import(user, tmp_path):
    table = "arm\treward\nA\t1\nB\t0\nA\t0\nB\t0\n"
    (tmp_path / "clicks.tsv").write_text(table)
    QApplication.clipboard().setText(table)
    for bring in (lambda: user.drop(tmp_path / "clicks.tsv"), lambda: user.press("Ctrl+V")):
        bring()
        dialog = user.dialog(QDialog)
        assert "Import" in dialog.windowTitle()
        dialog.reject()
