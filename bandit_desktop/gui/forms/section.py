"""A part of the experiment's form, under a heading that folds it."""

from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from .. import theme
from ..document import Document
from .adapting import Change
from .editors import Editor
from .parts import GAP, Fold, column, row

_HEADING_WIDTH = 92


class Section(Editor):
    """It is shown the whole draft, and answers for the problems of its own fields."""

    fields: ClassVar[tuple[str, ...]]

    noticed = Signal(str)
    wants_seen = Signal(object)

    def __init__(self, document: Document, title: str, beside: Sequence[QWidget | None]) -> None:
        super().__init__()
        self.document = document
        self.fold = theme.styled(Fold(title), "heading")
        self.fold.setMinimumWidth(_HEADING_WIDTH)
        self.fold.setChecked(True)
        self.body, holder = column(), QWidget()
        self.body.setContentsMargins(GAP, 0, 0, 0)
        holder.setLayout(self.body)
        self.fold.toggled.connect(holder.setVisible)
        self.setLayout(column(row(self.fold, *beside), holder, spacing=2))
        self.edited.connect(document.edit)

    def refresh(self) -> None:
        problems = self.document.problems
        self.display(self.document.draft, problems)
        if any(problem.path[0] in self.fields for problem in problems if problem.path):
            self.fold.setChecked(True)

    def apply(self, change: Change, text: str) -> None:
        self.document.edit_all(change.edits, text)
        if change.notices:
            self.noticed.emit(" ".join(change.notices))
