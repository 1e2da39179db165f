import math

import pytest
from PySide6.QtCore import QByteArray, Qt
from PySide6.QtSvg import QSvgRenderer

from bandit_desktop.gui.forms.formulas import Formula, formula_svgs
from bandit_desktop.gui.forms.offers import offers
from bandit_desktop.gui.forms.picker import PolicyPicker
from bandit_desktop.model.bandits import Arms, Bandit
from bandit_desktop.model.distributions import Exponential, Normal
from bandit_desktop.model.feedback import Stars
from bandit_desktop.model.goals import FixedConfidence, Goal, Regret
from bandit_desktop.model.policies import Lucb, NaivePac, Policy, Ucb1
from bandit_desktop.model.studies import Axis, Sweep

CONFIDENT = FixedConfidence(epsilon=0.1, delta=0.05)


@pytest.fixture
def search(user, editor, qtbot):
    def search(text):
        user.click("Add a policy")
        picker = next(p for p in editor.findChildren(PolicyPicker) if p.isVisible())
        qtbot.keyClicks(picker.search, text)
        return picker

    return search


def test_a_preset_is_found_and_added_by_keyboard(search, qtbot, document, user):
    picker = search("epsilon decaying")
    assert picker.list.currentItem().text().strip() == "ε-greedy, decaying"
    qtbot.keyClick(picker.search, Qt.Key.Key_Return)
    assert document.experiment.labels[-1] == "ε-greedy, decaying"
    assert user.find("Decay after d").text() == "50"


def test_a_policy_for_another_goal_says_why_it_cannot_be_added(search, qtbot, document):
    picker = search("lucb")
    assert "fixed-confidence goal" in picker.help.warning.text()
    qtbot.keyClick(picker.search, Qt.Key.Key_Return)
    assert len(document.experiment.policies) == 2


def test_a_policy_declared_later_is_offered_with_a_form(search, qtbot, user, monkeypatch):
    monkeypatch.setattr(Policy, "kinds", dict(Policy.kinds))

    class Mine(Ucb1, kind="mine", title="My <very> own"):
        """Hopes for the best."""

        group = "Yours"
        presets = {}

    picker = search("very")
    assert [picker.list.item(0).text(), picker.help.words.text()] == ["Yours", Mine.__doc__]
    qtbot.keyClick(picker.search, Qt.Key.Key_Return)
    assert user.find("Settings of My <very> own").isChecked()


@pytest.mark.parametrize("goal", Goal.kinds.values())
@pytest.mark.parametrize("bandit", Bandit.kinds.values())
def test_all_that_is_offered_can_be_added(small_experiment, goal, bandit):
    goal, bandit = goal.example(), bandit.example()
    if not bandit.is_stationary:
        goal = Regret.example()
    offered = [offer.policy for offer in offers(goal, bandit, ()) if offer.policy]
    for policy in offered:
        small_experiment.replace(goal=goal, bandit=bandit, policies=[policy])
    assert len(offered) >= 3


def test_a_faulty_policy_is_not_offered_and_says_why(monkeypatch):
    monkeypatch.setattr(Ucb1, "rule", lambda self, task: 1 / 0)
    found = {offer.title: offer for offer in offers(Regret.example(), Arms.example(), ())}
    assert "division by zero" in found[Ucb1.title].obstacle
    assert found["Thompson sampling"].policy


def test_an_automaton_is_offered_only_for_bounded_rewards():
    def kinds(feedback):
        found = offers(Regret.example(), Arms(arms=[Normal(mean=0), Normal(mean=1)]), feedback)
        return {offer.kind.kind for offer in found if offer.policy}

    assert "automaton" in kinds((Stars(),)) - kinds(())


def test_planned_pulls_and_caveats_show_before_a_run(user, document):
    document.edit_all({("goal",): CONFIDENT, ("policies",): [NaivePac()]}, "")
    each = math.ceil(2 / 0.1**2 * math.log(2 * 3 / 0.05))
    assert f"Takes {3 * each:,} pulls" in user.reads("muted")
    document.edit(("bandit", "arms", 0), Exponential(mean=1))
    assert "guarantee does not hold" in user.reads("warning")


def test_the_scale_in_effect_is_shown(user, document):
    document.edit(("bandit", "arms", 0), Normal(mean=0, sd=3))
    user.click("Settings of UCB1")
    assert "s = 6, the noise" in user.reads("muted")


def test_a_problem_unfolds_its_policy(user, document):
    document.edit(("policies", 1, "c"), -1)
    assert user.find("c").text() == "-1"
    assert user.reads("error").startswith("c: must be")


def test_each_misfit_is_marked_and_one_button_removes_them(user, document):
    document.edit(("policies",), [*document.experiment.policies, Lucb()])
    user.choose("Goal", FixedConfidence.title)
    assert user.reads("error").count("is for the regret goal") == 2
    user.click("Remove those that do not fit")
    assert (document.experiment.policies, document.problems) == ((Lucb(),), ())


def test_typing_stays_with_its_policy_when_another_is_removed(user, document):
    user.click("Settings of UCB1")
    user.type("c", "3", enter=False)
    user.click("Remove policy 1")
    assert document.experiment.policies == (Ucb1(c=3),)


def test_a_sweep_follows_its_policy(user, document):
    document.edit(("study",), Sweep(axes=[Axis(vary="policies[2].c", values=(1, 2))]))
    user.click("Remove policy 1")
    assert document.experiment.study.axes[0].vary == "policies[1].c"
    user.click("Duplicate policy 1")
    user.click("Remove policy 1")
    assert document.experiment.study is None


def test_a_policy_moves_up_with_its_sweep_and_its_open_settings(user, document):
    first, second = document.experiment.policies
    document.edit(("study",), Sweep(axes=[Axis(vary="policies[2].c", values=(1, 2))]))
    user.click("Settings of UCB1")
    user.click("Move policy 2 up")
    assert document.experiment.policies == (second, first)
    assert document.experiment.study.axes[0].vary == "policies[1].c"
    user.type("c", "3")
    assert document.experiment.policies[0] == Ucb1(c=3)


def test_help_shows_the_formula_and_source(user, editor, qtbot):
    user.click("Help on policy 2")
    shown = editor.policies.help_dialog.help
    qtbot.waitUntil(lambda: bool(shown.formula.lines), timeout=60_000)
    assert Ucb1.source in shown.source.text()
    assert "c = 1.41" in shown.settings.text()
    assert "nₐ counts" in shown.symbols.text()
    assert "number of arms" not in shown.symbols.text()


@pytest.mark.parametrize("kind", Policy.kinds.values(), ids=lambda kind: kind.kind)
def test_every_formula_fits_the_help(kind):
    svgs = formula_svgs(kind.formula)
    assert len(svgs) == len(kind.formula.splitlines())
    for svg in svgs:
        size = QSvgRenderer(QByteArray(svg.encode())).defaultSize()
        assert 0 < size.width() < 560
        assert 0 < size.height() < 120


def test_broken_latex_is_shown_as_text(qtbot):
    formula = Formula()
    formula.show_formula(r"\left( x^")
    qtbot.waitUntil(lambda: formula.fallback.text() == r"\left( x^", timeout=60_000)
