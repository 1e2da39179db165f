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
from ...simulation import Simulation

_EFFORTS = 0.01, 0.1, 1.0  # Every curve gets rough points before any gets fine ones.
_DELAY_MS = 250  # Nothing starts while a slider is on the move.


class TrialRunner(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.results: dict[Trial, Results] = {}
        self._waiting: deque[tuple[Trial, float]] = deque()
        self._current: Simulation | None = None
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
        if self._waiting and not (self._current or self._background.is_busy):
            self._delay.start()

    def pause(self) -> None:
        """The trial under way starts again on resuming."""
        self._delay.stop()
        self._frames.stop()
        self._background.cancel()
        if self._current:
            runner, self._current = self._current.runner, None
            runner.stop()
            self._ending = [*(other for other in self._ending if not other.wait(0)), runner]

    def shutdown(self) -> None:
        self.begin(())
        for runner in self._ending:
            runner.wait(2)

    def _prepare(self) -> None:
        trial, effort = self._waiting[0]
        self._background.newest(lambda: trial.experiment(effort), self._start, self._give_up)

    def _start(self, experiment: Experiment) -> None:
        # One thread, as the open experiment may be running too.
        self._current = Simulation(Runner(experiment, threads=1))
        self._frames.start()

    def _poll(self) -> None:
        assert self._current
        self._current.poll()
        if not self._current.has_ended:
            return
        if self._current.failure:
            self._give_up(self._current.failure)
            return
        self.results[self._waiting.popleft()[0]] = self._current.runner.results()
        self.pause()
        if self._waiting:
            self._prepare()
        self.changed.emit()

    def _give_up(self, cause: object) -> None:
        self.pause()
        self._waiting.clear()
        self.failed.emit(str(cause))
