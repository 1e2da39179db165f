"""Where a lane is advanced: on this thread or, for users' code, in a bounds-checked child."""

import pickle
from collections.abc import Sequence

from ..kernel.compiling import Floats, Ints
from ..model.experiment import Experiment
from ..model.policies.own import PolicySource, sources_of
from .children import Child
from .kernels import forget_other_versions
from .lane import Blueprint, Lane
from .rehearsal import mistakes_placed


def own_sources(experiment: Experiment, policy: int) -> list[PolicySource]:
    return sources_of(experiment.policies[policy])


def parcel(experiment: Experiment, policy: int) -> tuple[Sequence[PolicySource], bytes]:
    """One policy of an experiment, packed so that a child loads users' code before it unpacks."""
    alone = experiment.replace(policies=[experiment.policies[policy]], study=None)
    return own_sources(experiment, policy), pickle.dumps(alone)


def unpack(sources: Sequence[PolicySource], packed: bytes) -> Experiment:
    for source in sources:
        source.execute()
    experiment: Experiment = pickle.loads(packed)
    return experiment


class Worker:
    """The tools of one thread."""

    def __init__(self) -> None:
        self._compiler = Child()
        self._sandbox = Child(checks_bounds=True)
        self._sent: Blueprint | None = None

    def compile(self, blueprint: Blueprint) -> None:
        """Fill the cache from a child, as compiling here would hold the GIL and could not stop."""
        child = self._sandbox if blueprint.is_own else self._compiler
        child.call(_compile, *parcel(blueprint.experiment, blueprint.policy))

    def advance(self, lane: Lane, pulls: int) -> None:
        blueprint = lane.blueprint
        if not blueprint.is_own:
            lane.advance(pulls)
            return
        if blueprint is not self._sent:
            packed = parcel(blueprint.experiment, blueprint.policy)
            self._sandbox.call(_adopt, *packed, blueprint.has_curves)
            self._sent = blueprint
        runs = lane.runs[: len(lane.finals)]
        reply = self._sandbox.call(_advance, runs, lane.memory, lane.finals, pulls)
        lane.memory[:], lane.finals[:] = reply

    def dismiss_compiler(self) -> None:
        self._compiler.close()

    def close(self) -> None:
        self._compiler.close()
        self._sandbox.close()


# The rest runs in a child.

_adopted: list[Blueprint] = []


def _compile(sources: Sequence[PolicySource], packed: bytes) -> None:
    blueprint = Blueprint(unpack(sources, packed), 0, False)
    with mistakes_placed(Lane(blueprint, range(1)), pulls=1000):
        blueprint.kernel.load()
    forget_other_versions()


def _adopt(sources: Sequence[PolicySource], packed: bytes, has_curves: bool) -> None:
    _adopted[:] = [Blueprint(unpack(sources, packed), 0, has_curves)]


def _advance(runs: range, memory: Ints, finals: Floats, pulls: int) -> tuple[Ints, Floats]:
    lane = Lane(_adopted[0], runs)
    lane.memory[:], lane.finals[:] = memory, finals
    with mistakes_placed(lane, pulls):
        lane.advance(pulls)
    return lane.memory, lane.finals
