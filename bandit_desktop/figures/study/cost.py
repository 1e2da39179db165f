"""How much more one kind of feedback needs than another, with a 95% interval.

The two share their random numbers but are treated as independent, which widens the interval.
"""

import math
from typing import NamedTuple

import numpy as np
import scipy

from ...kernel.compiling import Floats
from ..intervals import margin

LEAST_ERRORS = 20  # An error rate from fewer is too rough to match another against.
_STEPS = 2000


class Cost(NamedTuple):
    """A ratio, or NaN if none can be given. An end of 0 or infinity says that it is open."""

    ratio: float = math.nan
    low: float = 0.0
    high: float = math.inf
    remark: str = ""

    @property
    def is_known(self) -> bool:
        """At least as a bound."""
        return not math.isnan(self.ratio) or self.low > 0 or math.isfinite(self.high)


def cost_text(cost: Cost) -> str:
    """Such as "1.57× (1.49 to 1.66)", or "more than 3×"."""
    has_low, has_high = cost.low > 0, math.isfinite(cost.high)
    low, high = digits(cost.low), digits(cost.high)
    if math.isnan(cost.ratio):
        if has_low and has_high:
            return f"{low}× to {high}×"
        return f"more than {low}×" if has_low else f"less than {high}×" if has_high else "unknown"
    ends = f"{low} to {high}" if has_high else f"{low} or more"
    if not has_low:
        ends = f"{high} or less" if has_high else "no interval"
    return f"{digits(cost.ratio)}× ({ends})"


def digits(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio < 10 else f"{ratio:,.0f}"


class Sample(NamedTuple):
    mean: float
    se: float
    runs: int


class Ladder(NamedTuple):
    """A policy's error at rising budgets."""

    budgets: Floats
    spent: Floats  # Pulls, which may be fewer.
    errors: Floats  # Shares of the runs.
    runs: Floats

    def scores(self) -> tuple[Floats, Floats]:
        """Normal scores of the errors, and their standard errors. Half an error keeps 0 finite."""
        shares = (self.errors * self.runs + 0.5) / (self.runs + 1)
        scores = -scipy.special.ndtri(shares)
        density = np.exp(-(scores**2) / 2) / math.sqrt(2 * math.pi)
        return scores, np.sqrt(shares * (1 - shares) / self.runs) / density


def ratio_of(other: Sample, first: Sample) -> Cost:
    """Of two positive means, by the delta method on their logarithms."""
    if first.mean <= 0:
        return Cost(remark="the first kind scored 0")
    ratio, runs = other.mean / first.mean, min(first.runs, other.runs)
    if runs < 2 or ratio == 0:
        return Cost(ratio)
    spread = math.hypot(other.se / other.mean, first.se / first.mean)
    factor = math.exp(margin(spread, runs))
    return Cost(ratio, ratio / factor, ratio * factor)


def samples_for_equal_error(other: Ladder, first: Ladder, budget: int) -> Cost:
    """How many times the pulls `other` needs to err as rarely as `first` does at `budget`.

    Between rungs, the error's normal score is taken as linear in the root of the pulls, which is
    exact for two normal arms. The interval holds the budgets at which no difference can be shown.
    """
    usable = (first.budgets <= budget) & (np.round(first.errors * first.runs) >= LEAST_ERRORS)
    if not usable.any():
        return Cost(remark="too few errors; add runs")
    if len(other.budgets) < 2:
        return Cost(remark="too few budgets have been run")
    if other.spent[-1] < 1.2 * other.spent[0]:
        return Cost(remark="it spends the same on any budget")
    rung = np.flatnonzero(usable)[-1]
    target, target_se = (part[rung] for part in first.scores())
    roots = np.sqrt(np.maximum.accumulate(other.spent) / first.spent[rung])
    grid = np.linspace(roots[0], roots[-1], _STEPS)
    scores, se = (np.interp(grid, roots, part) for part in other.scores())
    lead, ratios = scores - target, grid**2
    doubt = margin(np.hypot(se, target_se), first.runs[rung])
    # A noisy ladder may cross a level more than once, so each end takes its widest crossing.
    too_small, too_large = np.minimum.accumulate(lead < -doubt), lead > doubt
    too_large = np.minimum.accumulate(too_large[::-1])[::-1]
    low = float(ratios[too_small].max(initial=0.0))
    high = float(ratios[too_large].min(initial=math.inf))
    if (lead < 0).all() or (lead > 0).all():
        return Cost(math.nan, low, high, "beyond the budgets that were run")
    crossings = ratios[1:][(lead[1:] > 0) != (lead[:-1] > 0)]
    remark = ""
    if first.budgets[rung] < budget:
        remark = f"at a budget of {first.budgets[rung]:,.0f}, as errors are too rare at {budget:,}"
    return Cost(float(np.median(crossings)) if len(crossings) else math.nan, low, high, remark)
