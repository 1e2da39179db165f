"""The open experiment. Every change to it passes through here, and can be undone."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ..model.experiment import Experiment
from ..model.problems import Path, Problem
from .draft import Draft, part_at

MOST_UNDO_STEPS = 200


class Document(QObject):
    """Holds a draft, which an edit may leave invalid, and the last experiment that was valid."""

    #: After every edit, undo, redo and reset. `experiment` may be the same object as before.
    changed = Signal()
    #: Just before `changed`, when another experiment has been opened.
    was_reset = Signal()

    def __init__(self, experiment: Experiment, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._draft = Draft.of(experiment)
        self.undo_stack = QUndoStack(self)
        self.undo_stack.setUndoLimit(MOST_UNDO_STEPS)

    @property
    def experiment(self) -> Experiment:
        return self._draft.valid

    @property
    def draft(self) -> Any:
        """What the forms show. Read it with `part_at`."""
        return self._draft.data

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Why the draft is not the experiment; empty when it is."""
        return self._draft.problems

    def edit(self, path: Path, value: object, text: str = "") -> None:
        """Set the value at a path such as ("policies", 0, "c"). `text` names the undo step."""
        names = [step for step in path if isinstance(step, str)] or ["experiment"]
        self.edit_all({path: value}, text or f"Change {names[-1].replace('_', ' ')}")

    def edit_all(self, changes: Mapping[Path, object], text: str) -> None:
        """Make several changes as one undo step."""
        if any(part_at(self.draft, path) != value for path, value in changes.items()):
            self.undo_stack.push(_Step(self, self._draft.edited(changes), text))

    def replace(self, experiment: Experiment, text: str) -> None:
        """Put another experiment in place of the draft, as one undo step."""
        self.edit_all({(): experiment}, text)

    def reset(self, experiment: Experiment) -> None:
        """Open another experiment, with nothing to undo."""
        self._draft = Draft.of(experiment)
        self.undo_stack.clear()
        self.was_reset.emit()
        self.changed.emit()

    def _hold(self, draft: Draft[Experiment]) -> None:
        self._draft = draft
        self.changed.emit()


class _Step(QUndoCommand):
    def __init__(self, document: Document, after: Draft[Experiment], text: str) -> None:
        super().__init__(text)
        self._document, self._before, self._after = document, document._draft, after

    def redo(self) -> None:
        self._document._hold(self._after)

    def undo(self) -> None:
        self._document._hold(self._before)
