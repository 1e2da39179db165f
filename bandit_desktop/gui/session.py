"""The open experiment, its results, and the running of it."""

import time
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..engine.results import Results
from ..engine.runner import Phase, Runner
from ..model.experiment import Experiment
from . import effort
from .document import Document
from .notice import Level, Notice, Offer

FRAME_SECONDS = 1 / 30
_RERUN_DELAY_MS = 80  # Edits that come closer together than this, as in a drag, cause one run.


class Session(QObject):
    """`results` is None until there are numbers, and may be of an earlier experiment (`is_stale`),
    so they are drawn with `results.experiment`. It is a new object only when something changed.
    """

    changed = Signal()  # The experiment, the results, the pin or the phase.
    ticked = Signal()  # Each frame of a run, for progress.
    opened = Signal()  # Another experiment has taken the place of the last.
    notified = Signal(object)  # A Notice.
    view_requested = Signal(str)  # Emit a view's title to bring it to the front.

    def __init__(self, experiment: Experiment, runner: Runner | None = None) -> None:
        """`runner` is one that was started on this experiment while the window was loading."""
        super().__init__()
        self.document = Document(experiment)
        self.path: Path | None = None
        self.results: Results | None = None
        self.pinned: Results | None = None
        self.phase: Phase | None = None  # None until it has been run.
        self.is_stale = False
        self.seconds = 0.0  # Of simulating, that went into the results.
        self._pace = effort.TYPICAL_PACE
        self._saved: Experiment | None = experiment
        self._saved_results: Results | None = None
        self._runner: Runner | None = None
        self._subject = experiment  # What the runner's numbers are shown as.
        self._ending: list[Runner] = []
        self._polled_at = 0.0
        self._frames = QTimer(self, interval=round(1000 * FRAME_SECONDS))
        self._frames.setTimerType(Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._poll)
        self._rerun = QTimer(self, singleShot=True, interval=_RERUN_DELAY_MS)
        self._rerun.timeout.connect(self._start)
        self.document.changed.connect(self._follow_edit)
        if runner:
            self._follow(runner)

    @property
    def experiment(self) -> Experiment:
        return self.document.experiment

    @property
    def is_running(self) -> bool:
        """Paused or about to start, too."""
        return self._runner is not None or self._rerun.isActive()

    def notify(self, text: str, level: Level = "info", *offers: Offer, topic: str = "") -> None:
        self.notified.emit(Notice(text, level, offers, topic))

    def open(
        self, experiment: Experiment, results: Results | None = None, path: Path | None = None
    ) -> None:
        """Take up another experiment, with no way back. The pin stays, to compare across files."""
        self._drop_runner()
        self.results = None
        self.document.reset(experiment)
        self._rerun.stop()
        self.results = results if results and results.has_numbers else None
        self.is_stale = False
        self.mark_saved(experiment, results, path)
        self.opened.emit()
        self.changed.emit()

    def mark_saved(
        self, experiment: Experiment, results: Results | None, path: Path | None
    ) -> None:
        self._saved, self._saved_results, self.path = experiment, results, path

    def run(self) -> None:
        if self._runner and self.phase == Phase.PAUSED:
            self._runner.resume()
        else:
            self._start()

    def pause(self) -> None:
        if self._runner:
            self._runner.pause()

    def stop(self) -> None:
        self._rerun.stop()
        if self._runner:
            self._runner.stop()

    def pin(self) -> None:
        """Keep the results to compare with the next."""
        self.pinned = self.results
        self.changed.emit()

    def unpin(self) -> None:
        self.pinned = None
        self.changed.emit()

    def shutdown(self) -> None:
        self._drop_runner()
        for runner in self._ending:
            runner.wait(2)

    def _follow_edit(self) -> None:
        self.is_stale = self.results is not None
        self._drop_runner()
        self._rerun.start()
        self.changed.emit()

    def _start(self) -> None:
        self._drop_runner()
        self._follow(Runner(self.experiment, ladder=True))

    def _follow(self, runner: Runner) -> None:
        self._runner, self.phase, self._polled_at = runner, runner.phase, time.monotonic()
        self._frames.start()
        self.changed.emit()

    def _drop_runner(self) -> None:
        self._rerun.stop()
        self._frames.stop()
        if runner := self._runner:
            runner.stop()
            self._ending = [other for other in self._ending if not other.wait(0)] + [runner]
            self._runner, self.phase = None, Phase.STOPPED

    def _poll(self) -> None:
        assert self._runner
        runner, before = self._runner, (self.phase, self.results)
        is_active, phase, results = runner.is_active, runner.phase, runner.results()
        if results.has_numbers and not (
            self.results and self.results.summaries == results.summaries
        ):
            self.results, self.is_stale = results, False
        if not is_active:
            self._drop_runner()
        self.phase = phase
        if runner.error and not is_active:
            self.notify(str(runner.error), "error")
        self.ticked.emit()
        if before != (self.phase, self.results):
            self.changed.emit()
