"""What a policy's estimates should approach. Under likes or stars that is not the arms' means."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ...kernel.compiling import Floats
from ...model.bandits.stationary import Arms, copies
from ...model.bandits.tables import TabledBandit
from ...model.distributions import Bernoulli, Normal
from ...model.experiment import Experiment
from ...model.laws import Law, with_noise
from ...model.signal import fit

_MOST_EXACT = 200  # More different means than this are interpolated.


class Truth:
    def __init__(self, experiment: Experiment) -> None:
        self._bandit, self._stages = experiment.bandit, experiment.task.signal.stages
        self.is_rated = experiment.task.signal.is_rated
        self.unit = "rating" if self.is_rated else "reward"
        self.name = "True mean rating" if self.is_rated else "True mean"
        self.name += " here" if experiment.bandit.context_size else ""

    def of(self, means: Floats) -> Floats:
        """The mean of what is seen of arms with these means (arms last). NaN where unknown."""
        bandit = self._bandit
        if not bandit.knows_means:
            return np.full_like(means, np.nan)
        if not self.is_rated:
            return means
        if isinstance(bandit, Arms) and bandit.is_uncertain:  # Each run draws the laws themselves.
            return np.full_like(means, np.nan)
        if bandit.laws is not None:
            return np.broadcast_to(self._listed, means.shape)
        if isinstance(bandit, TabledBandit):
            return np.apply_along_axis(lambda row: self._by_table[row.tobytes()], -1, means)
        known = np.unique(means)
        if len(known) > _MOST_EXACT:
            known = np.linspace(known[0], known[-1], _MOST_EXACT)
        return np.interp(means, known, self._rated([*map(self._arm_with, known.tolist())]))

    def _rated(self, arms: Sequence[Law]) -> Floats:
        _, seen = fit([with_noise(arm, self._bandit.noise) for arm in arms], self._stages)
        return np.array([law.expectation for law in seen])

    @cached_property
    def _listed(self) -> Floats:
        return self._rated(self._bandit.listed_arms() or ())

    @cached_property
    def _by_table(self) -> dict[bytes, Floats]:
        """A table is known by its means, so those that differ only in shape leave gaps."""
        assert isinstance(self._bandit, TabledBandit)
        tables: dict[bytes, Floats] = {}
        for arms, means in zip(self._bandit.tables, self._bandit.arm_tables().means, strict=True):
            rated, key = self._rated(copies(arms)), means.tobytes()
            tables[key] = np.where(tables.get(key, rated) == rated, rated, np.nan)
        return tables

    @cached_property
    def _arm_with(self) -> Callable[[float], Law]:
        """Bandits that work out their means scatter rewards around them in one of two ways."""
        typical = self._bandit.typical_arms()[0]
        if isinstance(typical, Normal):
            return lambda mean: typical.replace(mean=mean)
        return lambda mean: Bernoulli(p=min(max(mean, 0.0), 1.0))
