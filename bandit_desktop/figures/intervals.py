"""Confidence intervals over runs, and numbers written to the digits that they deserve."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..kernel.compiling import Floats
from ..model.policies.explanation import short

RISK = 0.05


def margin(se: ArrayLike, runs: ArrayLike, risk: float = RISK) -> Floats:
    """Half the width of a mean's interval, by Student's t. NaN for a single run."""
    return np.asarray(scipy.special.stdtrit(np.subtract(runs, 1), 1 - risk / 2) * np.asarray(se))


def share_interval(share: ArrayLike, runs: ArrayLike) -> tuple[Floats, Floats]:
    """Clopper and Pearson's exact 95% interval, which keeps its width at no events or all."""
    events = np.round(np.multiply(share, runs))
    others = np.asarray(runs) - events
    low = scipy.special.betaincinv(events, others + 1, RISK / 2)
    high = scipy.special.betaincinv(events + 1, others, 1 - RISK / 2)
    return np.where(events == 0, 0.0, low), np.where(others == 0, 1.0, high)


def writer(values: ArrayLike, margins: ArrayLike = ()) -> Callable[[float], str]:
    """Writes numbers like these with equal decimals, about as far as their margins reach."""
    sizes, margins = (np.abs(np.asarray(each, dtype=float)) for each in (values, margins))
    sizes, margins = sizes[sizes > 0], margins[margins > 0]
    if len(sizes) == 0 or sizes.max() >= 1e12:
        return short
    decimals = 2 - math.floor(math.log10(np.median(sizes)))
    if len(margins):
        wanted = -math.floor(math.log10(np.median(margins) / 5))
        decimals = min(max(wanted, decimals - 1), decimals + 2)
    if decimals > 7:
        return short
    return lambda value: f"{value:z,.{max(decimals, 0)}f}".replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Sequence[str], joint: str = "and", most: int = 6) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
