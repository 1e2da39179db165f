"""What every bandit declares, and what its compiled process must do."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from ...kernel.compiling import Floats, Ints, default_method
from ...kernel.random import Random
from ...kernel.rewards import Scatter
from ..distributions import Bernoulli, Distribution, Normal
from ..feedback import Stage
from ..laws import Law, with_noise
from ..problems import Refusal
from ..signal import Signal
from ..spec import ANY_CASE, Kind, Number, Spec, setting


class Scene(NamedTuple):
    """The truth at this moment of a run. A process keeps it up to date."""

    means: Floats
    best: Floats  # A cell with the largest of the means.
    context: Floats
    state: Ints  # A cell with the number of the state, if the contexts are a finite set.


class Process(Protocol):
    """A bandit in compiled form: a record with these methods, and any of the three below.

    A contextual one also has `means_at(contexts)`, in plain Python, for pictures.
    """

    def begin(self, scene: Scene, rng: Random) -> None:
        """Set the scene for a new run."""

    def draw(self, scene: Scene, arm: int, rng: Random) -> float: ...


@default_method
def arrive(self: Process, scene: Scene, rng: Random) -> bool:
    """Bring the context for the next decision, or return False if there are no more."""
    return True


@default_method
def accepts(self: Process, scene: Scene, arm: int) -> bool:
    """Return False to throw this decision away, unpulled."""
    return True


@default_method
def drift(self: Process, scene: Scene, pulls: int, rng: Random) -> None:
    """Move the means, now that so many pulls are done."""


class Bandit(Kind):
    group: ClassVar[str] = "Stationary"
    is_stationary: ClassVar[bool] = True  # The means hold for a whole run, so one arm is best.
    knows_means: ClassVar[bool] = True  # Without true means there is no regret, only reward.

    noise: Number = setting(
        "Noise ×",
        "Multiplies each reward's distance from its arm's mean. 0 makes the arms constant.",
        default=1.0,
        ge=0,
        le=1e6,
        advanced=True,
    )

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of arms."""

    @property
    def names(self) -> Sequence[str]:
        return [f"Arm {number + 1}" for number in range(self.size)]

    @property
    def context_size(self) -> int:
        """The length of the context that policies see."""
        return 0

    @property
    def state_names(self) -> Sequence[str]:
        """The contexts, if they are a finite set."""
        return ()

    @property
    def positions(self) -> Floats | None:
        """Where the arms lie along a parameter, if their order means something."""
        return None

    @property
    def mean_range(self) -> tuple[float, float] | None:
        """Bounds on the means, if they can lie beyond those of the typical arms."""
        return None

    def listed_arms(self) -> Sequence[Law] | None:
        """Each arm before noise, if the arms are known before a run and never change."""
        return None

    @abstractmethod
    def typical_arms(self) -> Sequence[Law]:
        """Arms, before noise, that between them show the range and spread of all rewards."""

    @abstractmethod
    def process(self) -> Process: ...

    def plain_process(self) -> Process | None:
        """The same process without the code for other kinds of arm, if it can do without."""
        return None

    def probe_contexts(self) -> Floats | None:
        """Contexts at which to picture what was learned: each state, or a square grid by rows."""
        return None

    @cached_property
    def laws(self) -> Sequence[Law] | None:
        """The listed arms as they are pulled, noise included."""
        arms = self.listed_arms()
        return None if arms is None else [with_noise(arm, self.noise) for arm in arms]

    @cached_property
    def ranking(self) -> Ints:
        """The arms from the highest mean down, or as they come if their means are not fixed."""
        means = (
            np.zeros(self.size) if self.laws is None else [-law.expectation for law in self.laws]
        )
        return np.argsort(means, kind="stable")

    @cached_property
    def typical_gap(self) -> float:
        """A size for differences between means, which is never 0."""
        means = [law.expectation for law in self.typical_laws]
        return (max(means) - min(means)) or 1.0

    @cached_property
    def typical_laws(self) -> Sequence[Law]:
        return [with_noise(arm, self.noise) for arm in self.typical_arms()]

    def signal(self, feedback: tuple[Stage, ...]) -> Signal:
        """What policies see of this bandit. With thousands of arms it is worth remembering."""
        return self._signal_through(feedback)

    @cached_property
    def _signal_through(self) -> Callable[[tuple[Stage, ...]], Signal]:
        return lru_cache(16)(partial(Signal.of, self.typical_laws, mean_range=self.mean_range))


class Scattered(Spec):
    """The rewards of a bandit that works out its means."""

    rewards: Annotated[Literal["bernoulli", "normal"], ANY_CASE] = setting(
        "Rewards", "How rewards scatter around each mean.", default="bernoulli"
    )
    sd: Number | None = setting(
        "SD", "The standard deviation of normal rewards.", default=None, unset="1", ge=0
    )

    def scatter(self) -> Scatter:
        return Scatter(self.rewards == "bernoulli", 1.0 if self.sd is None else self.sd)

    def arm_with(self, mean: float) -> Distribution:
        if self.rewards == "bernoulli":
            return Bernoulli(p=min(max(mean, 0.0), 1.0))  # Rounding may overstep a bound.
        return Normal(mean=mean, sd=self.scatter().sd)

    def arms_between(self, low: float, high: float) -> list[Distribution]:
        """Arms with the extreme means, and the noisiest that lies between."""
        middle = 0.5 if self.rewards == "bernoulli" else (low + high) / 2
        return [self.arm_with(mean) for mean in (low, min(max(middle, low), high), high)]

    def check_means(self, field: str, *means: Any) -> None:
        if self.rewards != "bernoulli":
            return
        if self.sd is not None:
            raise Refusal("sd", "applies only to normal rewards; clear it or change the rewards")
        if min(means) < -1e-12 or max(means) > 1 + 1e-12:
            raise Refusal(field, "gives means outside 0 to 1, which a Bernoulli arm cannot have")
