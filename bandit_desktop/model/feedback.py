"""Stages between an arm and the policy: likes, stars and batches."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..kernel.compiling import Floats, Ints, constant
from .laws import BatchMean, DiscreteLaw, Law, Listed
from .problems import Refusal
from .quantising import best_thresholds
from .spec import Kind, Number, Whole, setting

MOST_LEVELS = 100
MOST_STAGES = 8


class Stage(Kind):
    """One step that a reward passes on its way to the policy."""

    @abstractmethod
    def fitted(self, arms: Sequence[Law]) -> "Levels | Batch":
        """This stage with every number fixed, for arms that reach it with these laws."""

    @abstractmethod
    def describe(self) -> str: ...


class Levels(Stage, kind="levels", title="Levels at my thresholds"):
    """Turns each reward into a rating. A reward above k of the thresholds is seen as value k,
    counting from 0. One threshold makes a like or dislike, and four make five stars."""

    thresholds: tuple[Number, ...] = setting(
        "Thresholds", "In rising order.", example=(0.0,), min_length=1, max_length=MOST_LEVELS - 1
    )
    values: tuple[Number, ...] | None = setting(
        "Values",
        "What the policy sees at each level: one more than there are thresholds.",
        default=None,
        unset="0 and 1, or 1, 2, 3, …",
    )

    def check(self) -> None:
        if any(low >= high for low, high in pairwise(self.thresholds)):
            raise Refusal("thresholds", "must rise from each to the next")
        if len(self.scores) != len(self.thresholds) + 1:
            needed = len(self.thresholds) + 1
            raise Refusal("values", f"needs {needed}, one for each level, not {len(self.scores)}")

    @cached_property
    def scores(self) -> tuple[float, ...]:
        if self.values is not None:
            return self.values
        levels = len(self.thresholds) + 1
        return (0.0, 1.0) if levels == 2 else tuple(map(float, range(1, levels + 1)))

    def fitted(self, arms: Sequence[Law]) -> "Levels":
        return self

    def seen(self, law: Law) -> Law:
        if not isinstance(law, DiscreteLaw):
            below = [0.0, *law.cdf(self.thresholds).tolist(), 1.0]
            return Listed(self.scores, [high - low for low, high in pairwise(below)])
        weights = [0.0] * len(self.scores)
        for value, weight in zip(*law.weighted_values(), strict=True):
            weights[bisect_left(self.thresholds, value)] += weight
        return Listed(self.scores, weights)

    def describe(self) -> str:
        if len(self.thresholds) == 1:
            return f"likes above {self.thresholds[0]:.4g}"
        return f"{len(self.scores)} levels"


class Stars(Stage, kind="stars", title="Likes or stars, best thresholds"):
    """Turns each reward into a rating, at thresholds chosen to keep the two best arms apart. They
    are Lloyd and Max's, unless it is clearly better to place them at fixed quantiles, as it is
    with heavy tails. Two levels are a like or dislike."""

    count: Whole = setting(
        "Levels", "2 for likes, 5 for five stars.", default=5, ge=2, le=MOST_LEVELS
    )

    def fitted(self, arms: Sequence[Law]) -> Levels:
        return Levels(thresholds=best_thresholds(arms, self.count))

    def describe(self) -> str:
        return "likes" if self.count == 2 else f"{self.count} stars"


class Batch(Stage, kind="batch", title="Means of batches"):
    """Pulls the chosen arm several times and shows the policy only the mean."""

    size: Whole = setting("Size", "Pulls in each batch.", example=10, ge=1, le=10**6)

    def fitted(self, arms: Sequence[Law]) -> "Batch":
        return self

    def seen(self, law: Law) -> Law:
        return law if self.size == 1 else BatchMean(law, self.size)

    def describe(self) -> str:
        return f"batches of {self.size:,}"


def describe(stages: Sequence[Stage]) -> str:
    """Feedback in a few words, such as "5 stars, batches of 10"."""
    return ", ".join(stage.describe() for stage in stages) or "continuous"


class Direct(NamedTuple):
    """No noise and no stages: the common case, which compiles and runs faster on its own."""

    last: Floats

    def transmit(self, reward: float, mean: float) -> tuple[bool, float]:
        self.last[0] = reward
        return True, reward


class Pipeline(NamedTuple):
    """The bandit's noise, and then the stages, in compiled form."""

    noise: float
    sizes: Ints  # 0 marks a stage of levels.
    starts: Ints  # Where a stage's levels begin in `ceilings` and `scores`.
    ceilings: Floats
    scores: Floats
    sums: Floats
    filled: Ints
    last: Floats  # The last reward, and the last observation.

    @classmethod
    def of(cls, noise: float, stages: Sequence[Levels | Batch]) -> "Pipeline":
        levels = [stage for stage in stages if isinstance(stage, Levels)]
        lengths = [len(stage.scores) if isinstance(stage, Levels) else 0 for stage in stages]
        return cls(
            noise,
            constant([stage.size if isinstance(stage, Batch) else 0 for stage in stages], np.int64),
            constant(np.cumsum([0, *lengths]), np.int64),
            constant([ceiling for stage in levels for ceiling in (*stage.thresholds, np.inf)]),
            constant([score for stage in levels for score in stage.scores]),
            np.zeros(len(stages)),
            np.zeros(len(stages), np.int64),
            np.zeros(2),
        )

    def transmit(self, reward: float, mean: float) -> tuple[bool, float]:
        """Whether this reward completes an observation and, if so, what the policy sees."""
        value = self.last[0] = reward if self.noise == 1 else mean + self.noise * (reward - mean)
        for stage in range(len(self.sizes)):
            size = self.sizes[stage]
            if size == 0:
                level = self.starts[stage]
                for passed in range(level, self.starts[stage + 1] - 1):
                    level += value > self.ceilings[passed]
                value = self.scores[level]
                continue
            self.sums[stage] += value
            self.filled[stage] += 1
            if self.filled[stage] < size:
                return False, value
            value = self.sums[stage] / size
            self.sums[stage] = self.filled[stage] = 0
        self.last[1] = value
        return True, value
