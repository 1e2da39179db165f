"""What reaches a policy once the rewards have passed the feedback stages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .feedback import Batch, Levels, Stage
from .laws import DiscreteLaw, Law
from .problems import Refusal

Scale = float | Literal["range", "noise"]

_HOW_TO_BOUND = "use bounded arms, or add likes or stars as feedback"


@dataclass(frozen=True, eq=False)
class Signal:
    stages: tuple[Levels | Batch, ...]
    seen: Sequence[Law]  # The law of an observation of each typical arm.
    low: float
    high: float
    origin: float  # A natural zero that moves with the rewards: `low`, or else the middle mean.
    is_binary: bool  # An observation has two possible values.
    pulls_per_observation: int
    range_scale: float
    noise_scale: float
    safe_scale: float | None  # One for which confidence bounds provably hold, if any.

    @classmethod
    def of(
        cls,
        arms: Sequence[Law],
        feedback: Sequence[Stage],
        mean_range: tuple[float, float] | None = None,
    ) -> "Signal":
        stages, seen = fit(arms, feedback)
        pulls = averaged = 1
        for stage in stages:
            pulls *= stage.size if isinstance(stage, Batch) else 1
            averaged = averaged * stage.size if isinstance(stage, Batch) else 1
        lows, highs = zip(*(law.support for law in seen), strict=True)
        low, high = min(lows), max(highs)
        is_binary = all(_takes_only(law, low, high) for law in seen)
        if mean_range and not any(isinstance(stage, Levels) for stage in stages):
            low, high = min(low, mean_range[0]), max(high, mean_range[1])
            is_binary &= any(law.support[0] < law.support[1] for law in seen)
        range_scale = (high - low) / math.sqrt(averaged)
        means = [law.expectation for law in seen]
        own_scales = (_own_scale(law, averaged) for law in seen)
        safe_scale = range_scale if math.isfinite(range_scale) else max(own_scales)
        return cls(
            stages,
            seen,
            low,
            high,
            low if math.isfinite(low) else (min(means) + max(means)) / 2,
            is_binary,
            pulls,
            range_scale,
            2 * math.sqrt(max(law.variance for law in seen)),
            safe_scale if math.isfinite(safe_scale) else None,
        )

    @property
    def is_rated(self) -> bool:
        """Whether likes or stars come between, so that the mean seen is not the arm's own."""
        return any(isinstance(stage, Levels) for stage in self.stages)

    @property
    def is_bounded(self) -> bool:
        return math.isfinite(self.high - self.low)

    def bounds(self) -> tuple[float, float]:
        """`low` and a span, for policies that need u = (reward - low) / span in [0, 1]."""
        if not self.is_bounded:
            raise Refusal((), f"needs rewards with bounds, and these have none; {_HOW_TO_BOUND}")
        return self.low, (self.high - self.low) or 1.0

    def default_scale(self, guaranteed: bool) -> Scale:
        if self.is_binary or (guaranteed and self.is_bounded):
            return "range"
        return self.safe_scale if guaranteed and self.safe_scale is not None else "noise"

    def width(self, scale: Scale) -> float:
        """The number s that a scale stands for."""
        if scale == "range" and not self.is_bounded:
            raise Refusal("scale", f"these rewards have no range; give a number, {_HOW_TO_BOUND}")
        if scale == "noise" and math.isinf(self.noise_scale):
            raise Refusal("scale", "an arm has infinite variance, so the scale must be a number")
        if isinstance(scale, str):
            return self.range_scale if scale == "range" else self.noise_scale
        return scale


def fit(
    arms: Sequence[Law], feedback: Sequence[Stage]
) -> tuple[tuple[Levels | Batch, ...], Sequence[Law]]:
    """The stages fitted to these arms, and the law of an observation of each arm."""
    stages = []
    for stage in feedback:
        stages.append(stage.fitted(arms))
        arms = [stages[-1].seen(arm) for arm in arms]
    return tuple(stages), arms


def _own_scale(law: Law, averaged: int) -> float:
    if law.is_normal:
        return 2 * math.sqrt(law.variance)
    return (law.support[1] - law.support[0]) / math.sqrt(averaged)


def _takes_only(law: Law, low: float, high: float) -> bool:
    if isinstance(law, DiscreteLaw):
        return {*law.weighted_values()[0]} <= {low, high}
    return law.support in ((low, low), (high, high))
