"""Bandits that switch between several tables of arms."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from ...kernel.compiling import Floats, Ints, constant, int_cell
from ...kernel.random import Random
from ...kernel.rewards import RewardTable
from ..distributions import Distribution
from ..laws import Law
from ..problems import Refusal, within
from .base import Bandit, Scene
from .stationary import check_arm_count, copies, means_of, names_of

MOST_ROWS = 100_000


class ArmTables(NamedTuple):
    rows: RewardTable  # One table after another.
    means: Floats  # By table, then arm.
    bests: Floats
    current: Ints

    def turn_to(self, scene: Scene, table: int) -> None:
        self.current[0] = table
        for arm in range(len(scene.means)):
            scene.means[arm] = self.means[table, arm]
        scene.best[0] = self.bests[table]

    def draw(self, scene: Scene, arm: int, rng: Random) -> float:
        return self.rows.draw_row(self.current[0] * len(scene.means) + arm, scene.means[arm], rng)


class TabledBandit(Bandit):
    """The arms take their names from the first table."""

    is_stationary = False
    tables_field: ClassVar[str]  # Holds the entries, each of which has `arms`.

    @property
    def tables(self) -> list[tuple[Distribution, ...]]:
        return [entry.arms for entry in getattr(self, self.tables_field)]

    def check(self) -> None:
        for index, arms in enumerate(self.tables):
            with within(self.tables_field, index):
                check_arm_count(arms)
                if (count := sum(arm.count for arm in arms)) != self.size:
                    raise Refusal("arms", f"needs {self.size} arms like the first, not {count}")
        if self.size * len(self.tables) > MOST_ROWS:
            raise Refusal(self.tables_field, f"may hold at most {MOST_ROWS:,} arms in all")

    @cached_property
    def size(self) -> int:
        return sum(arm.count for arm in self.tables[0])

    @property
    def names(self) -> Sequence[str]:
        return names_of(self.tables[0])

    def typical_arms(self) -> Sequence[Law]:
        return [arm for arms in self.tables for arm in arms]

    def arm_tables(self) -> ArmTables:
        tables = [copies(arms) for arms in self.tables]
        means = constant([means_of(arms) for arms in tables])
        rows = RewardTable.of([arm.recipe() for arms in tables for arm in arms])
        return ArmTables(rows, means, constant(means.max(axis=1)), int_cell())
