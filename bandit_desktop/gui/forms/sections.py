"""The sections for the goal, the bandit, the feedback and the study."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal

from ...figures.arms import rounded
from ...model.bandits import Arms, Bandit, Replay
from ...model.experiment import Experiment
from ...model.feedback import Levels, Stage, Stars, describe
from ...model.goals import Goal
from ...model.policies.explanation import short
from ...model.problems import Path
from ...model.spec import Spec
from ...model.studies import Study
from ...theory.distortion import guarantee_note, reversal
from ..background import Background
from ..document import Document
from ..draft import Problems, below, class_of, part_at
from .adapting import footing, with_bandit, with_goal
from .arms_table import ArmsTable
from .editors import Editor
from .form import SpecForm, editor_for
from .grid import FieldGrid
from .nested import KindChoice, Slot
from .pager import Pager
from .parts import Note, caption, discard, sentence, tool
from .picture import Picture
from .section import Section
from .stages import StageList


class GoalSection(Section):
    fields = ("goal", "runs", "seed")

    def __init__(self, document: Document) -> None:
        self.choice = KindChoice(Goal, "Goal")
        super().__init__(document, "Goal", [self.choice])
        self.note = Note("error")
        self.body.addWidget(self.note)
        self.grid: FieldGrid | None = None
        self._kind: type[Goal] | None = None
        self.choice.edited.connect(
            lambda _, goal: self.apply(with_goal(document, goal), "Change goal")
        )

    def display(self, value: Any, problems: Problems = ()) -> None:
        goal, own = part_at(value, ("goal",)), below(problems, ("goal",))
        self.choice.display(goal, own)
        self.note.say(f"The goal {problem.cause}." for problem in own if not problem.path)
        if self.grid is None or class_of(goal, Goal) is not self._kind:
            self.grid = self._grid_for(class_of(goal, Goal))
        self.grid.display(value, problems)

    def _grid_for(self, kind: type[Goal]) -> FieldGrid:
        if self.grid:
            discard(self.grid)
        fields: dict[Path, Any] = {("goal", name): f for name, f in kind.model_fields.items()}
        fields |= {(name,): Experiment.model_fields[name] for name in ("runs", "seed")}
        self._kind, grid = kind, FieldGrid(fields, editor_for)
        self.body.addWidget(grid)
        self.relay(grid, ())
        return grid


class BanditSection(Section):
    fields = ("bandit",)

    def __init__(self, document: Document) -> None:
        self.choice = KindChoice(Bandit, "Bandit")
        super().__init__(document, "Bandit", [self.choice])
        self.about, self.slot, self.picture = Note("muted"), Slot(Bandit, _bandit_form), Picture()
        for part in (self.about, self.slot, self.picture):
            self.body.addWidget(part)
        self._pager: Pager | None = None
        self.relay(self.slot, ("bandit",))
        self.picture.dragged.connect(self._move_threshold)
        self.choice.edited.connect(
            lambda _, bandit: self.apply(with_bandit(document, bandit), "Change bandit")
        )

    def display(self, value: Any, problems: Problems = ()) -> None:
        bandit, own = part_at(value, ("bandit",)), below(problems, ("bandit",))
        self.choice.display(bandit, own)
        self.about.say([_about(bandit)])
        self.slot.display(bandit, own)
        if (
            pager := self.slot.form.findChild(Pager) if self.slot.form else None
        ) is not self._pager:
            self._pager = pager
            if pager:
                pager.turned.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        _, bandit, feedback = footing(self.document)
        self.picture.show_arms(bandit, feedback, self._pager.page if self._pager else 0)

    def _move_threshold(self, stage: int, levels: Levels) -> None:
        self.document.edit(("feedback", stage), levels, "Move threshold")


def _bandit_form(kind: type[Spec]) -> Editor:
    form = SpecForm(kind, omit=["noise"] if kind is Replay else [])
    if kind is Arms and isinstance(table := form.editor("arms"), ArmsTable):
        form.more.setText("Noise…")
        table.footer.insertWidget(1, form.more)  # Saves a line for the policies on small screens.
    return form


def _about(bandit: Any) -> str:
    """A table of arms speaks for itself. The other kinds need their sentences."""
    if isinstance(bandit, Replay):
        features = f", with {len(bandit.features):,} features" if bandit.features else ""
        source = f", from {bandit.source}" if bandit.source else ""
        return f"{bandit.events:,} events on {bandit.size:,} arms{features}{source}."
    kind = class_of(bandit, Bandit)
    return "" if "arms" in kind.model_fields else kind.help()


class FeedbackSection(Section):
    fields = ("feedback",)

    def __init__(self, document: Document) -> None:
        self.stages, self.summary = StageList(SpecForm, self._first_levels), caption("")
        super().__init__(document, "Feedback", [self.summary, None, self.stages.add_button])
        self.warning, self.thresholds, self.remark = Note("alert"), Note("muted"), Note("muted")
        for part in (self.warning, self.stages, self.thresholds, self.remark):
            self.body.addWidget(part)
        self.background = Background(self)
        self.relay(self.stages, ("feedback",))
        self.stages.menu.triggered.connect(lambda: self.wants_seen.emit(self))

    def display(self, value: Any, problems: Problems = ()) -> None:
        stages, own = part_at(value, ("feedback",)), below(problems, ("feedback",))
        self.stages.display(stages, own)
        self.stages.setVisible(bool(stages))
        _, bandit, feedback = footing(self.document)
        summary = describe(feedback).capitalize() if len(stages) < 2 else f"{len(stages)} stages"
        if not stages and bandit.signal(()).is_binary:
            summary = "As paid"  # Nobody would call a coin continuous.
        self.summary.setText("" if own else summary)
        self.thresholds.say([] if own else [_thresholds_text(bandit, feedback)])
        self.background.cancel()
        if problems or not stages:
            self._remark(("", ""))
        else:
            self.background.run(partial(_distortions, self.document.experiment), self._remark)

    def _remark(self, sentences: tuple[str, str]) -> None:
        self.warning.say(sentences[:1])
        self.remark.say(sentences[1:])
        if sentences[0]:
            self.fold.setChecked(True)

    def _first_levels(self) -> Stage:
        _, bandit, feedback = footing(self.document)
        likes = bandit.signal((*feedback, Stars(count=2))).stages[-1]
        assert isinstance(likes, Levels)
        return Levels(thresholds=(rounded(likes.thresholds[0], min(bandit.typical_gap, 1)),))


def _distortions(experiment: Experiment) -> tuple[str, str]:
    return reversal(experiment), guarantee_note(experiment)


def _thresholds_text(bandit: Bandit, feedback: tuple[Stage, ...]) -> str:
    for stage, fitted in zip(feedback, bandit.signal(feedback).stages, strict=True):
        if isinstance(fitted, Levels):
            count = len(fitted.thresholds)
            if isinstance(stage, Levels) or count > 9:
                return f"Drag the threshold{'s' * (count > 1)} in the picture."
            listed = ", ".join(map(short, fitted.thresholds))
            return f"Best threshold{'s' * (count > 1)}: {listed}. Drag one to choose your own."
    return ""


class StudySection(Section):
    """Only says that a study is on. The Study view edits it."""

    fields = ("study",)

    requested = Signal()

    def __init__(self, document: Document) -> None:
        self.summary = caption("")
        self.edit_button = tool("pencil-outline", "Edit the study", lambda: self.requested.emit())
        self.remove_button = tool("close", "Remove the study", self._remove)
        beside = [self.summary, None, self.edit_button, self.remove_button]
        super().__init__(document, "Study", beside)
        self.note = Note("error")
        self.body.addWidget(self.note)

    def display(self, value: Any, problems: Problems = ()) -> None:
        study = part_at(value, ("study",))
        self.setVisible(study is not None)
        if study is not None:
            self.summary.setText(class_of(study, Study).title)
            self.note.say(sentence(str(problem)) for problem in below(problems, ("study",))[:3])

    def _remove(self) -> None:
        self.document.edit(("study",), None, "Remove study")
