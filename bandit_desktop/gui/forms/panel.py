"""The whole form of an experiment."""

from typing import Any

import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QScrollArea, QWidget

from .. import theme
from ..background import Background
from ..document import Document
from ..draft import Problems, below, part_at
from .editors import Editor, Typed
from .fields import ParagraphField, TypedField
from .notation import Notation
from .parts import GAP, Note, column, sentence
from .policies import PoliciesSection
from .sections import BanditSection, FeedbackSection, GoalSection, StudySection

WIDTH, LEAST_WIDTH = 380, 340
_DEEPEST_NESTING = 16


class ExperimentEditor(QScrollArea):
    #: A sentence about a change that came along with the one asked for.
    noticed = Signal(str)
    study_requested = Signal()
    _rearranged = Signal(object)  # With a widget to bring into view, if any.

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent, widgetResizable=True)
        self.setMinimumWidth(LEAST_WIDTH)
        self.setAccessibleName("Experiment")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.words = _Words()
        self.goal, self.bandit = GoalSection(document), BanditSection(document)
        self.feedback, self.policies = FeedbackSection(document), PoliciesSection(document)
        self.study = StudySection(document)
        self._sections = (self.goal, self.bandit, self.feedback, self.policies, self.study)
        layout = column(self.words, *self._sections, spacing=4)
        layout.setContentsMargins(GAP, 4, 2 * GAP, 2)
        layout.addStretch(1)
        self._sheet = Editor()
        self._sheet.setLayout(layout)
        self.setWidget(self._sheet)
        for section in self._sections:
            section.noticed.connect(self.noticed)
            section.wants_seen.connect(self._rearranged)
        self._rearranged.connect(self._settle, Qt.ConnectionType.QueuedConnection)
        self.study.requested.connect(self.study_requested)
        self.words.follow(document, ())
        document.changed.connect(self.refresh)
        document.was_reset.connect(self._scroll_to_top)
        self.refresh()

    @property
    def is_settled(self) -> bool:
        """Whether the picture and the warnings have caught up with the document."""
        return not any(background.is_busy for background in self.findChildren(Background))

    def refresh(self) -> None:
        for section in self._sections:
            section.refresh()
        self._rearranged.emit(None)

    def show_problems(self) -> None:
        """Bring the first problem into view."""
        self.refresh()
        notes = self._sheet.findChildren(Note)
        errors = [n for n in notes if n.property("role") == "error" and n.isVisibleTo(self)]
        if errors:
            self._rearranged.emit(min(errors, key=lambda note: note.mapTo(self, QPoint()).y()))

    def sizeHint(self) -> QSize:
        return QSize(WIDTH, super().sizeHint().height())

    def _settle(self, widget: QWidget | None) -> None:
        # Qt lays out one level of nesting for each turn of its loop, and paints in between.
        for _ in range(_DEEPEST_NESTING):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if widget and shiboken6.isValid(widget):
            self.ensureWidgetVisible(widget, 0, 8 * GAP)

    def _scroll_to_top(self) -> None:
        self.verticalScrollBar().setValue(0)


class _Words(Editor):
    """The title and the notes, which look like plain text until they are edited."""

    def __init__(self) -> None:
        super().__init__()
        self.title = theme.styled(TypedField(Notation(is_text=True)), "plain")
        self.notes = theme.styled(ParagraphField(), "plain")
        font = self.title.font()
        font.setPointSizeF(1.3 * font.pointSizeF())
        font.setWeight(QFont.Weight.DemiBold)
        self.title.setFont(font)
        self.title.setPlaceholderText("Untitled experiment")
        self.notes.setPlaceholderText("Notes")
        self._parts = {"title": Typed(self.title), "notes": Typed(self.notes)}
        self.note = Note("error")
        for name, part in self._parts.items():
            part.field.setAccessibleName(name.capitalize())
            self.relay(part, (name,))
        self.setLayout(column(*self._parts.values(), self.note, spacing=0))

    def display(self, value: Any, problems: Problems = ()) -> None:
        for name, part in self._parts.items():
            part.display(part_at(value, (name,)), below(problems, (name,)))
        own = (p for p in problems if not p.path or p.path[0] in self._parts)
        self.note.say(sentence(str(problem)) for problem in own)
