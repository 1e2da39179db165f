"""A trace that is safe to use behind a window: it compiles, and runs users' code, in a child."""

from collections.abc import Sequence
from typing import Any

from ..model.experiment import Experiment
from ..model.policies.own import PolicySource
from .children import Child
from .lane import Blueprint
from .trace import History, Moment, Trace
from .workers import Worker, own_sources, parcel, unpack


class WatchedRun:
    """Making one costs nothing. Use it from one thread, but `close` it from any.

    Its methods raise Interrupted once it is closed, and SimulationError if the policy fails.
    """

    def __init__(self, experiment: Experiment, policy: int, run: int) -> None:
        self.experiment, self.policy, self.run = experiment, policy, run
        self._worker, self._sandbox = Worker(), Child(checks_bounds=True)
        self._trace: Trace | None = None
        self._is_open = False

    def explore(self, seconds: float = 0.05) -> History:
        history: History = self._ask("explore", seconds)
        return history

    def moment(self, done: int) -> Moment:
        moment: Moment = self._ask("moment", done)
        return moment

    def close(self) -> None:
        self._worker.close()
        self._sandbox.close()

    def _ask(self, method: str, argument: float) -> Any:
        if not self._is_open:
            self._open()
            self._is_open = True
        if self._trace:
            return getattr(self._trace, method)(argument)
        return self._sandbox.call(_ask_child, method, argument)

    def _open(self) -> None:
        if own_sources(self.experiment, self.policy):
            self._sandbox.call(_open_in_child, *parcel(self.experiment, self.policy), self.run)
            return
        blueprint = Blueprint(self.experiment, self.policy, has_curves=False)
        if not blueprint.kernel.find():
            self._worker.compile(blueprint)
            self._worker.dismiss_compiler()
        self._trace = Trace(self.experiment, self.policy, self.run)


_traces_in_child: list[Trace] = []


def _open_in_child(sources: Sequence[PolicySource], packed: bytes, run: int) -> None:
    _traces_in_child[:] = [Trace(unpack(sources, packed), 0, run)]


def _ask_child(method: str, argument: float) -> Any:
    return getattr(_traces_in_child[0], method)(argument)
