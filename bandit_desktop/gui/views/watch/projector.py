"""Fetches the frames of a run in the background, always the one most lately asked for."""

from PySide6.QtCore import QObject, QTimer, Signal

from ....engine.failures import SimulationError
from ....figures.watch import Frame, Reel
from ....model.experiment import Experiment
from ....model.problems import InvalidExperiment
from ...background import Background

# How long the last picture may stand in for a first frame, and for a later one.
_FIRST_PATIENCE_MS, _LATER_PATIENCE_MS = 400, 4000


class Projector(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None  # None until the run that was last loaded has one.
        self.failure = ""  # Reads on from the policy's name.
        self._reel: Reel | None = None
        self._wanted = 0
        self._fetched: int | None = None  # What `frame` was asked for as.
        self._background = Background(self)
        self._patience = QTimer(self, singleShot=True)
        self._patience.timeout.connect(self.changed)

    @property
    def is_busy(self) -> bool:
        return self._background.is_busy

    @property
    def is_slow(self) -> bool:
        return self.is_busy and not self._patience.isActive()

    def load(self, experiment: Experiment, policy: int, run: int) -> None:
        reel = self._reel
        if not (
            reel and reel.experiment is experiment and (reel.policy, reel.run) == (policy, run)
        ):
            self.unload()
            self._reel = Reel(experiment, policy, run)

    def seek(self, done: int) -> None:
        """Ask for a frame, unless it is here already. Each call also follows the run further."""
        self._wanted, reel = done, self._reel
        is_here = self.frame and self._fetched == done and not self.frame.is_growing
        if reel and not (is_here or self.failure or self.is_busy):
            self._patience.start(_LATER_PATIENCE_MS if self.frame else _FIRST_PATIENCE_MS)
            self._background.run(
                lambda: reel.frame(done), lambda frame: self._arrive(frame, done), self._fail
            )

    def stop(self) -> None:
        """Give up on this run, as a user's policy may never return."""
        self._end("was stopped.")
        self.changed.emit()

    def unload(self) -> None:
        self._end("")
        self._reel = None

    def _end(self, failure: str) -> None:
        self._background.cancel()
        self._patience.stop()
        if self._reel:
            self._reel.close()
        self.frame, self.failure = None, failure

    def _arrive(self, frame: Frame, done: int) -> None:
        self._patience.stop()
        self.frame, self._fetched = frame, done
        if self._wanted != done:  # The next can be made while this one is drawn.
            self.seek(self._wanted)
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._end(f"failed: {error}")
        self.changed.emit()
        if not isinstance(error, SimulationError | InvalidExperiment | FloatingPointError):
            raise error
