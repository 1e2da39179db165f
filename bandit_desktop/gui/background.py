"""Slow work, done off the window's thread and answered on it."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

Result = TypeVar("Result")
Failed = Callable[[Exception], object]


class Background(QObject):
    """Calls functions on another thread, one at a time and in order. Use it from the GUI thread.

    `work` must touch no Qt object. `done` gets its result and `failed` its error, on the GUI
    thread, unless the parent is gone by then. An error with no `failed` is raised there as a bug.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[_Job] = deque()
        self._current: _Job | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or (self._current and self._current.is_wanted))

    def run(
        self,
        work: Callable[[], Result],
        done: Callable[[Result], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        self._waiting.append(_Job(self, work, done, failed))
        self._start_next()

    def newest(
        self,
        work: Callable[[], Result],
        done: Callable[[Result], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Run this in place of all that waits.

        Work under way is still answered, so that a picture keeps up with a slider that never
        rests. Call `cancel` first if that answer would be wrong by now.
        """
        self._waiting.clear()
        self.run(work, done, failed)

    def cancel(self) -> None:
        """Drop what waits, and ignore the answer to what is under way."""
        self._waiting.clear()
        if self._current:
            self._current.is_wanted = False

    def wait(self) -> None:
        """Block until the work under way has ended. For closing down."""
        for thread, job in list(_under_way.items()):
            if job is self._current:
                thread.join()

    def _start_next(self) -> None:
        if self._current is None and self._waiting:
            self._current = self._waiting.popleft()
            self._current.start()

    def _answer(self, job: "_Job") -> None:
        self._current = None
        self._start_next()
        if not job.is_wanted:
            return
        if job.error is None:
            if job.done:
                job.done(job.result)
        elif job.failed:
            job.failed(job.error)
        else:
            raise job.error


@dataclass(eq=False)
class _Job:
    owner: Background
    work: Callable[[], Any]
    done: Callable[[Any], object] | None
    failed: Failed | None
    is_wanted: bool = True
    result: Any = None
    error: Exception | None = None

    def start(self) -> None:
        thread = threading.Thread(
            target=self._work, args=(_courier(),), name="bandit-background", daemon=True
        )
        _under_way[thread] = self
        thread.start()

    def _work(self, courier: "_Courier") -> None:
        try:
            self.result = self.work()
        except Exception as error:
            self.error = error
        courier.ended.emit(threading.current_thread())


# Held here until the thread has ended, so that a job's Qt objects are never released on it.
_under_way: dict[threading.Thread, _Job] = {}


class _Courier(QObject):
    """Outlives every owner, so a late answer always has somewhere to go."""

    ended = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, thread: threading.Thread) -> None:
        thread.join()
        job = _under_way.pop(thread, None)
        if job and shiboken6.isValid(job.owner):
            job.owner._answer(job)


@cache
def _courier() -> _Courier:
    return _Courier()


def abandon_all(seconds: float) -> bool:
    """At the end: cancel everything, and say whether the threads have ended within this time."""
    deadline = time.monotonic() + seconds
    for thread, job in list(_under_way.items()):
        job.owner.cancel()
        thread.join(max(0, deadline - time.monotonic()))
    return not any(thread.is_alive() for thread in _under_way)
