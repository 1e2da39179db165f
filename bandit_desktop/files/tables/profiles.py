"""What a sample of each column looks like."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...kernel.compiling import Floats
from .numbers import BAD, ambiguous, number
from .table import Table
from .words import BOOKKEEPING, TOTAL, plain, tidy

_MOST_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Profile:
    column: int
    word: str  # Its plain name.
    cells: list[str]
    values: Floats  # Alongside the cells.

    def is_called(self, *roles: re.Pattern[str]) -> bool:
        return any(role.fullmatch(self.word) for role in roles)

    @cached_property
    def filled(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))

    @cached_property
    def distinct(self) -> int:
        return len({tidy(cell).casefold() for cell in set(self.cells)} - {""})

    @cached_property
    def numbers(self) -> Floats:
        return self.values[np.isfinite(self.values)]

    @property
    def is_numeric(self) -> bool:
        """A few bad cells do not make it text: they are to be reported."""
        return 2 * len(self.numbers) >= self.filled > 0

    @cached_property
    def is_whole(self) -> bool:
        """Counts may have marks between their thousands, which read as three decimals."""
        parted = [c for c, v in zip(self.cells, self.values.tolist(), strict=True) if v % 1 > 0]
        are_thousands = len(parted) == 0 or len(ambiguous(parted)) == len(parted)
        return self.is_numeric and are_thousands and self.numbers.min() >= 0

    @property
    def is_binary(self) -> bool:
        return self.is_numeric and set(self.numbers.tolist()) <= {0, 1}

    @property
    def repeats(self) -> bool:
        """It could name the arms of events."""
        return 2 <= self.distinct <= 0.75 * self.filled

    @cached_property
    def is_bookkeeping(self) -> bool:
        steps = np.diff(self.numbers[:20])
        counts_rows = len(steps) >= 6 and bool((steps == 1).all())
        return counts_rows or self.is_called(BOOKKEEPING, TOTAL) or self.word.endswith(" id")


def profiles(table: Table) -> list[Profile]:
    rows = [row for row in table.sample if not TOTAL.fullmatch(plain(row[0]))]
    rows = rows[:: 1 + len(rows) * len(table.names) // _MOST_CELLS]
    read = lru_cache(None)(lambda cell: number(cell) if len(cell) < 50 else BAD)
    columns = ([row[column] for row in rows] for column in range(len(table.names)))
    return [
        Profile(column, plain(label), cells, np.array([read(cell) for cell in cells]))
        for column, (label, cells) in enumerate(zip(table.labels, columns, strict=True))
    ]
