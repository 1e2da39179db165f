"""A ridge regression for each arm, updated in time that grows with the square of the features."""

import math
from typing import NamedTuple

import numpy as np

from .compiling import Floats


class Regressions(NamedTuple):
    """Holds each arm's A⁻¹ as R'R, with R lower triangular, and its coefficients A⁻¹ b.

    Updating this square root, and not the inverse itself, keeps A⁻¹ positive definite however long
    the run. Arms come last in each array, so that one long vector loop serves them all.
    """

    origin: float  # Rewards are measured from here, so this is what is predicted at first.
    roots: Floats  # R by column, and then by row × K + arm.
    coefficients: Floats  # By feature and arm.
    whitened: Floats  # R x, by row × K + arm.
    gain: Floats  # A⁻¹ x.
    means: Floats  # x' A⁻¹ b, at the last context.
    variances: Floats  # x' A⁻¹ x.

    @classmethod
    def prior(cls, arms: int, size: int, ridge: float, origin: float) -> "Regressions":
        roots = np.repeat(np.eye(size) / math.sqrt(ridge), arms, axis=1)
        vectors = (np.zeros(length) for length in (size * arms, size, arms, arms))
        return cls(origin, roots, np.zeros((size, arms)), *vectors)

    def predict(self, context: Floats) -> None:
        for arm in range(len(self.means)):
            mean = self.origin
            for feature in range(len(context)):
                mean += context[feature] * self.coefficients[feature, arm]
            self.means[arm] = mean

    def predict_with_variances(self, context: Floats) -> None:
        self.predict(context)
        arms, whitened = len(self.means), self.whitened
        for place in range(len(whitened)):
            whitened[place] = context[0] * self.roots[0, place]
        for column in range(1, len(context)):
            x = context[column]
            for place in range(column * arms, len(whitened)):
                whitened[place] += x * self.roots[column, place]
        for arm in range(arms):
            variance = 0.0
            for row in range(len(context)):
                variance += whitened[row * arms + arm] ** 2
            self.variances[arm] = variance

    def fit(self, arm: int, context: Floats, reward: float) -> None:
        """Fold in one observation, by a rotation for each row of R."""
        roots, gain, error, scale = self.roots, self.gain, reward - self.origin, 1.0
        for row in range(len(context)):
            place, whitened, gain[row] = row * len(self.means) + arm, 0.0, 0.0
            for column in range(row + 1):
                whitened += roots[column, place] * context[column]
            lean, grown = whitened / scale, scale + whitened * whitened
            shrink, scale = math.sqrt(scale / grown), grown
            for column in range(row + 1):
                entry = roots[column, place]
                roots[column, place] = shrink * (entry - lean * gain[column])
                gain[column] += whitened * entry
            error -= context[row] * self.coefficients[row, arm]
        for feature in range(len(context)):
            self.coefficients[feature, arm] += gain[feature] * (error / scale)

    def means_at(self, contexts: Floats) -> Floats:
        """Predictions by context and arm. Plain Python."""
        return self.origin + contexts @ self.coefficients
