"""Runs the winners of a sweep again, one after another, on fresh runs."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from ....engine.results import Results
from ....engine.runner import Runner
from ....engine.summary import Summary
from ....figures.study.winners import Winner
from ...background import Background


class Confirmer(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.fresh: dict[Winner, Summary] = {}
        self.failure = ""
        self._results: Results | None = None
        self._runner: Runner | None = None
        self._background = Background(self)

    @property
    def is_busy(self) -> bool:
        return self._runner is not None

    def follow(self, results: Results | None) -> None:
        """Forget what was confirmed of other results."""
        if results is not self._results:
            self.stop()
            self._results, self.fresh, self.failure = results, {}, ""

    def confirm(self, winners: Sequence[Winner]) -> None:
        """Start on the first of these that is still to do. Call it again once that has ended."""
        results = self._results
        if results is None or self._runner or self.failure:
            return
        if winner := next((w for w in winners if w not in self.fresh and w.can_run(results)), None):
            runner = self._runner = Runner(winner.on_fresh_runs(results))
            self._background.run(runner.wait, lambda _: self._finish(winner, runner))

    def stop(self) -> None:
        self._background.cancel()
        if self._runner:
            self._runner.stop()
            self._runner = None

    def _finish(self, winner: Winner, runner: Runner) -> None:
        self._runner = None
        if runner.error:
            self.failure = f"The fresh runs failed. {runner.error}"
        else:
            self.fresh = self.fresh | {winner: runner.results().summary}
        self.changed.emit()
