"""Every way for another experiment to come in. What is open stays until that one has been read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from ...engine.results import Results
from ...files.errors import FileError
from ...files.examples import Example
from ...files.results import SUFFIX, open_any
from ...model.experiment import Experiment
from ...model.problems import InvalidExperiment
from ..background import Background
from ..file_dialogs import ask_to_open
from ..notice import Offer
from ..session import Session
from .policy_files import PolicyFiles
from .preferences import Preferences
from .saving import Saver, usual_folder


class Opener(QObject):
    def __init__(
        self,
        window: QWidget,
        session: Session,
        preferences: Preferences,
        saver: Saver,
        policy_files: PolicyFiles,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._saver, self._policy_files = saver, policy_files
        self._disk = Background(self)

    @property
    def is_busy(self) -> bool:
        return self._disk.is_busy

    def new(self) -> None:
        self._open_and_run(Experiment.example)

    def open_example(self, example: Example) -> None:
        self._open_and_run(example.load)

    def choose(self) -> None:
        folder = usual_folder(self._session, self._preferences)
        filters = f"Experiments and results (*.toml *{SUFFIX});;All files (*)"
        ask_to_open(self._window, "Open", folder, filters, self.open)

    def open(self, path: Path) -> None:
        """An experiment, saved results or a table. Code is never loaded this way."""
        from ...files.tables import SUFFIXES

        path = path.absolute()
        if path.suffix.lower() in SUFFIXES:
            self.import_table(path)
        elif path.suffix.lower() == ".py":
            self._session.notify(
                f"{path.name} is a program, and opening a file never runs one. If it holds a "
                "policy that you trust, use File ▸ Load policy file.",
                "warning",
                topic="file",
            )
        else:
            self._disk.cancel()
            self._disk.run(
                partial(open_any, path), partial(self._take, path), partial(self._report, path)
            )

    def import_table(self, path: Path | None = None, text: str | None = None) -> None:
        from ..importing import import_table

        import_table(self._window, self._session, path=path, text=text)

    def paste_table(self) -> None:
        if text := QApplication.clipboard().text().strip("\r\n"):
            self.import_table(text=text)
        else:
            self._session.notify("Copy a table in a spreadsheet first, then paste it here.")

    def _open_and_run(self, load: Callable[[], Experiment]) -> None:
        def take(experiment: Experiment) -> None:
            self._session.notify("", topic="file")
            self._session.open(experiment)
            self._session.run()

        self._disk.cancel()
        self._disk.run(load, lambda loaded: self._saver.when_safe(partial(take, loaded)))

    def _take(self, path: Path, contents: tuple[Experiment, Results | None]) -> None:
        def take() -> None:
            self._preferences.note_recent(path)
            self._session.notify("", topic="file")
            self._session.open(*contents, path)
            if self._session.results is None:
                self._session.run_if_quick()

        self._saver.when_safe(take)

    def _report(self, path: Path, error: Exception) -> None:
        if not isinstance(error, FileError):
            raise error
        text, offers = str(FileError(Path(error.path).name, error.cause)), []
        if _names_unknown_policy(error):
            text += "\nIf that is a policy of your own, load its file first."
            then = partial(self.open, path)
            offers.append(Offer("Load policy file…", partial(self._policy_files.choose, then)))
        self._session.notify(text, "error", *offers, topic="file")


def _names_unknown_policy(error: FileError) -> bool:
    problems = error.__cause__.problems if isinstance(error.__cause__, InvalidExperiment) else ()
    return any(p.path[:1] == ("policies",) and p.path[-1] == "kind" for p in problems)
