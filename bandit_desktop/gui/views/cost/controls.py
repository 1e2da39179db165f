"""The settings of each bench: a column beside its page, or a strip with sliders above it."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPushButton, QScrollArea, QSizePolicy, QSlider, QWidget

from ....figures.cost.curves import Sample
from ....figures.cost.standard import Range
from ....model.problems import Path, Refusal
from ....model.spec import Spec
from ....theory.planner import Question, TwoArms
from ....theory.shortfall import starting_question
from ... import theme
from ...background import Background
from ...draft import Draft, Problems
from ...forms.form import SpecForm, editor_for
from ...forms.grid import FieldGrid
from ...forms.parts import Note, column, row
from ...session import Session
from ..data import question_in

_SIDE_WIDTH = 256
_PLACES = 3  # In a strip.
_STEPS_PER_DECADE = 50


class Controls(QWidget):
    changed = Signal()
    is_beside: ClassVar[bool] = True

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self._draft = Draft.of(spec)

    @property
    def spec(self) -> Any:
        """The last settings that were valid."""
        return self._draft.valid

    def edit(self, path: Path, value: object) -> None:
        self._hold(self._draft.edited({path: value}))

    def take(self, spec: Spec) -> None:
        self._hold(Draft.of(spec))

    def display(self, data: Any, problems: Problems) -> None:
        raise NotImplementedError

    def _hold(self, draft: Draft[Spec]) -> None:
        self._draft = draft
        self.display(draft.data, draft.problems)
        if not draft.problems:
            self.changed.emit()


class SideControls(Controls):
    """The whole form, under a button that fills it in."""

    def __init__(self, spec: Spec, button: str) -> None:
        super().__init__(spec)
        self.form = SpecForm(type(spec))
        self.form.edited.connect(self.edit)
        self.button, self.note = QPushButton(button), Note("warning")
        self.changed.connect(self.note.hide)
        inside = QWidget()
        inside.setLayout(box := column(self.button, self.note, self.form, spacing=10))
        box.addStretch(1)
        scroll = theme.styled(QScrollArea(widgetResizable=True), "plain")
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(theme.styled(inside, "paper"))
        self.setLayout(column(scroll))
        self.setFixedWidth(_SIDE_WIDTH)
        self.take(spec)

    def display(self, data: Any, problems: Problems) -> None:
        self.form.display(data, problems)


class ArmsControls(SideControls):
    def __init__(self, arms: TwoArms, session: Session) -> None:
        super().__init__(arms, "Use the experiment's two best arms")
        self._session = session
        self.button.clicked.connect(self._take_best_arms)

    def edit(self, path: Path, value: object) -> None:
        """Arms that were filled in lose their names when one of them is changed."""
        super().edit(path, value)
        arms = {name: getattr(self.spec, name) for name in ("first", "second")}
        if path[0] in arms and not self._draft.problems and any(arm.name for arm in arms.values()):
            self.take(self.spec.replace_at({(name, "name"): "" for name in arms}))

    def _take_best_arms(self) -> None:
        try:
            self.take(self.spec.with_best_of(self._session.experiment))
        except Refusal as refusal:
            self.note.say([f"This bandit {refusal.cause}."])


class PlannerControls(ArmsControls):
    """Starts from the Data tab's question whenever that changes, so that the two agree."""

    def __init__(self, session: Session) -> None:
        super().__init__(Question(), session)
        self._start = self.spec
        self._followed: object = None
        self.background = Background(self)

    def follow(self) -> None:
        bandit, asked = self._session.experiment.bandit, question_in(self.window())
        if self._followed != (bandit, asked):
            self._followed = bandit, asked
            self.background.newest(partial(starting_question, bandit, *asked), self._start_from)

    def _start_from(self, question: Question) -> None:
        if question != self._start:
            self._start = question
            self.take(question)


class LogSlider(QSlider):
    """Picks a number of three digits, evenly in its logarithm."""

    moved = Signal(float)

    def __init__(self, name: str, least: float, most: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._is_moving = False
        self.setAccessibleName(name)
        self.setRange(self._step(least), self._step(most))
        self.valueChanged.connect(self._announce)

    def display(self, number: float) -> None:
        if not self._is_moving:  # Or rounding to a whole number would pull the handle back.
            with QSignalBlocker(self):
                self.setValue(self._step(number))

    def _step(self, number: float) -> int:
        return round(_STEPS_PER_DECADE * math.log10(number))

    def _announce(self, step: int) -> None:
        self._is_moving = True
        self.moved.emit(_rounded(10 ** (step / _STEPS_PER_DECADE)))
        self._is_moving = False


def _rounded(number: float) -> float:
    return float(f"{number:.3g}")


class StripControls(Controls):
    """Each field in a place of its own, with a slider beneath if one is given."""

    is_beside = False

    def __init__(self, spec: Spec, sliders: Mapping[str, LogSlider]) -> None:
        super().__init__(spec)
        self.sliders, self.fields = sliders, dict[str, FieldGrid]()
        strip = row(spacing=18)
        for name, field in type(spec).model_fields.items():
            self.fields[name] = grid = FieldGrid({(name,): field}, editor_for)
            grid.edited.connect(self.edit)
            box = column(grid, *([sliders[name]] if name in sliders else []), spacing=0)
            box.addStretch(1)
            strip.addLayout(box, 1)
        strip.addStretch(_PLACES - len(self.fields))
        self.setLayout(strip)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.take(spec)

    def display(self, data: Any, problems: Problems) -> None:
        for grid in self.fields.values():
            grid.display(data, problems)
        for name, slider in self.sliders.items():
            slider.display(np.min(self.spec.at((name,))))


class RangeControls(StripControls):
    def __init__(self, span: Range) -> None:
        sliders = {
            "gaps": LogSlider("All the gaps, in proportion", 0.002, 4),
            "most": LogSlider("Most ratings per arm", 10, 10**9),
        }
        super().__init__(span, sliders)
        # Scaling the gaps as they were typed keeps rounding from piling up.
        self._typed = self._slid = span.gaps
        sliders["gaps"].moved.connect(self._scale_gaps)
        sliders["most"].moved.connect(self._extend)

    def _scale_gaps(self, narrowest: float) -> None:
        if self.spec.gaps != self._slid:
            self._typed = self.spec.gaps
        self._slid = tuple(_rounded(gap * narrowest / min(self._typed)) for gap in self._typed)
        self.edit(("gaps",), self._slid)

    def _extend(self, most: float) -> None:
        self.edit(("most",), max(round(most), self.spec.fewest + 1))


class SampleControls(StripControls):
    def __init__(self, sample: Sample) -> None:
        super().__init__(sample, {"ratings": LogSlider("Ratings per arm", 1, 10**6)})
        self.sliders["ratings"].moved.connect(self._resize)

    def _resize(self, ratings: float) -> None:
        self.edit(("ratings",), round(ratings))
