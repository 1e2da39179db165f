"""A ridge regression for each arm, updated in time that grows with the square of the features."""

import math
from typing import NamedTuple

import numpy as np

from .compiling import Floats


class Regressions(NamedTuple):
    """Holds each arm's A = L L' as the Cholesky factor L, and z = L⁻¹ b.

    Rotations fold each observation into both. Unlike updates of an inverse, they keep A positive
    definite and do not let rounding errors grow. Arms come last, so that they share vector steps.
    """

    origin: float  # Rewards are measured from here, so this is what is predicted at first.
    factors: Floats  # By row, column and arm; the diagonal holds reciprocals.
    targets: Floats  # z, by row and arm.
    solved: Floats  # L⁻¹ x.
    means: Floats  # x' A⁻¹ b, at the last context.
    variances: Floats  # x' A⁻¹ x.
    residual: Floats

    @classmethod
    def prior(cls, arms: int, size: int, ridge: float, origin: float) -> "Regressions":
        factors = np.repeat(np.eye(size)[:, :, None] / math.sqrt(ridge), arms, axis=2)
        (targets, solved), (means, variances) = np.zeros((2, size, arms)), np.zeros((2, arms))
        return cls(origin, factors, targets, solved, means, variances, np.zeros(size))

    def predict(self, context: Floats) -> None:
        factors, solved, arms = self.factors, self.solved, len(self.means)
        for arm in range(arms):
            self.means[arm], self.variances[arm] = self.origin, 0.0
        for row in range(len(context)):
            for arm in range(arms):
                solved[row, arm] = context[row]
            for column in range(row):
                for arm in range(arms):
                    solved[row, arm] -= factors[row, column, arm] * solved[column, arm]
            for arm in range(arms):
                value = solved[row, arm] = solved[row, arm] * factors[row, row, arm]
                self.means[arm] += value * self.targets[row, arm]
                self.variances[arm] += value * value

    def fit(self, arm: int, context: Floats, reward: float) -> None:
        size, residual = len(context), self.residual
        reward -= self.origin
        for row in range(size):
            residual[row] = context[row]
        for column in range(size):
            tangent = residual[column] * self.factors[column, column, arm]
            cosine = 1 / math.sqrt(1 + tangent * tangent)
            self.factors[column, column, arm] *= cosine
            for row in range(column + 1, size):
                entry = self.factors[row, column, arm]
                self.factors[row, column, arm] = cosine * (entry + tangent * residual[row])
                residual[row] = cosine * (residual[row] - tangent * entry)
            target = self.targets[column, arm]
            self.targets[column, arm] = cosine * (target + tangent * reward)
            reward = cosine * (reward - tangent * target)

    def means_at(self, contexts: Floats) -> Floats:
        """Predictions by context and arm. Plain Python."""
        upper, diagonal = self.factors.T.copy(), np.arange(len(self.residual))
        upper[:, diagonal, diagonal] = 1 / upper[:, diagonal, diagonal]
        coefficients = np.linalg.solve(upper, self.targets.T[:, :, None])[:, :, 0]
        return np.asarray(self.origin + contexts @ coefficients.T)
