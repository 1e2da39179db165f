"""The import dialog. After each change it reads the whole table, so what it shows is the result."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from ...engine.children import Child, Interrupted
from ...figures.description import Finding
from ...files.errors import FileError
from ...files.tables import (
    Imported,
    Layout,
    Question,
    Table,
    open_table,
    pasted_table,
    propose,
    read,
)
from .. import theme
from ..background import Background
from ..forms.parts import row, sentence
from ..plots import FindingsPane
from .form import LayoutForm
from .preview import Preview

Result = TypeVar("Result")


@dataclass(eq=False)
class _Attempt:
    """What the dialog shares with the work on its latest request."""

    share: float = 0.0
    child: Child = field(default_factory=Child)
    _stopped: threading.Event = field(default_factory=threading.Event)

    def report(self, share: float) -> None:
        if self._stopped.is_set():
            raise Interrupted
        self.share = share

    def stop(self) -> None:
        self._stopped.set()
        self.child.close()


class ImportDialog(QDialog):
    imported = Signal(object)  # The Experiment.

    def __init__(self, parent: QWidget | None, source: Path | str) -> None:
        """The source is a file, or the text of a table."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Import {source.name if isinstance(source, Path) else 'pasted data'}")
        self._source, self._background, self._attempt = source, Background(self), _Attempt()
        self._table: Table | None = None
        self._given = Layout()
        self._imported: Imported | None = None
        self.form, self.preview = LayoutForm(), Preview()
        self.form.edited.connect(self._propose)
        self.form.sheet_chosen.connect(self._open)
        self.form.header_chosen.connect(self._move_header)
        self.summary = theme.label(role="heading", wrap=True)
        self.notes = FindingsPane(most_lines=6)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Reading the table")
        self._ticks = QTimer(self, interval=50)
        self._ticks.timeout.connect(self._show_progress)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = buttons.addButton("&Import", QDialogButtonBox.ButtonRole.AcceptRole)
        theme.styled(self.import_button, "primary").setDefault(True)
        # Cancel has the focus during the first reading, and must not keep Enter afterwards.
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._arrange(buttons)
        self._open()

    def _arrange(self, buttons: QDialogButtonBox) -> None:
        self.form.setFixedWidth(24 * self.fontMetrics().height() * 4 // 5)
        self.progress.setFixedWidth(240)
        layout = QVBoxLayout(theme.styled(self, "paper"))
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(10)
        layout.addLayout(row(self.form, self.preview, spacing=18), 1)
        layout.addWidget(self.summary)
        layout.addWidget(self.notes)
        layout.addLayout(row(self.progress, None, buttons))
        self.form.setEnabled(False)
        self.preview.setEnabled(False)
        self.resize(980, 600)

    @property
    def is_settled(self) -> bool:
        return not self._background.is_busy

    def done(self, result: int) -> None:
        self._attempt.stop()
        self._background.cancel()
        super().done(result)
        if result == QDialog.DialogCode.Accepted and self._imported:
            self.imported.emit(self._imported.experiment)

    def _start(self, work: Callable[[_Attempt], Result], done: Callable[[Result], object]) -> None:
        self._attempt.stop()
        self._background.cancel()
        self._attempt, self._imported = _Attempt(), None
        self._background.run(partial(work, self._attempt), done, self._fail)
        self.import_button.setEnabled(False)
        self.summary.setText("Reading…")
        self.summary.show()
        self.progress.show()
        self._show_progress()
        self._ticks.start()

    def _open(self, sheet: str | None = None) -> None:
        source = self._source

        def work(attempt: _Attempt) -> Table:
            if isinstance(source, str):
                return _prepared(pasted_table(source))
            return _prepared(open_table(source, sheet, attempt.child))

        self._table = None
        self._start(work, self._take_table)

    def _move_header(self, header: int) -> None:
        if self._table:
            table = replace(self._table, chosen_header=header)
            self._start(lambda attempt: _prepared(table), self._take_table)

    def _take_table(self, table: Table) -> None:
        self._table = table
        self.form.show_table(table)
        self.preview.show_table(table)
        if not self.form.isEnabled():
            self.form.setEnabled(True)
            self.preview.setEnabled(True)
            self.form.shape.setFocus()
        self._propose(Layout())

    def _propose(self, given: Layout) -> None:
        self._given = given
        if table := self._table:
            self._show_layout(given)
            self._start(lambda attempt: propose(table, given), partial(self._read, table))

    def _read(self, table: Table, layout: Layout) -> None:
        self._show_layout(layout)
        self._start(lambda attempt: read(table, layout, attempt.report), self._take_result)

    def _show_layout(self, layout: Layout) -> None:
        self.form.show_layout(layout)
        self.preview.show_layout(layout)

    def _take_result(self, imported: Imported) -> None:
        self._imported = imported
        self.import_button.setEnabled(True)
        self._conclude(imported.summary, [Finding(note) for note in imported.notes])

    def _fail(self, error: Exception) -> None:
        self._conclude("", [])
        if not isinstance(error, FileError):
            raise error
        if isinstance(error, Question) and error.layout:
            self._show_layout(error.layout)
            if self._given == Layout():  # Later, the focus is the user's own.
                self.form.focus_question()
        # A cause may be written to follow the file's name.
        goes_on = error.cause.startswith(("is ", "has ", "cannot ", "unpacks "))
        text = f"This table {error.cause}" if goes_on else error.cause
        self.notes.show_findings([Finding(sentence(text), is_warning=True)])

    def _conclude(self, summary: str, notes: list[Finding]) -> None:
        self._ticks.stop()
        self.progress.hide()
        self.summary.setText(summary)
        self.summary.setVisible(bool(summary))
        self.notes.show_findings(notes)

    def _show_progress(self) -> None:
        """The bar only moves to and fro until there is a share to show."""
        self.progress.setMaximum(100 if self._attempt.share else 0)
        self.progress.setValue(round(100 * self._attempt.share))


def _prepared(table: Table) -> Table:
    """With its header found, which is too slow for the window's thread."""
    _ = table.names
    return table
