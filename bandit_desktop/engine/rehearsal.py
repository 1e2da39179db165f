"""A user's rule run as plain Python, which can see and place mistakes that compiled code cannot.

This runs their code, so it is for child processes only.
"""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from ..kernel.choosing import ANSWER
from ..kernel.compiling import constant, map_arrays, records_in
from ..kernel.history import Seen
from ..kernel.random import Random
from ..model.bandits import base as bandits
from . import loop
from .lane import Lane


class Mistake(ValueError):
    """Compiled, the rule would run and give wrong numbers."""


def refuse_silent_mistakes(lane: Lane) -> None:
    """Other errors pass, as the rule may be meant for another bandit than this lane's."""
    for record in records_in(lane.state.rule):
        for name, field in zip(getattr(record, "_fields", ()), record, strict=False):
            if isinstance(field, list | dict | set):
                raise Mistake(
                    f"{name} is a {type(field).__name__}, which would not be restored before "
                    "each run; use a NumPy array"
                )
    before = _global_randomness()
    error = _rehearse(lane, pulls=100, seconds=1)
    if isinstance(error, Mistake):
        raise error
    if _global_randomness() != before:
        raise Mistake("the rule must draw only from rng, or its runs would not repeat")


@contextmanager
def mistakes_placed(lane: Lane, pulls: int) -> Iterator[None]:
    """If the compiled loop fails within, raise what these pulls raise in Python, with its line."""
    memory = lane.memory.copy()
    try:
        yield
    except Exception:
        lane.memory[:] = memory
        error = _rehearse(lane, pulls, seconds=3)
        if isinstance(error, LookupError | AttributeError | NameError | TypeError):
            raise error from None
        raise  # Python alone objects to arithmetic such as log(0), so that is not the cause.


def _rehearse(lane: Lane, pulls: int, seconds: float) -> Exception | None:
    """The error that the rule raises within these pulls, if any."""
    plan, state, books, *rest = lane.arguments(pulls)
    rule = _Guarded(state.rule, plan.wants_answer)
    state = state._replace(rule=rule, process=_Completed(state.process))
    books = books._replace(cursor=books.cursor.view(np.recarray))

    def play() -> None:
        with suppress(Exception), np.errstate(all="ignore"):
            loop.advance(plan, state, books, *rest)

    # The rule may never return. Its thread then ends with the process.
    (thread := threading.Thread(target=play, daemon=True)).start()
    thread.join(seconds)
    return rule.error


class _Completed:
    """A bandit's process with the methods that compiling would fill in."""

    def __init__(self, process: Any) -> None:
        self._process = process

    def __getattr__(self, name: str) -> Any:
        return getattr(self._process, name, None) or partial(getattr(bandits, name), self._process)


class _Guarded:
    """A rule whose choices are checked, and which cannot change what it is shown."""

    def __init__(self, rule: Any, may_answer: bool) -> None:
        self._rule, self._firsts = rule, (0, ANSWER) if may_answer else (0,)
        self.error: Exception | None = None

    def select(self, seen: Seen, rng: Random) -> int:
        arm, arms = self._call("select", seen, rng), len(seen.means)
        if isinstance(arm, int | np.integer) and any(
            0 <= int(arm) - first < arms for first in self._firsts
        ):
            return int(arm)
        self.error = IndexError(
            f"select returned {arm}, which is not one of the arms 0 to {arms - 1}"
        )
        raise self.error

    def update(self, seen: Seen, arm: int, reward: float, rng: Random) -> None:
        if hasattr(self._rule, "update"):
            self._call("update", seen, arm, reward, rng)

    def _call(self, method: str, seen: Seen, *arguments: object) -> Any:
        try:
            return getattr(self._rule, method)(map_arrays(seen, constant), *arguments)
        except Exception as error:
            self.error = error
            if isinstance(error, ValueError) and "read-only" in str(error):
                mistake = Mistake("the arrays of seen are only for reading; work on a copy")
                self.error = mistake.with_traceback(error.__traceback__)
            raise


def _global_randomness() -> str:
    return repr((random.getstate(), np.random.get_state()))
