import pytest
from PySide6.QtCore import Qt

from bandit_desktop.gui.views.compare import CompareView

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(show_view, session, settle):
    view = show_view(CompareView)
    session.run()
    settle(session, view)
    return view


def names(view):
    return [row[0].text for row in view.table.table.rows]


def test_before_a_run_it_says_what_to_do(show_view, session, settle):
    view = show_view(CompareView)
    settle(session, view)
    assert view.placeholder.isVisible()
    assert "Run" in view.placeholder.text()
    assert not view.pin.isEnabled()


def test_the_final_numbers_are_shown(view, session):
    assert view.status.text() == "40 runs"
    assert view.headline.text().startswith("Thompson sampling is clearly best")
    assert [row[1].value for row in view.table.table.rows] == [
        *session.results.final("regret").mean
    ]


def test_the_switch_reaches_every_figure(qtbot, view, session, settle):
    seen = []
    for tab in range(view.switch.count()):
        qtbot.mouseClick(view.switch, LEFT, pos=view.switch.tabRect(tab).center())
        settle(session, view)
        seen.append(view.plot.figure.key)
    assert seen == [figure.key for figure in view.page().figures]
    assert seen == ["regret", "reward", "best-arm", "arms", "spread"]


def test_the_page_keeps_the_readers_choices(qtbot, view):
    qtbot.mouseClick(view.plot.log_buttons["x"], LEFT)
    legend = view.plot.legend
    qtbot.mouseClick(legend.viewport(), LEFT, pos=legend.visualItemRect(legend.item(1)).center())
    regret, reward, *_ = view.page().figures
    assert (regret.panels[0].x.log, reward.panels[0].x.log) == (True, False)
    assert "UCB1" not in {*regret.legend(), *reward.legend()}


def test_an_edit_too_slow_to_rerun_marks_the_results_out_of_date(view, session, settle):
    session.document.edit(("goal", "horizon"), 10**10)
    session.stop()
    settle(session, view)
    assert view.status.text().startswith("Out of date")
    assert view.plot.isVisible()


def test_a_pinned_result_stands_beside_the_next_until_unpinned(qtbot, view, session, settle):
    qtbot.mouseClick(view.pin, LEFT)
    session.document.edit(("seed",), 2)
    session.run()
    settle(session, view)
    assert "UCB1 (pinned)" in names(view)
    assert "UCB1 (pinned)" in view.plot.legend.entries
    qtbot.mouseClick(view.pin, LEFT)
    settle(session, view)
    assert names(view) == ["Thompson sampling", "UCB1"]


def test_another_goal_brings_its_own_figures(view, session, settle):
    goal = {"kind": "fixed-budget", "budget": 60}
    session.open(session.experiment.replace(goal=goal, policies=[{"kind": "uniform"}]))
    session.run()
    settle(session, view)
    assert view.plot.figure.title == "Error against budget"
