"""Ways to choose an arm. Every one breaks ties uniformly at random."""

import math
from typing import NamedTuple

import numpy as np

from .compiling import Floats, Ints, compiled, compiled_apart, rarely, vectorised
from .leader import tree_of_counts
from .random import Random

ANSWER = 1 << 40


@compiled
def answer(arm: int) -> int:
    """What `select` returns to end the run and name `arm` as the best."""
    return ANSWER + arm


@vectorised
def largest(scores: Floats) -> float:
    top = -math.inf
    for arm in range(len(scores)):
        top = scores[arm] if scores[arm] > top else top
    return top


@vectorised
def total(values: Floats) -> float:
    result = 0.0
    for index in range(len(values)):
        result += values[index]
    return result


@compiled
def argmax(scores: Floats, rng: Random) -> int:
    """The arm with the highest score."""
    return best_and_second(scores, rng)[0]


@vectorised
def best_and_second(scores: Floats, rng: Random) -> tuple[int, float]:
    """The arm with the highest score, and the highest score among the other arms."""
    top, second = largest(scores), -math.inf
    ties = where = 0
    for arm in range(len(scores)):  # Free of branches, so that it too runs on vectors.
        is_top = scores[arm] == top
        ties += is_top
        where += arm if is_top else 0
        other = -math.inf if is_top else scores[arm]
        second = other if other > second else second
    return (where, second) if ties == 1 else (_one_of_tied(scores, top, ties, rng), top)


@compiled_apart
def _one_of_tied(scores: Floats, top: float, ties: int, rng: Random) -> int:
    if ties == 0:
        raise FloatingPointError("the scores of the arms are not numbers")
    if ties * ties > len(scores):  # Guessing then finds one sooner than counting does.
        while True:
            arm = rng.below(len(scores))
            if scores[arm] == top:
                return arm
    arm, skip = -1, rng.below(ties)
    while skip >= 0:
        arm += 1
        skip -= scores[arm] == top
    return arm


@compiled
def sample(probabilities: Floats, rng: Random) -> int:
    """An arm drawn with the given probabilities."""
    left = rng.uniform()
    arm = 0
    for passed in range(len(probabilities) - 1):
        left -= probabilities[passed]
        arm += left >= 0
    return arm


@compiled
def softmax(preferences: Floats, probabilities: Floats) -> None:
    """Fill `probabilities` in proportion to exp(preference), without overflow."""
    top = largest(preferences)
    for arm in range(len(preferences)):
        probabilities[arm] = _exp_of_negative(preferences[arm] - top)
    share = 1 / total(probabilities)
    for arm in range(len(preferences)):
        probabilities[arm] *= share


@compiled
def _exp_of_negative(x: float) -> float:
    """exp(x) to 13 digits, in arithmetic that runs on vectors as a library call cannot."""
    x = x if x > -600.0 else -600.0
    # Adding 1.5 * 2^52 rounds to a whole number, which then sits in the lowest bits.
    shifted = x * (1 / math.log(2)) + 1.5 * 2.0**52
    r = x - (shifted - 1.5 * 2.0**52) * math.log(2)
    square = r * r
    high = (1 / 40320 + r * (1 / 362880)) + square * (1 / 3628800 + r * (1 / 39916800))
    middle = (1 / 24 + r * (1 / 120)) + square * (1 / 720 + r * (1 / 5040))
    low = (1 + r) + square * (1 / 2 + r * (1 / 6))
    power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return float(power * (low + square * square * (middle + square * square * high)))


@compiled_apart
def sort_by_score(arms: Ints, count: int, scores: Floats) -> None:
    """Put the first `count` arms in order, best first. Shell's sort needs no memory."""
    stride = count
    while stride > 1:
        stride = (stride + 1) // 3
        for start in range(stride, count):
            arm, place = arms[start], start
            while place >= stride and scores[arms[place - stride]] < scores[arm]:
                arms[place] = arms[place - stride]
                place -= stride
            arms[place] = arm


class Urn(NamedTuple):
    """Draws arms in proportion to weights, in log K steps for a draw or a change of one weight."""

    sums: Floats  # A binary tree: node i sums nodes 2i and 2i + 1, and the second half are leaves.

    @classmethod
    def empty(cls, arms: int) -> "Urn":
        return cls(np.zeros(2 << (arms - 1).bit_length()))

    @classmethod
    def even(cls, arms: int) -> "Urn":
        return cls(tree_of_counts(arms).astype(float))

    def total_weight(self) -> float:
        return float(self.sums[1])

    def weight(self, arm: int) -> float:
        return float(self.sums[len(self.sums) // 2 + arm])

    def reweigh(self, arm: int, weight: float) -> None:
        node = len(self.sums) // 2 + arm
        self.sums[node] = weight
        while node > 1:
            weight += self.sums[node ^ 1]
            node >>= 1
            self.sums[node] = weight

    def fill_softmax(self, scores: Floats, sharpness: float) -> float:
        """Weigh each arm exp(sharpness (score - top)), and return that top score."""
        top, leaves = largest(scores), len(self.sums) // 2
        for arm in range(len(scores)):
            self.sums[leaves + arm] = _exp_of_negative((scores[arm] - top) * sharpness)
        for node in range(leaves - 1, 0, -1):
            self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1]
        return top

    def pick(self, rng: Random) -> int:
        leaves = len(self.sums) // 2
        while True:
            node, left = 1, rng.uniform() * self.sums[1]
            while node < leaves:
                below = self.sums[2 * node]
                right = left >= below
                left -= below if right else 0.0
                node = 2 * node + right
            if not rarely(self.sums[node] == 0):  # Rounding can land on an empty leaf.
                return node - leaves

    def shares(self, arms: int) -> Floats:
        shares: Floats = self.sums[len(self.sums) // 2 :][:arms] / self.sums[1]
        return shares
