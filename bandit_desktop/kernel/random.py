"""A random stream that is seeded and drawn from inside compiled code."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .compiling import Floats, Ints, compiled, compiled_apart, rarely

_LAYERS = 256
_NORMAL_TAIL = 3.6541528853610088


def _ziggurat() -> tuple[Floats, Floats]:
    """Right edges and heights of equal-area layers under the normal (Marsaglia and Tsang 2000)."""
    foot = math.exp(-(_NORMAL_TAIL**2) / 2)
    area = _NORMAL_TAIL * foot + math.sqrt(math.pi / 2) * math.erfc(_NORMAL_TAIL / math.sqrt(2))
    edges = [area / foot, _NORMAL_TAIL]
    while len(edges) < _LAYERS:
        edges.append(math.sqrt(-2 * math.log(math.exp(-(edges[-1] ** 2) / 2) + area / edges[-1])))
    edges.append(0.0)
    return np.array(edges), np.array([math.exp(-edge * edge / 2) for edge in edges])


_NORMAL_EDGES, _NORMAL_HEIGHTS = _ziggurat()


class Random(NamedTuple):
    """Doty-Humphrey's SFC64 generator, word for word the same stream as NumPy's."""

    words: NDArray[np.uint64]

    @classmethod
    def unseeded(cls) -> "Random":
        return cls(np.zeros(4, np.uint64))

    def reseed(self, seed: int, run: int, stream: int) -> None:
        _reseed(self, seed, run, stream)

    def bits(self) -> Any:
        a, b, c, counter = self.words[0], self.words[1], self.words[2], self.words[3]
        result = a + b + counter
        self.words[0] = b ^ (b >> np.uint64(11))
        self.words[1] = c + (c << np.uint64(3))
        self.words[2] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + result
        self.words[3] = counter + np.uint64(1)
        return result

    def uniform(self) -> float:
        """A number in [0, 1)."""
        return float(np.int64(self.bits() >> np.uint64(11))) * 2.0**-53

    def coin(self, chance: float) -> float:
        """1 with this chance, and otherwise 0."""
        return 1.0 if self.uniform() < chance else 0.0

    def below(self, count: int) -> int:
        """One of 0, 1, ..., count - 1."""
        return int(self.uniform() * count)

    def shuffle(self, items: Ints) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def normal(self) -> float:
        layer, x = _normal_point(self)
        if rarely(abs(x) >= _NORMAL_EDGES[layer + 1]):
            return _normal_from_edge(self, layer, x)
        return x

    def exponential(self) -> float:
        return -math.log(1 - self.uniform())

    def gamma(self, shape: float) -> float:
        """Never 0, so that ratios of draws are defined."""
        return _gamma(self, shape)

    def beta(self, a: float, b: float) -> float:
        x = _gamma(self, a)
        return x / (x + _gamma(self, b))

    def poisson(self, mean: float) -> float:
        """Inversion for small means, and Hörmann's (1993) transformed rejection for large ones."""
        if mean < 10:
            count, term = 0.0, math.exp(-mean)
            left = self.uniform() - term
            while left >= 0 and term > 0:
                count += 1
                term *= mean / count
                left -= term
            return count
        b = 0.931 + 2.53 * math.sqrt(mean)
        a = -0.059 + 0.02483 * b
        while True:
            u, v = self.uniform() - 0.5, self.uniform()
            edge = 0.5 - abs(u)
            count = float(np.floor((2 * a / edge + b) * u + mean + 0.43))
            if edge >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
                return count
            height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b)
            log_mass = count * math.log(mean) - mean - math.lgamma(count + 1)
            if count >= 0 and math.log(height) <= log_mass:
                return count


@compiled
def _mix(word: Any) -> Any:
    """SplitMix64's step, which sends neighbouring numbers far apart."""
    word += np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@compiled_apart
def _reseed(rng: Random, seed: int, run: int, stream: int) -> None:
    rng.words[0] = _mix(np.uint64(seed))
    rng.words[1] = _mix(np.uint64(run) ^ rng.words[0])
    rng.words[2] = _mix(np.uint64(stream) ^ rng.words[1])
    rng.words[3] = 1
    for _ in range(12):
        rng.bits()


@compiled
def _normal_point(rng: Random) -> tuple[int, float]:
    bits = np.int64(rng.bits())
    layer = bits & (_LAYERS - 1)
    return int(layer), (bits >> 11) * 2.0**-52 * _NORMAL_EDGES[layer]


@compiled_apart
def _normal_from_edge(rng: Random, layer: int, x: float) -> float:
    """The one point in a hundred that is not surely under the density."""
    while abs(x) >= _NORMAL_EDGES[layer + 1]:
        while layer == 0:
            excess = -math.log(1 - rng.uniform()) / _NORMAL_TAIL
            if -2 * math.log(1 - rng.uniform()) > excess * excess:
                return math.copysign(_NORMAL_TAIL + excess, x)
        low, high = _NORMAL_HEIGHTS[layer], _NORMAL_HEIGHTS[layer + 1]
        if low + (high - low) * rng.uniform() < math.exp(-x * x / 2):
            break
        layer, x = _normal_point(rng)
    return x


@compiled_apart
def _gamma(rng: Random, shape: float) -> float:
    if rarely(shape < 1):
        boost = rng.uniform() ** (1 / shape)
        return gamma_from_one(rng, shape + 1) * (boost if boost > 1e-290 else 1e-290)
    return gamma_from_one(rng, shape)


@compiled
def gamma_from_one(rng: Random, shape: float) -> float:
    """Marsaglia and Tsang's (2000) method, for a shape of 1 or more.

    The series of its log acceptance ratio is at least -z⁴ / (108 d min(1, root)). That squeeze
    tightens as the shape grows, so the logarithms are almost never needed.
    """
    d = shape - 1 / 3
    c = 1 / math.sqrt(9 * d)
    while True:
        z = rng.normal()
        root, square, u = 1 + c * z, z * z, rng.uniform()
        v = root * root * root
        if not rarely(u * 108 * d * (root if root < 1 else 1.0) <= square * square):
            return d * v
        if root > 0 and math.log(1 - u) < square / 2 + d * (1 - v + math.log(v)):
            return d * v
