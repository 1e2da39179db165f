"""A runner as the window sees it: looked at once a frame, and timed."""

import time

from ..engine.failures import SimulationError
from ..engine.results import Results
from ..engine.runner import Phase, Runner
from ..model.problems import InvalidExperiment

_SECONDS_TO_JUDGE = 0.3


class Simulation:
    def __init__(self, runner: Runner) -> None:
        self.runner, self.experiment = runner, runner.experiment
        self.phase = Phase.STARTING
        self.is_stopping = False
        self.share_done = 0.0
        self.seconds = 0.0  # Spent simulating, so neither compiling nor paused.
        self._first_share: float | None = None
        self._polled_at = time.monotonic()
        self._last: Results | None = None

    @property
    def has_ended(self) -> bool:
        return self.phase in (Phase.FINISHED, Phase.STOPPED, Phase.FAILED)

    @property
    def seconds_in_all(self) -> float | None:
        """What the whole experiment takes at the pace so far, once that can be told."""
        gained = self.share_done - (self._first_share or 0)
        return self.seconds / gained if gained > 0 and self.seconds > _SECONDS_TO_JUDGE else None

    @property
    def failure(self) -> str:
        error = self.runner.error
        if error is None or isinstance(error, SimulationError | InvalidExperiment):
            return str(error or "")
        if isinstance(error, MemoryError):
            return "The simulation ran out of memory. Try fewer arms, policies or points."
        return f"The simulation failed. {type(error).__name__}: {error}"

    def stop(self) -> None:
        self.is_stopping = True
        self.runner.stop()

    def poll(self) -> Results | None:
        """Catch up, and return the results if they hold new numbers."""
        now, was_running = time.monotonic(), self.phase == Phase.RUNNING
        # The phase is read first, so that results after an ending are the final ones.
        self.phase, self.share_done = self.runner.phase, self.runner.share_done
        if was_running:
            self.seconds += now - self._polled_at
        elif self._first_share is None and self.phase == Phase.RUNNING:
            self._first_share = self.share_done
        self._polled_at = now
        results = self.runner.results()
        if not results.has_numbers or (self._last and self._last.summaries == results.summaries):
            return None
        self._last = results
        return results
