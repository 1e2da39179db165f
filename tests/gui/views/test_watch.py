import dataclasses

import pytest
from PySide6.QtCore import QPoint, Qt

from bandit_desktop.engine.runner import run
from bandit_desktop.figures.watch import frame
from bandit_desktop.files.examples import RESOURCES
from bandit_desktop.files.own_policies import load_policies
from bandit_desktop.gui.views.watch import WatchView
from bandit_desktop.model.policies import Policy

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def view(qtbot, session, show_view, settle):
    view = show_view(WatchView)
    with qtbot.waitActive(view):
        view.activateWindow()
    settle(session, view)
    view.setFocus()
    return view


@pytest.fixture
def press(qtbot, session, view, settle):
    def press(key, widget=None):
        qtbot.keyClick(widget or view.focusWidget(), key)
        settle(session, view)
        return view.heading.text()

    return press


@pytest.fixture
def watch_own(session, view, tmp_path, monkeypatch):
    def watch_own(line):
        monkeypatch.setattr(Policy, "kinds", dict(Policy.kinds))
        source = (RESOURCES / "my_policy.py").read_text("utf-8")
        start = "        for arm in range"
        (path := tmp_path / "mine.py").write_text(source.replace(start, f"        {line}\n{start}"))
        (kind,) = load_policies(path)
        session.open(session.experiment.replace(policies=[kind(), {"kind": "ucb1"}]))

    return watch_own


def test_help_is_about_the_policy_being_watched(view, press, qtbot, session):
    press(Key.Key_Down, view.policy.menu)
    qtbot.mouseClick(view.help, LEFT)
    assert view.help_dialog.help.words.text() == session.experiment.policies[1].help()


def test_keys_step_forward_and_back_to_the_same_moment(view, press):
    assert press(Key.Key_Home) == "Pull 1 of 200"
    first = view.why.text()
    assert press(Key.Key_Right) == "Pull 2 of 200"
    assert view.why.text() != first
    press(Key.Key_Left)
    assert (press(Key.Key_Left), view.why.text()) == ("Pull 1 of 200", first)
    assert press(Key.Key_End) == press(Key.Key_Right) == "After 200 pulls"


def test_a_typed_pull_is_shown_and_its_figures_say_what_they_are_of(view, press, qtbot, session):
    view.transport.pull.selectAll()
    qtbot.keyClicks(view.transport.pull, "120")
    assert press(Key.Key_Return, view.transport.pull) == "Pull 120 of 200"
    assert (press(Key.Key_Right), view.transport.pull.text()) == ("Pull 121 of 200", "121")
    figures = view.page().figures
    subject = f"{session.experiment.labels[0]}, run 1 · Pull 121 of 200."
    assert all(figure.caption.startswith(subject) for figure in figures)
    assert view.why.text() in figures[0].caption


def test_an_edit_shows_while_the_results_await_run(view, session, settle):
    session.run()
    settle(session, view)
    session.document.edit_all({("runs",): 10**9, ("goal", "horizon"): 300}, "Edit")
    settle(session, view)
    assert (session.is_stale, view.heading.text()) == (True, "Pull 31 of 300")


def test_controls_keep_their_own_keys(view, press):
    assert press(Key.Key_Right, view.histories) == "Pull 31 of 200"
    assert view.history.figure.key == "run-estimates"
    assert press(Key.Key_Right, view.transport.slider) == "Pull 32 of 200"
    assert press(Key.Key_Right, view.policy.menu) == "Pull 33 of 200"


def test_playing_stops_at_the_end(qtbot, view, press):
    for _ in range(4):
        press(Key.Key_Plus)
    assert view.transport.speed.currentText() == "1,000 pulls a second"
    qtbot.keyClick(view.focusWidget(), Key.Key_Space)
    assert view.transport.is_playing
    qtbot.waitUntil(lambda: view.heading.text() == "After 200 pulls")
    assert not view.transport.is_playing


def test_a_click_on_the_slider_goes_there(qtbot, session, view, settle):
    slider = view.transport.slider
    qtbot.mouseClick(slider, LEFT, pos=QPoint(slider.width() * 3 // 4, slider.height() // 2))
    settle(session, view)
    assert view.projector.frame.done == pytest.approx(150, abs=5)


def test_any_run_of_any_policy_is_the_one_that_was_counted(qtbot, session, view, press):
    press(Key.Key_Down, view.policy.menu)
    assert "has the highest bound" in view.why.text()
    view.run.selectAll()
    qtbot.keyClicks(view.run, "7")
    press(Key.Key_Return, view.run)
    six, seven = (
        n * run(session.experiment.replace(runs=n), 1).final("regret").mean for n in (6, 7)
    )
    regret = next(figure for figure in view.page().figures if figure.key == "run-regret")
    assert next(regret.marks()).y[-1] == pytest.approx((seven - six)[1])


def test_an_endless_run_is_followed_further_on_demand(session, view, press, settle, monkeypatch):
    monkeypatch.setattr(frame, "_EAGER_SECONDS", 0)
    session.open(session.experiment.replace_at({("goal", "horizon"): 10**12}))
    settle(session, view)
    reach = view.transport.slider.maximum()
    assert press(Key.Key_End) == f"Pull {reach + 1:,}"
    assert view.transport.slider.maximum() > reach


def test_results_of_other_streams_are_not_replayed(qtbot, session, view, settle):
    old = dataclasses.replace(run(session.experiment, 1), streams=0)
    session.open(session.experiment, old)
    settle(session, view)
    assert "other random numbers" in view.interlude.message.text()
    assert not view.page().figures
    qtbot.mouseClick(view.interlude.button, LEFT)
    settle(session, view)
    assert view.why.isVisible()


def test_a_failing_policy_is_explained(session, view, watch_own, settle, press):
    watch_own("self.scores[seen.t // 9] = 0.0")
    settle(session, view)
    assert view.interlude.message.text().startswith("Jittered greedy failed: IndexError")
    assert press(Key.Key_Down, view.policy.menu) == "Pull 31 of 200"


def test_a_policy_that_never_returns_can_be_stopped(qtbot, session, view, watch_own, settle):
    watch_own("while seen.t > 20 and self.spread >= 0: self.scores[0] = rng.uniform()")
    qtbot.waitUntil(view.interlude.isVisible)
    assert "compiles" in view.interlude.message.text()
    qtbot.mouseClick(view.interlude.button, LEFT)
    settle(session, view)
    assert view.interlude.message.text() == "Jittered greedy was stopped."
