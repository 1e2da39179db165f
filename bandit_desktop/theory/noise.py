"""Rothschild and Stiglitz's order: Y is noisier than X if it is X plus noise of mean zero.

Equivalently, their means are equal and Y's integrated distribution function is never below X's.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import scipy

from ..kernel.compiling import Floats
from ..model.laws import Law

_FAR = 2.0 ** np.arange(400)  # Heavy tails matter a very long way out.
_TOLERANCE = 1e-7  # Of the spread.


class Order(StrEnum):
    NOISIER = "noisier"
    LESS_NOISY = "less noisy"
    EQUAL = "equal"
    INCOMPARABLE = "incomparable"
    DIFFERENT_MEANS = "different means"


@dataclass(frozen=True)
class Verdict:
    """How a second law stands to a first."""

    order: Order
    centred: Order  # What it would be if both were moved to one mean.
    is_by_tails: bool  # The integrals cross only where they are too small to see.


def compare_noise(first: Law, second: Law) -> Verdict:
    steps = np.union1d(*(landmarks(law) - law.expectation for law in (first, second)))
    base, other = (integrated_cdf(law, steps + law.expectation) for law in (first, second))
    spread = max(np.interp(0, steps, base), np.interp(0, steps, other))
    slack = _TOLERANCE * spread + 1e-12 * np.abs(steps)
    in_bulk = {side for side in (-1, 1) if (side * (other - base) > slack).any()}
    sides = in_bulk | _wider_tails(first, second, spread)
    orders = {(): Order.EQUAL, (1,): Order.NOISIER, (-1,): Order.LESS_NOISY}
    centred = orders.get(tuple(sides), Order.INCOMPARABLE)
    is_level = math.isclose(
        first.expectation, second.expectation, rel_tol=1e-12, abs_tol=_TOLERANCE * spread
    )
    return Verdict(centred if is_level else Order.DIFFERENT_MEANS, centred, sides != in_bulk)


def landmarks(law: Law) -> Floats:
    """Points between which the distribution function is smooth, and changes little."""
    if (atoms := law.atoms) is not None:
        return atoms[0]
    return law.quantile(scipy.special.ndtr(np.linspace(-7, 7, 281)))


def integrated_cdf(law: Law, y: Floats) -> Floats:
    """The integral of the distribution function up to each y, which is E max(y - X, 0)."""
    marks = landmarks(law)
    edges = np.union1d(y, np.append(marks, marks[0] - np.ptp(marks) / 100 * _FAR))
    nodes, weights = np.polynomial.legendre.leggauss(8)
    halves = np.diff(edges) / 2
    with np.errstate(over="ignore"):
        pieces = law.cdf(edges[:-1, None] + halves[:, None] * (1 + nodes)) @ weights * halves
    return np.asarray(np.append(0, pieces.cumsum())[np.searchsorted(edges, y)])


def _wider_tails(first: Law, second: Law, spread: float) -> set[int]:
    """1 if the second law reaches further on some side, and -1 if the first does."""
    sides = set()
    for end, direction in enumerate((-1, 1)):
        base, other = (direction * (_ends(law)[end] - law.expectation) for law in (first, second))
        if base == other == math.inf and first.atoms is None and second.atoms is None:
            base, other = _last_densities(first, second, direction * spread)
            sides |= set() if math.isclose(base, other) else {1 if other > base else -1}
        elif not math.isclose(base, other, abs_tol=_TOLERANCE * spread):
            sides.add(1 if other > base else -1)
    return sides


def _ends(law: Law) -> tuple[float, float]:
    """The support, without values that are listed but never come up."""
    if (atoms := law.atoms) is None or math.isinf(law.support[1]):
        return law.support
    possible = atoms[0][atoms[1] > 0]
    return possible[0], possible[-1]


def _last_densities(first: Law, second: Law, step: float) -> tuple[float, float]:
    """Both densities at the furthest point where either is still a float."""
    with np.errstate(over="ignore"):
        both = np.array([law.pdf(law.expectation + step * _FAR**0.125) for law in (first, second)])
    base, other = both[:, np.flatnonzero(both.max(axis=0) > 1e-290)[-1]]
    return base, other
