"""Unsaved work, kept apart from the user's files and offered again after a crash.

Each window has a folder of its own and holds a lock on it. A folder whose lock can be taken
belongs to a window that did not close.
"""

import os
import shutil
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from ...engine.results import Results
from ...files.checkpoints import Checkpointer
from ...files.disk import replacing
from ...files.errors import FileError, blamed_on
from ...files.results import SUFFIX, load_results, save_results, without_numbers
from ...model.experiment import Experiment
from ..background import Background
from ..notice import Offer
from ..session import Session
from .saving import Saver

_KEEP_MS = 1500
_MOST_OFFERED = 2  # Any others wait for the next launch.
Work = tuple[Experiment, Results | None, Path | None]


class Shelf:
    """One window's folder. Reading and writing may be done on any thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.checkpointer = Checkpointer(folder / f"results{SUFFIX}")
        self._experiment, self._origin = folder / f"experiment{SUFFIX}", folder / "origin"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # Only its owner's death frees it, however old it is.

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    @property
    def is_empty(self) -> bool:
        return not self._experiment.exists()

    def write(self, experiment: Experiment, origin: Path | None) -> None:
        with blamed_on(self.folder, "made"):
            self.folder.mkdir(mode=0o700, exist_ok=True)
        with replacing(self._origin) as file:
            file.write(os.fsencode(origin or ""))
        save_results(without_numbers(experiment), self._experiment)

    def write_results(self, results: Results | None) -> None:
        if results:
            self.checkpointer.save(results)
        else:
            with blamed_on(self.checkpointer.path, "removed"):
                self.checkpointer.path.unlink(missing_ok=True)

    def read(self) -> Work:
        experiment, results = load_results(self._experiment).experiment, None
        with suppress(FileError):  # There is none before the first checkpoint.
            results = load_results(self.checkpointer.path)
        with blamed_on(self._origin, "read"):
            origin = os.fsdecode(self._origin.read_bytes())
        return experiment, results, Path(origin) if origin else None

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


class Recovery(QObject):
    def __init__(self, parent: QObject, session: Session, saver: Saver, root: Path) -> None:
        super().__init__(parent)
        self._session, self._saver, self._root = session, saver, root
        with suppress(OSError):  # The first write reports it.
            root.mkdir(parents=True, exist_ok=True)
        self._shelf = Shelf(root / uuid.uuid4().hex)
        self._shelf.claim()
        self._orphans: list[Shelf] = []
        self._experiment: Experiment | None = None  # As they were last written.
        self._results: Results | None = None
        self._has_warned = False
        self._disk = Background(self)
        self._timer = QTimer(self, interval=_KEEP_MS)
        self._timer.timeout.connect(self.keep)
        self._timer.start()

    @property
    def is_busy(self) -> bool:
        return self._disk.is_busy

    def keep(self) -> None:
        """Bring the folder up to date with what is unsaved."""
        if self.is_busy:
            return
        session, shelf = self._session, self._shelf
        results = session.results if session.has_costly_results else None
        experiment = session.experiment if results or session.is_modified else None
        if experiment is not self._experiment:
            self._experiment = experiment
            work = partial(shelf.write, experiment, session.path) if experiment else shelf.clear
            self._disk.run(work, failed=self._warn)
        if results is not self._results and (shelf.checkpointer.is_due or not session.is_running):
            self._results = results
            self._disk.run(partial(shelf.write_results, results), failed=self._warn)

    def offer_orphans(self) -> None:
        names = {path.name[:32] for path in self._root.glob("[0-9a-f]" * 32 + "*")}
        for name in sorted(names - {self._shelf.folder.name}):
            shelf = Shelf(self._root / name)
            if len(self._orphans) == _MOST_OFFERED or not shelf.claim():
                continue
            if shelf.is_empty:
                shelf.clear()
                shelf.release()
            else:
                self._orphans.append(shelf)
                self._disk.run(shelf.read, partial(self._offer, shelf), partial(self._lost, shelf))

    def close(self) -> None:
        """The window is closing in good order. Work that was offered and not answered stays."""
        self._timer.stop()
        self._disk.cancel()
        self._disk.wait()
        self._shelf.clear()
        for shelf in (self._shelf, *self._orphans):
            shelf.release()

    def _offer(self, shelf: Shelf, work: Work) -> None:
        experiment, results, origin = work
        name = origin.name if origin else experiment.title or "Untitled"

        def recover() -> None:
            self._offer(shelf, work)  # Again, in case the user backs out of the question.
            self._saver.when_safe(partial(self._recover, shelf, work))

        self._session.notify(
            f"Bandit Desktop did not close properly. It kept your unsaved work on “{name}”"
            f"{', with the results so far' if results else ''}.",
            "warning",
            Offer("Recover", recover),
            Offer("Discard", partial(self._discard, shelf)),
            topic=shelf.folder.name,
        )

    def _lost(self, shelf: Shelf, error: Exception) -> None:
        text = f"Unsaved work from an earlier launch cannot be recovered.\n{error}"
        self._session.notify(text, "error", Offer("Discard", partial(self._discard, shelf)))

    def _recover(self, shelf: Shelf, work: Work) -> None:
        """The folder becomes this window's own, so the work is on the disk throughout."""
        self._session.notify("", topic=shelf.folder.name)
        self._orphans[self._orphans.index(shelf)], old = self._shelf, self._shelf
        self._shelf = shelf
        self._discard(old)
        self._experiment, self._results, _ = work
        self._session.open(*work, is_saved=False)
        if self._session.results is None:
            self._session.run_if_quick()

    def _discard(self, shelf: Shelf) -> None:
        def forget(_: None) -> None:
            self._orphans.remove(shelf)
            shelf.release()

        self._disk.run(shelf.clear, forget)

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._session.notify(f"Unsaved work would not survive a crash.\n{error}", "warning")
