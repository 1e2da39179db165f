"""How many ratings two arms need under each kind of feedback, for a given chance of error."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..model.bandits.stationary import Listing
from ..model.distributions import Distribution, Normal
from ..model.experiment import Experiment
from ..model.feedback import MOST_LEVELS, Levels, Stars
from ..model.laws import with_noise
from ..model.problems import Refusal
from ..model.spec import Number, Spec, Whole, setting
from .pairs import LEAST_APPROXIMATE_ERROR, Pair
from .sign import MOST_RATINGS


class TwoArms(Spec):
    """Two arms, and the ways of rating them that are compared with seeing their rewards."""

    first: Distribution = setting("First arm", default=Normal(mean=0.1))
    second: Distribution = setting("Second arm", default=Normal(mean=-0.1))
    stars: Whole = setting(
        "Stars", "Levels of the rating, at the best thresholds.", default=5, ge=2, le=MOST_LEVELS
    )
    thresholds: tuple[Number, ...] = setting(
        "My thresholds",
        "Your own levels, in rising order. One threshold makes a like or dislike.",
        default=(),
        unset="none",
        max_length=MOST_LEVELS - 1,
    )
    values: tuple[Number, ...] | None = setting(
        "My scores",
        "What each of your levels counts for: one more than there are thresholds.",
        default=None,
        unset="1, 2, 3, …",
        advanced=True,
    )
    noise: Number = setting(
        "Noise ×",
        "Multiplies each reward's distance from its arm's mean.",
        default=1.0,
        ge=0,
        le=1e6,
        advanced=True,
    )

    def check(self) -> None:
        if self.values and not self.thresholds:
            raise Refusal("values", "needs thresholds to go with")
        if self.thresholds:
            Levels.model_construct(thresholds=self.thresholds, values=self.values).check()

    def with_best_of(self, experiment: Experiment) -> Self:
        """With an experiment's two best arms, and its thresholds if it has any of its own."""
        bandit = experiment.bandit
        if not isinstance(bandit, Listing):
            raise Refusal("bandit", "has no two best arms, as its arms are drawn or they change")
        arms = bandit.listed_arms()
        first, second = (arms[i].replace(name=bandit.names[i], count=1) for i in bandit.ranking[:2])
        stage = experiment.feedback[0] if experiment.feedback else None
        own = stage.settings() if isinstance(stage, Levels) else {"thresholds": (), "values": None}
        stars = stage.count if isinstance(stage, Stars) and stage.count > 2 else self.stars
        return self.replace(first=first, second=second, noise=bandit.noise, stars=stars, **own)

    @cached_property
    def pair(self) -> Pair:
        return Pair.best_of([with_noise(arm, self.noise) for arm in (self.first, self.second)])

    @property
    def names(self) -> tuple[str, str]:
        """Of the better arm and the worse."""
        first, second = self.first.name or "the first arm", self.second.name or "the second arm"
        is_in_order = self.first.expectation >= self.second.expectation
        return (first, second) if is_in_order else (second, first)

    @cached_property
    def stages(self) -> dict[str, Stars | Levels | None]:
        """Each kind of feedback by name, with continuous feedback first."""
        stars = (Stars(count=self.stars), Stars(count=2))
        stages: dict[str, Stars | Levels | None] = {"Continuous": None}
        stages |= {stage.describe().capitalize(): stage for stage in stars}
        if self.thresholds:
            stages["My thresholds"] = Levels(thresholds=self.thresholds, values=self.values)
        return stages

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        """The two arms through each kind of feedback."""
        arms = self.pair.better, self.pair.worse
        return {
            name: self.pair.through(stage.fitted(arms) if stage else None)
            for name, stage in self.stages.items()
        }


class Question(TwoArms):
    error: Number = setting(
        "Chance of error",
        "Of naming the worse arm.",
        unset="such as 0.05 for 5%",
        default=0.05,
        ge=LEAST_APPROXIMATE_ERROR,
        lt=0.5,
    )
    ratings: Whole | None = setting(
        "Ratings per arm now",
        "If you give the number that you have, the table adds its chance of error.",
        default=None,
        unset="optional",
        ge=1,
        le=MOST_RATINGS,
    )


@dataclass(frozen=True)
class Need:
    """What one kind of feedback takes."""

    feedback: str
    pair: Pair
    ratings: int | None  # Per arm. None if no number will do, or none up to MOST_RATINGS.
    cost: float | None  # As a multiple of what continuous feedback takes.
    is_exact: bool

    @property
    def is_reversed(self) -> bool:
        return self.pair.gap < 0


def plan(question: Question) -> list[Need]:
    """The needs of each kind of feedback, with continuous first, if both arms get equal shares."""
    needs: list[Need] = []
    for name, pair in question.pairs.items():
        ratings = pair.ratings_needed(question.error) if question.pair.gap else None
        base = needs[0].ratings if needs else ratings
        is_exact = ratings is None or pair.error(ratings).is_exact
        needs.append(Need(name, pair, ratings, ratings and base and ratings / base, is_exact))
    return needs


def needs_by_threshold(pair: Pair, error: float) -> tuple[Sequence[float], Sequence[int | None]]:
    """Thresholds for a like across the bulk of the rewards, and the ratings that each needs."""
    ends = np.array([arm.quantile([0.02, 0.98]) for arm in (pair.better, pair.worse)])
    thresholds = np.unique(np.linspace(ends.min(), ends.max(), 41)).tolist()
    likes = (pair.through(Levels(thresholds=(threshold,))) for threshold in thresholds)
    return thresholds, [like.ratings_needed(error) for like in likes]
