"""What ratings cost in samples when two normal arms are close, with thresholds in deviations."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..model.laws import Gaussian
from ..model.quantising import best_thresholds

_STANDARD = Gaussian(0.0, 1.0)


def small_gap_cost(thresholds: Sequence[float], scores: Sequence[float] | None = None) -> float:
    """The variance of a rating over the square of how fast its mean follows the arm's.

    Without `scores`, each level counts as its conditional mean, which costs least.
    """
    edges = np.array([-np.inf, *thresholds, np.inf])
    chances, slopes = np.diff(_STANDARD.cdf(edges)), -np.diff(_STANDARD.pdf(edges))
    values = slopes / chances if scores is None else np.array(scores)
    return float(chances @ (values - chances @ values) ** 2 / (slopes @ values) ** 2)


@cache
def lloyd_max(levels: int) -> tuple[float, ...]:
    return best_thresholds([_STANDARD, _STANDARD], levels)
