"""What a policy is asked to do, and so what is measured."""

from abc import abstractmethod
from typing import ClassVar

from .spec import Kind, Number, Whole, setting

MOST_PULLS = 10**12


class Goal(Kind):
    measures: ClassVar[tuple[str, ...]]  # The first ranks the policies.

    @property
    @abstractmethod
    def limit(self) -> int:
        """The most pulls that a run may spend."""

    @property
    def tolerance(self) -> float:
        """How far below the best mean an answer may be and still count as right."""
        return 0.0


class Regret(Goal, kind="regret", title="Earn the most (regret)"):
    """Earn as much as possible while learning. Regret is what is lost by not always pulling the
    best arm."""

    measures = ("regret", "reward", "optimal")

    horizon: Whole = setting("Horizon", "Pulls in each run.", example=1000, ge=1, le=MOST_PULLS)

    @property
    def limit(self) -> int:
        return self.horizon


class FixedBudget(Goal, kind="fixed-budget", title="Find the best arm, on a budget"):
    """Spend a fixed number of pulls in any way, then name the best arm. Only the answer counts."""

    measures = ("error", "pulls")

    budget: Whole = setting(
        "Budget", "Total pulls, over all arms.", example=1000, ge=1, le=MOST_PULLS
    )

    @property
    def limit(self) -> int:
        return self.budget


class FixedConfidence(Goal, kind="fixed-confidence", title="Find the best arm, with confidence"):
    """Pull until sure enough, then name an arm that is best or nearly so. Fewer pulls win."""

    measures = ("pulls", "error", "unfinished")

    epsilon: Number = setting(
        "Tolerance ε", "An arm this close to the best is a right answer.", example=0.1, ge=0
    )
    delta: Number = setting(
        "Chance of error δ", "The promised most.", example=0.05, ge=1e-100, lt=1
    )
    max_pulls: Whole = setting(
        "Most pulls",
        "A run that gets this far stops, and counts as unfinished and wrong.",
        default=10**7,
        ge=1,
        le=MOST_PULLS,
        advanced=True,
    )

    @property
    def limit(self) -> int:
        return self.max_pulls

    @property
    def tolerance(self) -> float:
        return self.epsilon
