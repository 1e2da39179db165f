"""One policy on its way through one block. Its whole state is a single copyable array."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernel.compiling import (
    Floats,
    Ints,
    cell,
    constant,
    int_cell,
    map_arrays,
)
from ..kernel.random import Random
from ..model.bandits.base import Scene
from ..model.experiment import Experiment
from ..model.feedback import Direct, Pipeline
from ..model.goals import Regret
from ..model.policies.absent import why_absent
from ..model.policies.own import sources_of
from . import kernels
from .blocks import checkpoints
from .failures import SimulationError
from .loop import BY_ARM, CURSOR, CURVES, FINALS, Books, Plan, RunState, Streams

_PADDING = 16  # Words after a lane's memory, so that two threads never share a cache line.


class Blueprint:
    """The compiled form of one of an experiment's policies, from which lanes are made."""

    def __init__(self, experiment: Experiment, policy: int, has_curves: bool) -> None:
        if reason := why_absent(experiment.policies[policy]):
            raise SimulationError(reason)
        self.experiment, self.policy = experiment, policy
        self.has_curves = has_curves and isinstance(experiment.goal, Regret)
        self.is_own = bool(sources_of(experiment.policies[policy]))
        self.plan = self._plan()
        self._records = self._state(), self._books()
        images: list[NDArray[Any]] = []
        self._starts = [0]

        def store(array: NDArray[Any]) -> None:
            data = array.tobytes()
            images.append(np.frombuffer(data + bytes(-len(data) % 8), np.int64))
            self._starts.append(self._starts[-1] + len(images[-1]))

        map_arrays(self._records[0], store)
        run_words = self._starts[-1]
        map_arrays(self._records[1], store)
        self.image = np.concatenate([*images, np.zeros(_PADDING, np.int64)])
        self.fresh = self.image[:run_words]

    def _plan(self) -> Plan:
        experiment, goal = self.experiment, self.experiment.goal
        return Plan(
            experiment.seed,
            checkpoints(goal.limit) if self.has_curves else constant([goal.limit], np.int64),
            experiment.task.signal.pulls_per_observation,
            goal.tolerance * (1 + 1e-9),  # A gap of exactly ε may round to just over it.
            shuffles=not experiment.policies[self.policy].needs_order,
            wants_answer=not isinstance(goal, Regret),
        )

    def _state(self) -> RunState:
        task, bandit = self.experiment.task, self.experiment.bandit
        # Shuffling from an order by mean makes the numbers the same however the arms are listed.
        order = bandit.ranking.copy() if self.plan.shuffles else np.arange(task.arms)
        plain = None if task.signal.stages or bandit.noise != 1 else bandit.plain_process()
        return RunState(
            self.experiment.policies[self.policy].rule(task),
            plain or bandit.process(),
            Direct(cell()) if plain else Pipeline.of(bandit.noise, task.signal.stages),
            Scene(np.zeros(task.arms), cell(), np.zeros(task.context_size), int_cell()),
            task.ledger(),
            order,
        )

    def _books(self) -> Books:
        points = len(self.plan.checkpoints)
        return Books(
            np.zeros(1, CURSOR),
            Streams(*(Random.unseeded() for _ in Streams._fields)),
            np.zeros(points),
            np.zeros((points, len(CURVES), 2)),
            np.zeros((self.experiment.bandit.size, len(BY_ARM))),
        )

    @property
    def safe_pace(self) -> int:
        """Pulls that fit in a slice even if each one works through all of the state."""
        return max(1, 2**22 // (len(self.fresh) + 64))

    def views(self, memory: Ints) -> tuple[RunState, Books]:
        """The records, with their arrays laid over this memory."""
        starts = iter(self._starts)
        state, books = map_arrays(
            self._records, lambda like: np.ndarray(like.shape, like.dtype, memory, 8 * next(starts))
        )
        return state, books

    @cached_property
    def kernel(self) -> kernels.Kernel:
        return kernels.kernel_for(Lane(self, range(1)).arguments(0))


class Lane:
    def __init__(self, blueprint: Blueprint, runs: range) -> None:
        self.blueprint = blueprint
        self.memory = np.empty_like(blueprint.image)
        self.state, self.books = blueprint.views(self.memory)
        self.restart(runs)

    def restart(self, runs: range) -> None:
        """Take on other runs, which costs less than making a lane."""
        self.runs = runs
        self.memory[:] = self.blueprint.image
        self.finals = self._all_finals = np.zeros((len(runs), len(FINALS)))

    def halt_after(self, runs: int) -> None:
        """Go no further than this many runs for now."""
        self.finals = self._all_finals[:runs]

    @property
    def cursor(self) -> Any:
        return self.books.cursor[0]

    @property
    def finished(self) -> int:
        return int(self.cursor["runs"])

    @property
    def is_halted(self) -> bool:
        return self.finished == len(self.finals)

    @property
    def is_done(self) -> bool:
        return self.finished == len(self.runs)

    @property
    def pulls(self) -> int:
        """In the current run."""
        return int(self.cursor["pulls"])

    @property
    def is_opening(self) -> bool:
        """Whether this run may still be trying each arm once, which costs next to nothing."""
        return bool(self.cursor["t"] <= len(self.state.order))

    @property
    def pulls_by_arm(self) -> Floats:
        """In the current run, as the arms are listed."""
        batch, at, order = self.blueprint.plan.batch, self.cursor, self.state.order
        pulls = np.empty(len(order))
        pulls[order] = self.state.ledger.counts * batch
        if waiting := at["pulls"] - at["t"] * batch:
            pulls[order[at["arm"]]] += waiting
        return pulls

    @property
    def share_done(self) -> float:
        within_run = self.cursor["is_begun"] * self.pulls / self.blueprint.plan.checkpoints[-1]
        return float(self.finished + within_run) / len(self.runs)

    def arguments(self, work: int) -> tuple[Any, ...]:
        plan, fresh = self.blueprint.plan, self.blueprint.fresh
        return plan, self.state, self.books, self.memory, fresh, self.finals, self.runs.start, work

    def advance(self, pulls: int) -> None:
        self.blueprint.kernel.load()(*self.arguments(pulls))
