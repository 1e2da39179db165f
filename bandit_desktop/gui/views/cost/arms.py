"""The settings of benches about two arms, which can be taken from the open experiment."""

from functools import partial
from typing import Any

from ....model.distributions import Distribution
from ....model.policies.explanation import short
from ....model.problems import Path, Refusal
from ....theory.planner import Question, TwoArms
from ....theory.shortfall import leaders_question
from ...background import Background
from ...draft import Problems
from ...session import Session
from ..data import question_in
from .controls import SideControls

_ARMS = "first", "second"


class ArmsControls(SideControls):
    def __init__(self, arms: TwoArms, session: Session) -> None:
        offers = {
            "Two normal arms": lambda: self._take_arms(TwoArms()),
            "The experiment's two best arms": self._take_best_arms,
        }
        super().__init__(arms, "Fill in the arms", offers)
        self._session = session

    def edit(self, path: Path, value: object) -> None:
        """Arms that were filled in lose their names when one of them is changed."""
        super().edit(path, value)
        if path[0] in _ARMS and not self._draft.problems and self.spec.first.name:
            self.take(self.spec.replace_at({(arm, "name"): "" for arm in _ARMS}))

    def display(self, data: Any, problems: Problems) -> None:
        super().display(data, problems)
        arms = self.spec.first, self.spec.second
        self.note.say(_described(arm) for arm in arms if arm.name)
        for name, arm in zip(_ARMS, arms, strict=True):
            # Lists that were filled in are too long to read, so the note stands for them.
            is_long = arm.atoms is not None and len(arm.atoms[0]) > 2
            self.form.editor(name).setHidden(bool(arm.name) and is_long)

    def _take_arms(self, arms: TwoArms) -> None:
        self.take(self.spec.replace(first=arms.first, second=arms.second, noise=arms.noise))

    def _take_best_arms(self) -> None:
        try:
            self.take(self.spec.with_best_of(self._session.experiment))
        except Refusal as refusal:
            self.note.say([f"This bandit {refusal.cause}."])


class PlannerControls(ArmsControls):
    """Starts from the Data tab's question whenever that changes, so that the two agree."""

    def __init__(self, session: Session) -> None:
        super().__init__(Question(), session)
        self.background = Background(self)
        self._followed: object = None
        self._leaders: Question | None = None
        self._offer = self.offers.addAction("Arms like your data's leaders", self._take_leaders)
        self._offer.setEnabled(False)

    def follow(self) -> None:
        bandit, asked = self._session.experiment.bandit, question_in(self.window())
        if self._followed != (bandit, asked):
            self._followed = bandit, asked
            self.background.newest(partial(leaders_question, bandit, *asked), self._start_from)

    def _start_from(self, leaders: Question | None) -> None:
        if leaders != self._leaders:
            self._leaders = leaders
            self._offer.setEnabled(leaders is not None)
            self.take(leaders or Question())

    def _take_leaders(self) -> None:
        if self._leaders:
            self._take_arms(self._leaders)


def _described(arm: Distribution) -> str:
    return f"The mean of {arm.name} is {short(arm.expectation)}."
