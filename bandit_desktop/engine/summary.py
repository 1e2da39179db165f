"""What is kept of many runs. Its size depends on neither the runs nor their length."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..kernel.compiling import Floats, Ints
from .loop import BY_ARM, CURVES, FINALS

BINS_PER_OCTAVE = 64
BINS = 64 * BINS_PER_OCTAVE
_LOWEST_OCTAVE = -16


class Estimate(NamedTuple):
    """Means over runs and their standard errors, by policy. One run has an error of NaN."""

    mean: Floats
    se: Floats


class Curve(NamedTuple):
    """An estimate by policy and checkpoint."""

    pulls: Ints
    mean: Floats
    se: Floats


@dataclass(frozen=True, eq=False)
class Moments:
    count: Floats
    mean: Floats
    squares: Floats  # Of deviations from the mean, summed.

    def merged(self, other: "Moments") -> "Moments":
        count, step = self.count + other.count, other.mean - self.mean
        share = other.count / np.maximum(count, 1)
        squares = self.squares + other.squares + step * step * self.count * share
        return Moments(count, self.mean + step * share, squares)

    @property
    def se(self) -> Floats:
        pairs = self.count * (self.count - 1)
        return np.sqrt(self.squares / np.where(pairs > 0, pairs, np.nan))


@dataclass(frozen=True, eq=False)
class Details:
    """The larger part of a summary, which the points of a sweep go without."""

    checkpoints: Ints
    curves: Moments  # By policy, measure and checkpoint.
    by_arm: Floats  # Sums over runs, by policy, measure and arm.
    unit: Floats  # Of the scores in the histogram, whose bins are even in their logarithm.
    histogram: Ints
    lowest: Floats
    highest: Floats

    def merged(self, other: "Details") -> "Details":
        return Details(
            self.checkpoints,
            self.curves.merged(other.curves),
            self.by_arm + other.by_arm,
            self.unit,
            self.histogram + other.histogram,
            np.minimum(self.lowest, other.lowest),
            np.maximum(self.highest, other.highest),
        )


def histogram_of(scores: Floats, unit: float) -> Ints:
    octaves = np.log2(np.maximum(scores / unit, 2.0**_LOWEST_OCTAVE)) - _LOWEST_OCTAVE
    bins = np.minimum(octaves * BINS_PER_OCTAVE, BINS - 1).astype(np.int64)
    bins += BINS * np.arange(len(scores))[:, None]
    return np.bincount(bins.ravel(), minlength=BINS * len(scores)).reshape(-1, BINS)


@dataclass(frozen=True, eq=False)
class Summary:
    """The same runs of every policy. Arrays are by policy first.

    The *score* is the measure that ranks the policies: regret, error, or pulls until stopping.
    """

    runs: int
    score: str
    finals: Moments  # By policy and measure.
    products: Floats  # Of the scores' deviations, summed, for each pair of policies.
    details: Details | None
    cut_at: int | None = None  # The pulls so far, if this is a first run that has not ended.

    def merged(self, other: "Summary") -> "Summary":
        step = other.final(self.score).mean - self.final(self.score).mean
        runs = self.runs + other.runs
        return Summary(
            runs,
            self.score,
            self.finals.merged(other.finals),
            self.products + other.products + np.outer(step, step) * (self.runs * other.runs / runs),
            self.details and other.details and self.details.merged(other.details),
        )

    def final(self, measure: str) -> Estimate:
        """One of regret, reward, optimal, error, pulls and unfinished, at the end of a run."""
        column = _index(measure, FINALS)
        return Estimate(self.finals.mean[:, column], self.finals.se[:, column])

    def paired_se(self) -> Floats:
        """The standard error of the difference between each two policies' scores."""
        own = np.diag(self.products)
        squares = np.maximum(own[:, None] + own - 2 * self.products, 0)
        return np.sqrt(squares / (self.runs * (self.runs - 1) or np.nan))

    @property
    def _details(self) -> Details:
        if self.details is None:
            raise LookupError("the points of a sweep keep final values only")
        return self.details

    def curve(self, measure: str) -> Curve:
        """Cumulative regret, or the mean reward, optimal or best since the previous checkpoint.

        It ends at the last checkpoint that every run of every policy has reached.
        """
        curves, row = self._details.curves, _index(measure, CURVES)
        end = int((curves.count[:, 0] == self.runs).all(axis=0).sum())
        pulls = self._details.checkpoints[:end]
        return Curve(pulls, curves.mean[:, row, :end], curves.se[:, row, :end])

    def by_arm(self, measure: str) -> Floats:
        """By policy and arm, the average over runs, at their end, of one of:

        pulls; mean, the true one; estimate, the sample mean of what was seen, in the runs that saw
        the arm (NaN if none did); observed, whether it was seen; answer, whether it was named.
        """
        sums = self._details.by_arm
        runs = sums[:, BY_ARM.index("observed")] if measure == "estimate" else self.runs
        return np.asarray(sums[:, _index(measure, BY_ARM)] / np.where(runs, runs, np.nan))

    def quantiles(self, shares: ArrayLike) -> Floats:
        """Quantiles of the score over runs, by policy and share, within about 1%."""
        details, wanted = self._details, np.asarray(shares, float)
        ranks = np.clip(wanted * self.runs, 0.5, self.runs)
        bins = np.array([np.searchsorted(row, ranks) for row in details.histogram.cumsum(axis=1)])
        values = details.unit * 2 ** ((bins + 0.5) / BINS_PER_OCTAVE + _LOWEST_OCTAVE)
        lowest, highest = details.lowest[:, None], details.highest[:, None]
        values = np.where(
            (bins == 0) | (wanted == 0), lowest, np.where(wanted == 1, highest, values)
        )
        return np.asarray(np.clip(values, lowest, highest))


def _index(measure: str, known: tuple[str, ...]) -> int:
    if measure not in known:
        raise LookupError(f"there is no measure {measure!r}; the choices are {', '.join(known)}")
    return known.index(measure)
