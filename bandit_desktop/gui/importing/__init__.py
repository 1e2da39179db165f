"""Bringing a table into the window, from a file or the clipboard."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...files.tables import SUFFIXES
from ...model.bandits import Replay
from ...model.experiment import Experiment
from ..file_dialogs import ask_to_open
from ..session import Session
from ..window.saving import Saver
from .dialog import ImportDialog

__all__ = ["ImportDialog", "import_table"]


def import_table(
    parent: QWidget, session: Session, path: Path | None = None, text: str | None = None
) -> None:
    """With neither a path nor a text, ask for a file first."""
    window = parent.window()
    if (source := path or text) is None:
        filters = f"Tables (*{' *'.join(SUFFIXES)});;All files (*)"
        ask_to_open(window, "Import a table", None, filters, partial(import_table, window, session))
        return

    def take(experiment: Experiment) -> None:
        session.open(experiment, is_saved=False)
        session.view_requested.emit("Compare" if isinstance(experiment.bandit, Replay) else "Data")
        session.run_if_quick()

    saver = window.findChild(Saver)  # It asks before unsaved work is replaced.
    dialog = ImportDialog(window, source)
    dialog.imported.connect(
        lambda found: saver.when_safe(partial(take, found)) if saver else take(found)
    )
    dialog.open()
