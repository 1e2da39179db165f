"""One policy in the list: its colour, its name, what to expect of it, and its folded settings."""

from typing import Any

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...figures.description import Points
from ...model.experiment import Experiment
from ...model.policies import PerState, Policy, Scaled
from ...model.policies.explanation import short
from ...model.problems import Refusal
from .. import theme
from ..draft import Problems, class_of, part_at
from .editors import Editor
from .form import SpecForm
from .nested import Slot
from .parts import GAP, Fold, Note, column, row, sentence

_SWATCH_WIDTH = 22


class PolicyRow(Editor):
    def __init__(self, index: int) -> None:
        super().__init__()
        self.fold = Fold("")
        self.fold.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.problem, self.caveat = Note("error"), Note("warning")
        self.plan, self.scale = Note("muted"), Note("muted")
        self.slot = Slot(Policy, SpecForm)
        self.body = QWidget(visible=False)
        self.body.setLayout(settings := column(self.slot, self.scale, spacing=2))
        settings.setContentsMargins(0, 2, 0, GAP)
        self.header = row(_Swatch(index), self.fold, spacing=0)
        self.header.setStretch(1, 1)
        beneath = column(self.problem, self.plan, self.caveat, self.body, spacing=2)
        beneath.setContentsMargins(_SWATCH_WIDTH + GAP, 0, 0, 0)
        self.setLayout(column(self.header, beneath, spacing=0))
        self._shown: tuple[Any, Problems] = None, ()
        self.relay(self.slot, ())
        self.fold.toggled.connect(self._unfold)

    def display(self, value: Any, problems: Problems = ()) -> None:
        self._shown = value, problems
        if any(problem.path for problem in problems):
            self.fold.setChecked(True)
        self._unfold(self.fold.isChecked())

    def foretell(self, experiment: Experiment | None, index: int) -> None:
        """Say what follows from the whole experiment, which is None while it has problems."""
        value = self._shown[0]
        if experiment is None:
            usual = value.default_label if isinstance(value, Policy) else ""
            self._name(part_at(value, ("label",)) or usual or class_of(value, Policy).title)
            for note in (self.plan, self.caveat, self.scale):
                note.say([])
            return
        policy = experiment.policies[index]
        self._name(experiment.labels[index])
        pulls = experiment.planned_pulls(policy)
        self.plan.say([f"Takes {_count(pulls)} pulls a run." if pulls else ""])
        self.caveat.say([policy.caveat(experiment.task)])
        self.scale.say([_scale_in_effect(policy, experiment)])

    def _name(self, label: str) -> None:
        self.fold.setText(label.replace("&", "&&"))
        self.fold.setAccessibleName(f"Settings of {label}")

    def _unfold(self, is_open: bool) -> None:
        value, problems = self._shown
        if is_open:
            self.slot.display(value, [problem for problem in problems if problem.path])
        self.problem.say(
            str(problem) if problem.path else sentence(problem.cause)
            for problem in problems
            if not (is_open and problem.path)
        )
        self.body.setVisible(is_open)


def _count(pulls: int) -> str:
    return f"{pulls:,}" if pulls < 10**15 else f"{pulls:.3g}"


def _scale_in_effect(policy: Policy, experiment: Experiment) -> str:
    policy = policy.policy if isinstance(policy, PerState) else policy
    if not isinstance(policy, Scaled) or isinstance(policy.scale, float):
        return ""
    scale = policy.chosen_scale(experiment.task)
    origin = f", the {scale} of an observation" if isinstance(scale, str) else ""
    try:
        return f"In effect, s = {short(policy.width(experiment.task))}{origin}."
    except Refusal:  # No s can be found, and these settings have no use for one.
        return ""


class _Swatch(QWidget):
    """A stroke of the policy's curve, with its marker."""

    def __init__(self, index: int) -> None:
        super().__init__()
        self._index = index
        self.setFixedWidth(_SWATCH_WIDTH)

    def paintEvent(self, event: QPaintEvent) -> None:
        from ..plots.strokes import stamp  # Slow to import, and the form need not wait.

        marker = stamp(Points((), (), colour=self._index), 1, self.devicePixelRatioF())
        size, middle = marker.deviceIndependentSize(), self.height() / 2
        with QPainter(self) as painter:
            painter.setPen(QPen(theme.colour(self._index), 2))
            painter.drawLine(QLineF(2, middle, self.width() - 2, middle))
            corner = QPointF((self.width() - size.width()) / 2, middle - size.height() / 2)
            painter.drawPixmap(corner, marker)
