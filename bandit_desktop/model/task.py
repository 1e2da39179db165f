"""What a policy is told before a run."""

from dataclasses import dataclass

from ..kernel.history import Ledger
from .goals import FixedConfidence, Goal
from .problems import Refusal
from .signal import Signal


@dataclass(frozen=True)
class Task:
    arms: int
    goal: Goal
    signal: Signal
    context_size: int = 0
    states: int = 0

    @property
    def observations(self) -> int:
        """How many fit within the goal's pulls; at least 1."""
        return max(1, self.goal.limit // self.signal.pulls_per_observation)

    @property
    def delta(self) -> float:
        """The chance of error that the goal allows."""
        return self.goal.delta if isinstance(self.goal, FixedConfidence) else 1.0

    def require_observations(self, least: int) -> None:
        """Refuse a budget that is too small, naming the least that works."""
        pulls = least * self.signal.pulls_per_observation
        if self.goal.limit < pulls:
            raise Refusal((), f"needs a budget of at least {pulls:,}, not {self.goal.limit:,}")

    def ledger(self) -> Ledger:
        unit = self.signal.bounds()[1] if self.signal.is_binary else 1.0
        return Ledger.blank(self.arms, self.signal.origin, unit)
