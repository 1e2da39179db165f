"""Saving, and the question that comes before anything unsaved is given up."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from ...files.errors import FileError
from ...files.experiments import save_experiment
from ...files.results import SUFFIX, save_results, without_numbers
from .. import theme
from ..background import Background
from ..file_dialogs import ask_to_save
from ..notice import Offer
from ..session import Session
from .preferences import Preferences

Then = Callable[[], object]
FILTERS = {".toml": "Experiment (*.toml)", SUFFIX: f"Experiment with results (*{SUFFIX})"}
_Button = QMessageBox.StandardButton


def name_of(session: Session) -> str:
    return session.path.name if session.path else session.experiment.title or "Untitled"


def usual_folder(session: Session, preferences: Preferences) -> Path:
    known = [*filter(None, [session.path]), *preferences.recent_files]
    return known[0].parent if known else Path.home()


def _nothing() -> None:
    pass


class Saver(QObject):
    """Each way to save takes what is to happen once the file is safely written."""

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._disk = Background(self)

    @property
    def is_busy(self) -> bool:
        return self._disk.is_busy

    @property
    def is_safe(self) -> bool:
        self._session.finish_typing()
        return not (self._session.is_modified or self._session.has_costly_results or self.is_busy)

    def save(self, then: Then = _nothing) -> None:
        self._session.finish_typing()
        session, path = self._session, self._session.path
        if path is None:
            self.save_as(then)
        elif _holds_results(path) and (session.is_stale or session.results is None):
            # Saving there would cost either the edit or the results in that file.
            self._ask_and_write("Save the edited experiment, which has no results", ".toml", then)
        else:
            self.write(path, then)

    def save_as(self, then: Then = _nothing) -> None:
        session = self._session
        has_results = session.path and _holds_results(session.path) and not session.is_stale
        self._ask_and_write("Save as", SUFFIX if has_results else ".toml", then)

    def save_with_results(self, then: Then = _nothing) -> None:
        self._ask_and_write("Save with results", SUFFIX, then)

    def write(self, path: Path, then: Then = _nothing) -> None:
        """The suffix decides whether results go in too."""
        session, experiment = self._session, self._session.experiment
        results = session.results if _holds_results(path) else None
        if results is None and not session.is_valid_for("saving"):
            return
        is_whole = not (results and (session.is_stale or session.document.problems))

        def work() -> None:
            if _holds_results(path):
                save_results(results or without_numbers(experiment), path)
            else:
                save_experiment(experiment, path)

        def done(_: None) -> None:
            self._preferences.note_recent(path)
            if is_whole:
                session.mark_saved(experiment, path)
            if results:
                session.mark_results_saved()
            caveat = "" if is_whole else ", with the experiment as it was before your edits"
            session.notify(f"Saved {path.name}{caveat}.", topic="file")
            then()

        self._disk.run(work, done, self._report)

    def when_safe(self, proceed: Then) -> None:
        """Go on once nothing would be lost, or the user has agreed to lose it."""
        if self.is_safe:
            proceed()
        elif self.is_busy:
            self._disk.run(_nothing, lambda _: self.when_safe(proceed))
        else:
            self._ask_before_losing(proceed)

    def _ask_before_losing(self, proceed: Then) -> None:
        session = self._session
        is_costly = session.has_costly_results
        what = "the results of" if is_costly else "your changes to"
        box = QMessageBox(self._window)
        box.setWindowTitle("Bandit Desktop")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save {what} “{name_of(session)[:80]}”?")
        box.setInformativeText(
            "They took long to make. Saved results can be reopened and continued."
            if is_costly
            else "They will be lost if you do not."
        )
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Save)
        box.button(_Button.Discard).setText("&Don’t save")
        theme.styled(box.button(_Button.Save), "primary")
        has_home = session.path and _holds_results(session.path) and not session.is_stale
        save = self.save_with_results if is_costly and not has_home else self.save

        def answered(answer: int) -> None:
            if answer == _Button.Discard:
                proceed()
            elif answer == _Button.Save:
                save(lambda: self.when_safe(proceed))

        box.finished.connect(answered)
        box.open()

    def _ask_and_write(self, caption: str, suffix: str, then: Then) -> None:
        self._session.finish_typing()
        session = self._session
        if suffix != SUFFIX and not session.is_valid_for("saving"):
            return
        title = "-".join(re.findall(r"\w+", session.experiment.title.lower()))[:60]
        stem = session.path.stem if session.path else title or "experiment"

        def chosen(path: Path) -> None:
            if suffix == SUFFIX and not _holds_results(path):  # As in "gap-0.1".
                path = path.with_name(path.name + SUFFIX)
                if path.exists():
                    self._report(
                        FileError(path, "already exists; give its full name to replace it")
                    )
                    return
            self.write(path, then)

        proposed = usual_folder(session, self._preferences) / (stem + suffix)
        ask_to_save(self._window, caption, proposed, FILTERS[suffix], chosen)

    def _report(self, error: Exception) -> None:
        if not isinstance(error, FileError):
            raise error
        is_results = _holds_results(Path(error.path))
        offer = Offer("Save elsewhere…", self.save_with_results if is_results else self.save_as)
        self._session.notify(
            f"{error}\nNothing on the disk was changed.", "error", offer, topic="file"
        )


def _holds_results(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX
