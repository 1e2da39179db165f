"""Saving a long run now and then, so that a crash or a kill loses little."""

import time
from collections.abc import Callable
from pathlib import Path

from ..engine.results import Results
from .results import save_results

_REST_PER_SECOND_SAVING = 20


class Checkpointer:
    """Saves every so many seconds, or less often if saving would take over 5% of the time."""

    def __init__(self, path: Path | str, seconds: float = 15.0) -> None:
        self.path, self._seconds = Path(path), seconds
        self._due_at = time.monotonic() + seconds

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due_at

    def keep(self, snapshot: Callable[[], Results]) -> None:
        """Call this as often as you like. Raises FileError, and tries again when next due."""
        if self.is_due and (results := snapshot()).has_numbers:
            self.save(results)

    def save(self, results: Results) -> None:
        started = time.monotonic()
        try:
            save_results(results, self.path)
        finally:
            now = time.monotonic()
            self._due_at = now + max(self._seconds, _REST_PER_SECOND_SAVING * (now - started))
