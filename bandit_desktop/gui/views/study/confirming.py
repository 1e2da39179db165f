"""Runs the winners of a sweep again, one after another, on fresh runs."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from ....engine.results import Results
from ....engine.runner import Runner
from ....engine.summary import Summary
from ....figures.study.winners import Fresh, Winner
from ...background import Background

# The summary that won, which outlasts edits that leave its point alone, and the policy in it.
_Key = tuple[Summary | None, int]


class Confirmer(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._known: dict[_Key, Summary] = {}
        self.failure = ""
        self._results: Results | None = None
        self._runner: Runner | None = None
        self._background = Background(self)

    @property
    def is_busy(self) -> bool:
        return self._runner is not None

    @property
    def fresh(self) -> Fresh:
        if not (self._known and (results := self._results)):
            return {}
        return {
            Winner(policy, point): again
            for point, summary in enumerate(results.summaries)
            for index, policy in enumerate(results.points[point].policies)
            if (again := self._known.get((summary, index)))
        }

    def follow(self, results: Results | None) -> None:
        if results is not self._results:
            self.stop()
            self._results, self.failure = results, ""
            kept = set(results.summaries if results else ())
            self._known = {key: again for key, again in self._known.items() if key[0] in kept}

    def confirm(self, winners: Sequence[Winner]) -> None:
        """Start on the first of these that is still to do. Call it again once that has ended."""
        results, fresh = self._results, self.fresh
        if results is None or self._runner or self.failure:
            return
        if winner := next((w for w in winners if w not in fresh and w.can_run(results)), None):
            held = results.points[winner.point].policies
            key = results.summaries[winner.point], held.index(winner.policy)
            runner = self._runner = Runner(winner.on_fresh_runs(results), live=True)
            self._background.run(runner.wait, lambda _: self._finish(key, runner))

    def stop(self) -> None:
        self._background.cancel()
        if self._runner:
            self._runner.stop()
            self._runner = None

    def _finish(self, key: _Key, runner: Runner) -> None:
        self._runner = None
        if runner.error:
            self.failure = f"The fresh runs failed. {runner.error}"
        else:
            self._known[key] = runner.results().summary
        self.changed.emit()
