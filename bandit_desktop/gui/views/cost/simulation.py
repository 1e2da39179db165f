"""Runs a sheet's trials on the engine, one after another."""

from collections import deque
from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from ....engine.results import Results
from ....engine.runner import Runner
from ....figures.cost.simulated import Trial
from ....model.experiment import Experiment
from ...background import Background
from ...session import FRAME_SECONDS

_EFFORTS = 0.01, 0.1, 1.0  # Every curve gets rough points before any gets fine ones.
_DELAY_MS = 250  # Nothing starts while a slider is on the move.


class Simulation(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.results: dict[Trial, Results] = {}
        self._waiting: deque[tuple[Trial, float]] = deque()
        self._runner: Runner | None = None
        self._ending: list[Runner] = []
        self._background = Background(self)
        self._delay = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._delay.timeout.connect(self._prepare)
        self._frames = QTimer(self, interval=round(1000 * FRAME_SECONDS))
        self._frames.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def begin(self, trials: Sequence[Trial]) -> None:
        """Forget all that went before."""
        self.pause()
        self.results = {}
        self._waiting = deque((trial, effort) for effort in _EFFORTS for trial in trials)
        self.resume()

    def resume(self) -> None:
        if self._waiting and not (self._runner or self._background.is_busy):
            self._delay.start()

    def pause(self) -> None:
        """The trial under way starts again on resuming."""
        self._delay.stop()
        self._frames.stop()
        self._background.cancel()
        if runner := self._runner:
            runner.stop()
            self._ending = [*(other for other in self._ending if not other.wait(0)), runner]
            self._runner = None

    def shutdown(self) -> None:
        self.begin(())
        for runner in self._ending:
            runner.wait(2)

    def _prepare(self) -> None:
        trial, effort = self._waiting[0]
        self._background.newest(lambda: trial.experiment(effort), self._start, self._give_up)

    def _start(self, experiment: Experiment) -> None:
        self._runner = Runner(experiment, threads=1)  # The open experiment may be running too.
        self._frames.start()

    def _poll(self) -> None:
        assert self._runner
        if self._runner.is_active:
            return
        if self._runner.error:
            self._give_up(self._runner.error)
            return
        self.results[self._waiting.popleft()[0]] = self._runner.results()
        self.pause()
        if self._waiting:
            self._prepare()
        self.changed.emit()

    def _give_up(self, error: Exception) -> None:
        self.pause()
        self._waiting.clear()
        self.failed.emit(error)
