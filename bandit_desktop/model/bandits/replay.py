"""A log of real events, replayed against any policy (Li, Chu, Langford and Wang 2011)."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ...kernel.compiling import Floats, Ints, constant, int_cell
from ...kernel.random import Random
from ..distributions import Observed
from ..feedback import Batch, Stage
from ..laws import Law
from ..problems import InvalidExperiment, Problem, Refusal
from ..signal import Signal
from ..spec import Name, setting
from .base import Bandit, Process, Scene
from .contextual import MOST_FEATURES, MOST_STATES
from .stationary import names_of

MOST_LOGGED_ARMS = 1_000  # One event in so many is kept, so more would leave nothing to learn from.
_DIGITS = 20


def event_type(numbers: int = 0, categories: int = 0) -> np.dtype[np.void]:
    """An event's context is its `numbers`, then zeros with a 1 at each of its `slots`, then a 1."""
    context = [("numbers", "<f4", (numbers,)), ("slots", "u1", (categories,)), ("state", "u1")]
    return np.dtype([("arm", "<u2"), ("reward", "<f8"), *context])


class EventLog:
    """Events in the order that they happened. A Replay finds its log by the digest, for as long
    as anything holds on to it, so forms, undo and files need carry only that."""

    known: "WeakValueDictionary[str, EventLog]" = WeakValueDictionary()

    def __init__(self, events: NDArray[np.void]) -> None:
        self.events = events
        self.digest = hashlib.sha256(events.view(np.uint8).data).hexdigest()[:_DIGITS]
        self.known.setdefault(self.digest, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return EventLog, (self.events,)


class ReplayProcess(NamedTuple):
    arms: NDArray[np.uint16]
    rewards: Floats
    numbers: NDArray[np.float32]
    slots: NDArray[np.uint8]
    states: NDArray[np.uint8]
    event: Ints

    def begin(self, scene: Scene, rng: Random) -> None:
        self.event[0] = -1

    def arrive(self, scene: Scene, rng: Random) -> bool:
        event = self.event[0] + 1
        if event >= len(self.arms):
            return False
        self.event[0] = event
        scene.state[0] = self.states[event]
        for feature in range(len(scene.context)):
            scene.context[feature] = feature == len(scene.context) - 1
        for feature in range(self.numbers.shape[1]):
            scene.context[feature] = self.numbers[event, feature]
        for column in range(self.slots.shape[1]):
            scene.context[self.slots[event, column]] = 1.0
        return True

    def accepts(self, scene: Scene, arm: int) -> bool:
        if arm != self.arms[self.event[0]]:
            return False
        scene.means[arm] = scene.best[0] = self.rewards[self.event[0]]
        return True

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return float(scene.means[arm])


class Replay(Bandit, kind="replay", title="A log of events, replayed"):
    """The policy meets the events of a log in order. An event is kept only if the policy picks
    the arm that was really shown, and then it earns the logged reward. This is a fair test if the
    arms were shown uniformly at random. No true means are known, so there is no regret.

    Import a table of events to replay your own log."""

    group = "Your data"
    is_stationary = False
    knows_means = False

    source: Name = setting("Made from", default="", hidden=True)
    digest: str = setting("Log", hidden=True, pattern=f"^[0-9a-f]{{{_DIGITS}}}$")
    arms: tuple[Observed, ...] = setting(
        "Arms", hidden=True, min_length=2, max_length=MOST_LOGGED_ARMS
    )
    features: tuple[Name, ...] = setting(
        "Features", default=(), hidden=True, max_length=MOST_FEATURES
    )
    states: tuple[Name, ...] = setting("States", default=(), hidden=True, max_length=MOST_STATES)

    @classmethod
    def example(cls) -> Self:
        """A synthetic log of clicks on three arms, in two states."""
        rng, events = np.random.default_rng(1), np.zeros(6000, event_type(categories=1))
        chances = np.array([[0.3, 0.5, 0.6], [0.6, 0.5, 0.3]])
        events["arm"], events["state"] = (rng.integers(n, size=len(events)) for n in (3, 2))
        events["slots"][:, 0] = events["state"]
        events["reward"] = rng.random(len(events)) < chances[events["state"], events["arm"]]
        counts = np.bincount(2 * events["arm"] + events["reward"].astype(int)).reshape(3, 2)
        log, states = EventLog(events), ("New", "Returning")
        arms = [Observed(values=(0, 1), counts=tuple(row)) for row in counts.tolist()]
        described = {"source": "a synthetic log", "features": states, "states": states}
        return cls.from_data(described | {"digest": log.digest, "arms": arms})

    def check(self) -> None:
        if self.noise != 1:
            raise Refusal("noise", "must be 1, as a log's rewards are what they were")
        if log := EventLog.known.get(self.digest):
            self.hold(log)

    def hold(self, log: EventLog) -> None:
        """Keep the log, if it fits these fields: kernels check no bounds."""
        events, signal = log.events, self.signal(())
        if not (
            len(events) == self.events
            and events["arm"].max() < self.size
            and signal.low <= events["reward"].min() <= events["reward"].max() <= signal.high
            and events["numbers"].shape[1] <= len(self.features)
            and (events["slots"] < len(self.features)).all()
            and events["state"].max() < max(1, len(self.states))
        ):
            raise Refusal((), "no longer describes its log; import the table again")
        self._held[:] = [EventLog.known.setdefault(log.digest, log)]

    @cached_property
    def _held(self) -> list[EventLog]:
        return []

    @property
    def file_name(self) -> str:
        """Of the log, which is stored beside the experiment."""
        return f"log-{self.digest}.npy"

    @property
    def has_log(self) -> bool:
        return bool(self._held)

    @property
    def log(self) -> EventLog:
        if self._held:
            return self._held[0]
        cause = f"needs its log, {self.file_name}; put it beside the experiment and open that again"
        raise InvalidExperiment([Problem(("bandit",), cause)])

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (self.log if self.has_log else None, self.settings())

    @cached_property
    def events(self) -> int:
        return sum(sum(arm.counts) * arm.count for arm in self.arms)

    @cached_property
    def size(self) -> int:
        return sum(arm.count for arm in self.arms)

    @cached_property
    def names(self) -> Sequence[str]:
        return names_of(self.arms)

    @property
    def context_size(self) -> int:
        return len(self.features) + 1 if self.features else 0

    @property
    def state_names(self) -> Sequence[str]:
        return self.states

    def typical_arms(self) -> Sequence[Law]:
        return self.arms

    def signal(self, feedback: tuple[Stage, ...]) -> Signal:
        if any(isinstance(stage, Batch) and stage.size > 1 for stage in feedback):
            raise Refusal("feedback", "cannot be batched in a replay, as an event has one reward")
        return super().signal(feedback)

    def process(self) -> Process:
        return self._process

    @cached_property
    def _process(self) -> ReplayProcess:
        columns = (self.log.events[name] for name in ("arm", "reward", "numbers", "slots", "state"))
        arms, rewards, numbers, slots, states = (constant(c, c.dtype.type) for c in columns)
        return ReplayProcess(arms, rewards, numbers, slots, states, int_cell())


def _arrived(log: EventLog | None, settings: dict[str, Any]) -> Replay:
    """Unpickle a replay. The log is passed only so that it is known while the settings are read."""
    return Replay.from_data(settings)
