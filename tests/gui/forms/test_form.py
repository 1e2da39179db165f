from typing import Literal

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit

from bandit_desktop.gui.forms import NumberField, SettingsForm
from bandit_desktop.model.bandits import Bandit, RandomArms
from bandit_desktop.model.distributions import Beta
from bandit_desktop.model.feedback import Stage
from bandit_desktop.model.goals import Goal
from bandit_desktop.model.policies import PerState, Policy, Ucb1
from bandit_desktop.model.spec import Name, Number, Spec, Whole, setting
from bandit_desktop.model.studies import Study, Sweep

FAMILIES = (Goal, Bandit, Stage, Policy, Study)
KINDS = [kind for family in FAMILIES for kind in family.kinds.values()]


class Recipe(Spec):
    name: Name = setting("Name", default="")
    eggs: Whole = setting("Eggs", "Large ones.", default=2, ge=1)
    salt: Number | None = setting("Salt", default=None, unset="to taste")
    heat: Literal["low", "high"] = setting("Heat", default="low")
    stir: bool = setting("Stir", default=False)
    times: tuple[Number, ...] = setting("Times", default=(1.0,))
    rest: Number = setting("Rest", default=0.0, ge=0, advanced=True)
    secret: Number = setting("Secret", default=0.0, hidden=True)


@pytest.fixture
def form():
    return SettingsForm(Recipe())


def test_a_new_class_of_settings_needs_no_code(use, form, qtbot):
    user = use(form)
    assert user.find("Salt").placeholderText() == "to taste"
    assert user.find("Eggs").accessibleDescription() == "Large ones."
    assert user.all("Secret") == user.all("Rest") == []
    for name, text in {"Name": "<b>", "Eggs": "1e3", "Salt": "0,004", "Times": "1 2,5"}.items():
        user.type(name, text)
    user.choose("Heat", "High")
    qtbot.keyClick(user.find("Stir"), Qt.Key.Key_Space)
    user.click(form.form.more)
    user.type("Rest", "3")
    assert form.spec == Recipe(
        name="<b>", eggs=1000, salt=0.004, heat="high", stir=True, times=(1, 2.5), rest=3
    )
    user.type("Salt", "")
    assert form.spec.salt is None


def test_a_problem_unfolds_its_field(use, form):
    user = use(form)
    form.edit(("rest",), -1)
    assert user.find("Rest").text() == "-1"
    assert user.reads("error") == "Rest: must be at least 0, not -1"


def test_escape_takes_typing_back(use, form, qtbot):
    field = use(form).type("Eggs", "9", enter=False)
    qtbot.keyClick(field, Qt.Key.Key_Escape)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert (field.text(), form.spec.eggs) == ("2", 2)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.kind)
def test_every_kind_has_a_form_whose_controls_are_named(kind):
    form = SettingsForm(kind.example())
    for control_class in (QLineEdit, QComboBox, QAbstractButton):
        for control in form.findChildren(control_class):
            is_qts_own = isinstance(control.parent(), QLineEdit) or not control.isVisibleTo(form)
            assert is_qts_own or control.accessibleName()


def test_a_nested_kind_can_be_changed(use):
    user = use(form := SettingsForm(RandomArms.example()))
    user.choose("Means", "Beta")
    user.type("a", "3")
    assert form.spec.means == Beta(a=3, b=2)


def test_a_per_state_policy_offers_only_what_it_can_hold(use):
    user = use(form := SettingsForm(PerState.example()))
    menu = user.find("Policy")
    offered = {menu.itemText(index) for index in range(menu.count())}
    assert offered.isdisjoint(Policy.kinds[kind].title for kind in ("linucb", "lucb", "per-state"))
    user.choose("Policy", Ucb1.title)
    user.type("Scale s", "noise")
    assert form.spec.policy == Ucb1(scale="noise")


def test_entries_of_a_list_come_and_go(use):
    user = use(form := SettingsForm(Sweep.example()))
    user.click("Add to settings to vary")
    assert "listed twice" in user.reads("error")
    user.click("Remove axis 1")
    assert (len(form.spec.axes), user.reads("error")) == (1, "")


@pytest.mark.parametrize("locale", ["de_DE", "en_GB"])
def test_a_number_field_keeps_its_last_good_value(qtbot, locale):
    field, seen = NumberField(0.1, least=0, most=1), []
    field.setLocale(QLocale(locale))
    field.changed.connect(seen.append)
    for text in ("0,5", "0.25", "1,000", "2"):
        field.selectAll()
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)
    assert (seen, field.value, field.text()) == ([0.5, 0.25], 0.25, "2")
    assert "at most 1" in field.problem
