import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit

from bandit_desktop.gui.forms import commit_typing
from bandit_desktop.gui.forms.fields import TypedField
from bandit_desktop.gui.forms.nested import KindChoice
from bandit_desktop.model.bandits import Arms, Bandit, OneBest, RandomWalk
from bandit_desktop.model.distributions import Constant, Normal
from bandit_desktop.model.feedback import Levels, Stars
from bandit_desktop.model.goals import FixedBudget, Regret
from bandit_desktop.model.studies import Axis, Sweep

NORMALS = Arms(arms=[Normal(mean=0), Normal(mean=1)])


def add_stage(editor, text):
    next(a for a in editor.feedback.stages.menu.actions() if a.text() == text).trigger()


def test_unclear_text_blocks_the_draft_until_it_is_undone(user, document):
    field = user.type("Horizon", "1.500")
    assert user.reads("error").startswith("Horizon: could mean 1.5 or 1500")
    assert (field.text(), document.experiment.goal.horizon) == ("1.500", 200)
    document.undo_stack.undo()
    assert (field.text(), user.reads("error")) == ("200", "")


def test_text_being_typed_is_committed_on_request(user, editor, document):
    user.type("Runs", "1e6", enter=False)
    commit_typing(editor)
    user.type("Notes", "Look here", enter=False)
    commit_typing(editor)
    assert (document.experiment.runs, document.experiment.notes) == (10**6, "Look here")


def test_the_undo_key_reaches_the_document_from_a_field(user, editor, document, qtbot):
    undo = document.undo_stack.createUndoAction(editor)
    undo.setShortcut(QKeySequence.StandardKey.Undo)
    editor.addAction(undo)
    qtbot.keySequence(user.type("Runs", "7"), QKeySequence.StandardKey.Undo)
    assert document.experiment.runs == 40


def test_a_new_goal_brings_policies_in_the_same_step(user, editor, document, small_experiment):
    notices = []
    editor.noticed.connect(notices.append)
    user.choose("Goal", FixedBudget.title)
    assert (document.experiment.goal, document.problems) == (FixedBudget(budget=200), ())
    assert "others took their place" in notices[0]
    document.undo_stack.undo()
    assert document.experiment is small_experiment
    assert user.find("Horizon").text() == "200"


def test_a_new_bandit_keeps_what_it_can(user, document):
    document.edit(("bandit", "noise"), 0.5)
    user.choose("Bandit", OneBest.title)
    assert document.experiment.bandit == OneBest(count=3, noise=0.5)
    user.choose("Bandit", Arms.title)
    assert [arm.p for arm in document.experiment.bandit.arms] == [0.5, 0.4, 0.4]


def test_a_drifting_bandit_turns_the_goal_to_regret(user, document):
    user.choose("Goal", FixedBudget.title)
    user.choose("Bandit", RandomWalk.title)
    assert (document.experiment.goal, document.problems) == (Regret(horizon=200), ())


@pytest.mark.parametrize("first", Bandit.kinds.values())
def test_any_bandit_can_become_any_other(editor, document, first):
    for second in Bandit.kinds.values():
        editor.bandit.choice.ask(first)
        editor.bandit.choice.ask(second)
        assert (type(document.experiment.bandit), document.problems) == (second, ())


def test_a_problem_unfolds_its_section(user, editor, document):
    user.click(editor.goal.fold)
    assert user.all("Runs") == []
    document.edit(("runs",), 0)
    assert user.reads("error") == "Runs: must be at least 1, not 0"


def test_own_thresholds_start_between_the_best_arms(user, editor, document):
    document.edit(("bandit",), NORMALS)
    add_stage(editor, "My own thresholds")
    assert document.experiment.feedback == (Levels(thresholds=(0.5,)),)
    user.click("Remove stage 1")
    assert document.experiment.feedback == ()


def test_dragging_a_computed_threshold_makes_it_the_users_own(user, editor, document, qtbot):
    document.edit(("bandit",), NORMALS)
    add_stage(editor, "Like or dislike")
    qtbot.waitUntil(lambda: editor.is_settled, timeout=60_000)
    editor.bandit.picture.plot.rule_dropped.emit("0", 1.23456)
    assert document.experiment.feedback == (Levels(thresholds=(1.23,)),)
    document.undo_stack.undo()
    assert document.experiment.feedback == (Stars(count=2),)


def test_feedback_that_changes_the_best_arm_is_warned_of(user, editor, document, qtbot):
    document.edit(("bandit", "arms"), [Normal(mean=1, sd=5), Constant(value=0.5)])
    document.edit(("feedback",), [Levels(thresholds=(0,))])
    qtbot.waitUntil(lambda: editor.is_settled, timeout=60_000)
    assert "changes which arm looks best" in user.reads("alert")


def test_a_study_shows_its_problems_and_can_be_removed(user, document):
    assert user.all("Remove the study") == []
    document.edit(("study",), Sweep(axes=[Axis(vary="bandit.gap", values=(1, 2))]))
    assert "is no number here" in user.reads("error")
    user.click("Remove the study")
    assert not document.problems


def test_tab_goes_down_the_form_after_it_has_changed(user, editor, qtbot):
    user.choose("Goal", FixedBudget.title)
    user.click(editor.policies.list.rows[0].fold)
    user.find("Title").setFocus()
    visited = []
    while not visited or visited[-1] != "Title":
        qtbot.keyClick(editor.focusWidget(), Qt.Key.Key_Tab)
        visited.append(editor.focusWidget().accessibleName())
    order = ["Goal", "Budget", "Runs", "Seed", "Bandit", "Arms", "Label", "Remove policy 2"]
    assert [name for name in visited if name in order] == order


@pytest.mark.parametrize("seed", range(3))
def test_every_problem_of_a_random_walk_is_shown_and_undone(user, editor, document, seed):
    rng, start = random.Random(seed), document.experiment
    texts = ["", "0", "2", "0,5", "-1", "1,000", "x", "1 2", "1e40", "range"]

    def type_something():
        field = rng.choice([f for f in editor.findChildren(TypedField) if f.isVisible()])
        QLineEdit.setText(field, rng.choice(texts))
        field.commit()

    def change_a_kind():
        choice = rng.choice([c for c in editor.findChildren(KindChoice) if c.isVisible()])
        choice.ask(rng.choice(choice.kinds))

    def add_feedback():
        rng.choice(editor.feedback.stages.menu.actions()).trigger()

    def unfold_a_policy():
        rng.choice(editor.policies.list.rows).fold.click()

    undo = document.undo_stack.undo
    steps = [*[type_something, undo] * 3, change_a_kind, add_feedback, unfold_a_policy]
    for _ in range(50):
        rng.choice(steps)()
        assert bool(user.reads("error")) == bool(document.problems), document.problems
    document.undo_stack.setIndex(0)
    assert document.experiment is start
