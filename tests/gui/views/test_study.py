import pytest
from PySide6.QtCore import Qt

from bandit_desktop.figures.description import HeatMap
from bandit_desktop.gui.views.study import StudyView
from bandit_desktop.gui.views.study.starting import suggested_axis
from bandit_desktop.model.policies import Policy
from bandit_desktop.model.problems import path_text
from bandit_desktop.model.studies import numeric_settings

NORMALS = {"kind": "one-best", "count": 2, "rewards": "normal", "gap": 1}


@pytest.fixture
def view(session, show_view, settle):
    settle(session, view := show_view(StudyView))
    return view


@pytest.fixture
def click(qtbot, session, view, settle):
    def click(button):
        assert button.isVisible()
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle(session, view)

    return click


@pytest.fixture
def enter(qtbot, session, view, settle):
    def enter(field, text):
        field.selectAll()
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)
        settle(session, view)

    return enter


def axis_form(view, index=0):
    return view.editor.form.axes.items[index].body


def test_one_click_compares_feedback_and_undo_takes_it_back(session, view, click, settle):
    session.open(session.experiment.replace(bandit=NORMALS))
    click(view.invitation.compare)
    assert [row[1].text for row in view.page().tables[0].rows] == [
        "Continuous",
        "5 stars",
        "Likes",
    ] * 2
    assert "the regret with “5 stars”" in view.sheet.headline.text()
    session.document.undo_stack.undo()
    settle(session, view)
    assert view.invitation.isVisible()
    assert not view.page().figures


def test_kinds_of_feedback_are_added_and_named(session, view, click, enter):
    click(view.invitation.compare)
    click(view.unfold)
    click(view.editor.form.add_button)
    enter(view.editor.form.options.items[-1].name.field, "<b>Three")
    assert view.page().tables[0].rows[-1][1].text == "<b>Three"


def test_a_tolerance_is_given_up_with_warning(session, view, click, settle):
    goal = {"kind": "fixed-confidence", "epsilon": 0.5, "delta": 0.1}
    policies = [{"kind": "naive-pac"}, {"kind": "successive-elimination"}]
    session.open(session.experiment.replace(goal=goal, bandit=NORMALS, policies=policies))
    settle(session, view)
    assert "left out: Naive PAC" in view.invitation.remarks.text()
    click(view.invitation.compare)
    assert session.results.experiment.goal.epsilon == 0
    assert session.results.labels == ("Successive Elimination",)


def test_with_confidence_five_stars_cost_more_than_rewards_and_less_than_likes(
    session, view, click, settle
):
    goal = {"kind": "fixed-confidence", "epsilon": 0, "delta": 0.1}
    policies = [{"kind": "successive-elimination"}]
    bandit = NORMALS | {"gap": 0.5}
    session.open(session.experiment.replace(goal=goal, bandit=bandit, policies=policies, runs=400))
    settle(session, view)
    assert "set to “noise”" in view.invitation.remarks.text()
    click(view.invitation.compare)
    _, stars, likes = (row[4].value for row in view.page().tables[0].rows)
    assert (stars, likes) == pytest.approx((1.09, 1.57), abs=0.08)
    assert "measured, not guaranteed" in view.page().findings[-1].sentence
    session.document.undo_stack.undo()
    assert session.experiment.policies[0].scale is None


def test_the_best_setting_is_confirmed_and_adopted(qtbot, session, view, click, enter, settle):
    click(view.invitation.sweep)
    form = axis_form(view)
    qtbot.keyClick(form.way.menu, Qt.Key.Key_End)
    assert len(session.experiment.study.axes[0].values) == 7
    enter(form.list.editor("values").field, "0.5; 20")
    (row,) = (row for row in view.page().tables[0].rows if row[0].text == "UCB1")
    assert row[1].text == "c = 0.5"
    assert row[2].value != row[3].value == pytest.approx(row[2].value, rel=0.5)
    assert "on fresh runs" in view.sheet.headline.text()
    swept = session.results.summaries[1:]
    click(view.adopt)
    assert session.results.experiment.policies[1].c == 0.5
    assert session.results.final("regret").mean[1] == row[2].value
    assert session.results.summaries[1:] == swept  # The very same: they were not run again.
    assert not view.adopt.isEnabled()


def test_a_setting_is_found_by_typing(qtbot, session, view, click, settle):
    click(view.invitation.sweep)
    menu = axis_form(view).picker.menu
    qtbot.waitUntil(lambda: menu.count() > 0)
    qtbot.mouseClick(menu.lineEdit(), Qt.MouseButton.LeftButton)
    qtbot.keyClicks(menu, "horiz")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        qtbot.keyClick(menu.completer().popup(), key)
    settle(session, view)
    assert session.experiment.study.axes[0].vary == "goal.horizon"
    assert view.page().figures[0].panels[0].x.label == "Goal: Horizon"


def test_two_settings_make_a_heat_map_of_the_chosen_measure(qtbot, session, view, click, settle):
    click(view.invitation.sweep)
    click(view.editor.form.add_button)
    qtbot.keyClick(view.measure.menu, Qt.Key.Key_Down)
    settle(session, view)
    assert session.experiment.study.measure == "reward"
    heat = next(view.page().figures[0].marks())
    assert isinstance(heat, HeatMap)
    assert (heat.scale.label, heat.values.shape) == ("Mean reward", (7, 7))


def test_a_bad_range_is_explained_and_changes_nothing(session, view, click, enter):
    click(view.invitation.sweep)
    before = session.experiment
    enter(axis_form(view).range.editor("low").field, "-1")
    assert "above 0" in axis_form(view).note.text()
    assert session.experiment is before


@pytest.mark.parametrize("kind", ["epsilon-greedy", "softmax", "automaton", "explore-then-commit"])
def test_every_setting_starts_with_a_range_that_works(small_experiment, kind):
    experiment = small_experiment.replace(
        policies=[Policy.kinds[kind].example()], feedback=[{"kind": "batch", "size": 2}]
    )
    for path in numeric_settings(experiment):
        axis = suggested_axis(experiment, path_text(path))
        assert len(experiment.replace(study={"kind": "sweep", "axes": [axis]}).points) > 3, path
