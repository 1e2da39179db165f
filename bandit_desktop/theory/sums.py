"""The chance that n draws of one discrete law sum to less than n draws of another.

It is the inverse transform of the n-th power of a moment generating function. Tilting both laws
until the sums are about level makes the event a common one, so that the integral keeps its digits
however small the chance, and needs about a hundred nodes however large n is. On a lattice the
trapezoid rule is then exact: it is the convolution, done by a discrete Fourier transform.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from ..kernel.compiling import Floats
from .solving import crossing

_NEGLIGIBLE = 30.0  # Terms below exp(-this) of the answer are left out.
_MOST_TERMS = 400_000  # Nodes times values, for an exact answer.
_MOST_SMOOTHED_NODES = 1024
_FINEST_LATTICE = 1e-6  # Of the range.


class Chance(NamedTuple):
    log: float
    is_exact: bool = True

    def complement(self) -> "Chance":
        return Chance(math.log1p(-math.exp(self.log)) if self.log < 0 else -math.inf, self.is_exact)


@dataclass(frozen=True, eq=False)
class Atoms:
    """Rising values, and the logarithms of their probabilities."""

    values: Floats
    logs: Floats

    @cached_property
    def weights(self) -> Floats:
        return np.exp(self.logs)

    @cached_property
    def mean(self) -> float:
        return float(self.weights @ self.values)

    @cached_property
    def deviations(self) -> Floats:
        return self.values - self.mean

    @property
    def variance(self) -> float:
        return float(self.weights @ self.deviations**2)

    def cumulant(self, tilt: float) -> float:
        """ln E exp(tilt (X - mean))."""
        powers = tilt * self.deviations
        if max(powers[0], powers[-1]) < 1:  # Rounding against 1 would be multiplied by n.
            return math.log1p(self.weights @ np.expm1(powers))
        return float(np.logaddexp.reduce(self.logs + powers))

    def tilted(self, tilt: float) -> "Atoms":
        logs = self.logs + tilt * self.deviations
        return Atoms(self.values, logs - np.logaddexp.reduce(logs))

    def log_characteristic(self, frequencies: Floats) -> Floats:
        """ln E exp(it (X - mean)), which is complex."""
        angles = np.outer(frequencies, self.deviations)
        less_one = -2 * np.sin(angles / 2) ** 2 @ self.weights + 1j * (
            np.sin(angles) @ self.weights
        )
        return np.asarray(scipy.special.log1p(less_one))


@dataclass(frozen=True, eq=False)
class Difference:
    """A draw of `ahead` less a draw of `behind`."""

    ahead: Atoms
    behind: Atoms

    @property
    def mean(self) -> float:
        return self.ahead.mean - self.behind.mean

    @property
    def variance(self) -> float:
        return self.ahead.variance + self.behind.variance

    @cached_property
    def span(self) -> float:
        return float(np.ptp(self.ahead.values) + np.ptp(self.behind.values))

    @cached_property
    def step(self) -> float:
        """The spacing of the lattice that the sums lie on, or 0 if there is none."""
        steps = np.concatenate([np.diff(self.ahead.values), np.diff(self.behind.values)])
        step = float(steps.min())
        while step > _FINEST_LATTICE * self.span:  # Euclid's algorithm.
            rests = np.abs(steps - np.round(steps / step) * step)
            if not (is_off := rests > 1e-9 * self.span).any():
                return self.span / round(self.span / step)
            step = float(rests[is_off].min())
        return 0.0

    def cumulant(self, tilt: float) -> float:
        return tilt * self.mean + self.ahead.cumulant(tilt) + self.behind.cumulant(-tilt)

    def tilted(self, tilt: float) -> "Difference":
        return Difference(self.ahead.tilted(tilt), self.behind.tilted(-tilt))

    def shortfall(self, n: int, on_lattice: bool = True) -> Chance:
        """The chance that the sum of n is negative, plus half the chance that it is 0."""
        least = self.ahead.values[0] - self.behind.values[-1]
        if abs(least) <= 1e-12 * self.span:
            return Chance(float(n * (self.ahead.logs[0] + self.behind.logs[-1])) - math.log(2))
        if least > 0:
            return Chance(-math.inf)
        if self.mean < 0:
            return Difference(self.behind, self.ahead).shortfall(n, on_lattice).complement()
        tilt = self._saddle(n)
        level = self.tilted(tilt)
        if on_lattice and self.step:
            points = 2 * math.ceil(level._period(n, -tilt, _NEGLIGIBLE) / self.step / 2) + 1
            count = level._lattice_nodes(n, self.step, points)
            if count * (len(self.ahead.values) + len(self.behind.values)) <= _MOST_TERMS:
                frequencies = _frequencies(count, points * self.step)
                kernel = self._lattice_kernel(n, tilt + 1j * frequencies) / points
                return Chance(n * self.cumulant(tilt) + level._invert(n, frequencies, kernel))
        period = level._period(n, -tilt, _NEGLIGIBLE / 2)  # A shorter one smooths less.
        frequencies, window = level._smoothed_nodes(n, period)
        kernel = -window / (tilt + 1j * frequencies) / period
        return Chance(n * self.cumulant(tilt) + level._invert(n, frequencies, kernel), False)

    def _saddle(self, n: int) -> float:
        """The negative tilt at which the integrand is flattest, allowing for its pole at 0."""

        def excess(log_size: float) -> float:
            size = math.exp(log_size)
            return self.tilted(-size).mean + 1 / (n * size)

        low = high = -math.log(self.span)
        while excess(low) <= 0:
            low, high = low - 2, low
        while excess(high) > 0:
            low, high = high, high + 2
        return -math.exp(crossing(excess, low, high, tolerance=1e-13))

    def _period(self, n: int, decay: float, negligible: float) -> float:
        """How far the sum may wrap round unnoticed, by Chernoff's bound on each side."""
        largest = 8 / max(8 / decay, math.sqrt(n * self.variance))
        rates: list[float] = [largest / 3**k for k in range(4)]
        return max(
            min((negligible + n * self.cumulant(side * t)) / t for t in rates) for side in (-1, 1)
        )

    def _lattice_nodes(self, n: int, step: float, points: int) -> int:
        """How many frequencies matter. Values one step apart bound the transform at the rest."""
        overlap = sum(
            (atoms.weights[1:] * atoms.weights[:-1])[np.diff(atoms.values) < 1.5 * step].sum()
            for atoms in (self.ahead, self.behind)
        )
        if 2 * n * overlap <= _NEGLIGIBLE:
            return points // 2 + 1
        return int(points * math.asin(math.sqrt(_NEGLIGIBLE / (2 * n * overlap))) / math.pi) + 1

    def _lattice_kernel(self, n: int, s: Floats) -> Floats:
        """The transform of the lattice points below 0, and of half the one at 0 if there is one."""
        offset = (self.behind.values[0] - self.ahead.values[0]) / self.step
        zero = n * (rest if abs(rest := offset - round(offset)) > 1e-9 else 0.0)
        if abs(zero - round(zero)) < 1e-7:
            return np.asarray(-1 / np.expm1(s * self.step) - 0.5)
        return np.asarray(-np.exp(s * self.step * (zero % 1)) / np.expm1(s * self.step))

    def _smoothed_nodes(self, n: int, period: float) -> tuple[Floats, Floats]:
        """Frequencies up to where the transform dies out, or else a window that fades it out."""
        frequencies = _frequencies(_MOST_SMOOTHED_NODES, period)
        is_dead = n * self._log_characteristic(frequencies[::32]).real < -_NEGLIGIBLE
        if is_dead.any():
            return frequencies[: 32 * is_dead.argmax()], np.ones(1)
        return frequencies, np.exp(-16 * (frequencies / frequencies[-1]) ** 6)

    def _log_characteristic(self, frequencies: Floats) -> Floats:
        both = self.ahead.log_characteristic(frequencies)
        both += self.behind.log_characteristic(-frequencies)
        return both + 1j * self.mean * frequencies

    def _invert(self, n: int, frequencies: Floats, kernel: Floats) -> float:
        logs = self._log_characteristic(frequencies)
        terms = (np.exp(n * logs.real) * np.exp(1j * n * logs.imag) * kernel).real
        return math.log(max(2 * terms.sum() - terms[0], 1e-300))


def _frequencies(count: int, period: float) -> Floats:
    return np.asarray(np.arange(count) * (2 * math.pi / period), float)
