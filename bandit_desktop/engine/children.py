"""Child processes, for work that could stall, hang or crash this one: compiling, users' code."""

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, NoReturn, TypeVar

from .failures import SimulationError, explain_failure
from .kernels import CACHE_VARIABLE, cache_root

CHILD_FLAG = "--engine-child"  # A frozen program is its own interpreter, and is started with this.
Result = TypeVar("Result")


class Interrupted(Exception):
    """The work was stopped on purpose."""


class Child:
    """Calls functions in a process of its own, which starts at the first call."""

    def __init__(self, *, checks_bounds: bool = False) -> None:
        self._checks_bounds = checks_bounds
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        with self._lock:
            if self._is_closed:
                raise Interrupted
            process = self._process = self._process or self._start()
        assert process.stdin
        assert process.stdout
        try:
            _send(pickle.dumps((function, arguments)), process.stdin)
            failure, result = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            if self._is_closed:
                raise Interrupted from None
            raise SimulationError(f"its process crashed, with code {process.wait()}") from None
        if failure:
            raise SimulationError(failure)
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        """End the process at once. May be called from any thread, during a call too."""
        with self._lock:
            self._is_closed = True
        if self._process:
            self._process.kill()

    def __del__(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with contextlib.suppress(OSError):
                    pipe.close()

    def _start(self) -> "subprocess.Popen[bytes]":
        root = Path(__file__).parents[2]
        start = (
            f"import sys; sys.path.insert(0, {str(root)!r}); from {__name__} import serve; serve()"
        )
        arguments = [CHILD_FLAG] if getattr(sys, "frozen", False) else ["-P", "-c", start]
        environment = os.environ | {CACHE_VARIABLE: str(cache_root()), "OPENBLAS_NUM_THREADS": "1"}
        if self._checks_bounds:
            environment["NUMBA_BOUNDSCHECK"] = "1"
        return subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent, which ends its children itself.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> NoReturn:
    """The child's whole life."""
    gc.set_threshold(100_000)  # Compiling makes millions of objects, and few of them are garbage.
    replies = os.fdopen(os.dup(1), "wb")
    with contextlib.suppress(OSError):  # What a user's policy prints must not reach the pipe.
        os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        try:
            function, arguments = pickle.loads(requests.get())
            _send(("", function(*arguments)), replies)
        except BaseException as error:
            _send((explain_failure(error), None), replies)


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    """Runs on a thread, so that even a child in an endless loop ends when its parent does."""
    with contextlib.suppress(EOFError, OSError), os.fdopen(os.dup(0), "rb") as pipe:
        while True:
            requests.put(pickle.load(pipe))
    os._exit(0)
