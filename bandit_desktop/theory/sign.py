"""Arms N(+delta, 1) and N(-delta, 1), pulled n times each, seen whole or only by their sign.

The answer is the arm with the higher mean, and a tie is half an error. Errors are natural
logarithms, since they soon fall below the smallest float.
"""

import math
from functools import cache

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..kernel.compiling import Floats

LEAST_DELTA, MOST_DELTA = 1e-6, 100.0
MOST_RATINGS = 10**12
SMALL_GAP_COST = math.pi / 2


def log_continuous_error(delta: float, n: ArrayLike) -> Floats:
    return np.asarray(scipy.special.log_ndtr(-delta * np.sqrt(np.multiply(2.0, n))))


def log_discrete_error(delta: float, n: ArrayLike) -> Floats:
    """ln I_q(n, n), which is ln I_x(n, 1/2) / 2 with x = 4pq.

    In the tail, x^n is taken out of that integral, and Gauss-Laguerre quadrature does the rest.
    """
    n, rate = np.asarray(n, float), _rate(delta)
    errors, is_near = np.empty_like(n), n * rate < 3
    errors[is_near] = np.log(scipy.special.betaincc(0.5, n[is_near], _lead(delta) ** 2) / 2)
    far, (nodes, weights) = n[~is_near], _laguerre()
    integral = (-np.expm1(-rate - nodes / far[:, None])) ** -0.5 @ weights
    factor = scipy.special.poch(far, 0.5) / (2 * math.sqrt(math.pi) * far)
    errors[~is_near] = np.log(factor * integral) - far * rate
    return errors


def log_approximate_error(delta: float, n: ArrayLike) -> Floats:
    """The normal approximation to the discrete error, which is far too small at wide gaps."""
    with np.errstate(over="ignore"):
        scores = _lead(delta) * np.sqrt(np.multiply(2.0, n)) * np.exp(_rate(delta) / 2)
    return np.asarray(scipy.special.log_ndtr(-scores))


def n_eff(delta: float, n: ArrayLike) -> Floats:
    """The least signs per arm that err no more often than n continuous ratings do."""
    n = np.asarray(n, float)
    target, score = log_continuous_error(delta, n), delta * np.sqrt(2 * n)
    least = n * limiting_cost(delta)
    for _ in range(3):  # The square of an error's normal score is nearly proportional to n.
        least = least * (score / scipy.special.ndtri_exp(log_discrete_error(delta, least))) ** 2
    least = np.ceil(least)
    while (is_short := log_discrete_error(delta, least) > target).any():
        least = least + is_short
    while (
        is_over := (least > n) & (log_discrete_error(delta, least - (least > n)) <= target)
    ).any():
        least = least - is_over
    return np.asarray(least)


def approximate_cost(delta: float) -> float:
    """n_eff / n by the normal approximation: 4 delta^2 pq / (p - q)^2."""
    return (delta / _lead(delta)) ** 2 * math.exp(-_rate(delta))


def limiting_cost(delta: float) -> float:
    """What n_eff / n tends to as n grows."""
    return delta**2 / _rate(delta)


def _lead(delta: float) -> float:
    """p - q."""
    return math.erf(delta / math.sqrt(2))


def _rate(delta: float) -> float:
    """-ln 4pq, in whichever form keeps its digits."""
    if delta < 1:
        return -math.log1p(-(_lead(delta) ** 2))
    return -float(math.log(4) + scipy.special.log_ndtr([delta, -delta]).sum())


@cache
def _laguerre() -> tuple[Floats, Floats]:
    return np.polynomial.laguerre.laggauss(32)
