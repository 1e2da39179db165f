"""What the columns of a table mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Literal

from ..errors import FileError

Mark = Literal[".", ","]


class Shape(Enum):
    EVENTS = "A row an event"
    LEVELS = "A row an arm, with counts per rating"
    TRIALS = "A row an arm, with successes and trials"
    WIDE = "A column an arm"


@dataclass(frozen=True)
class Layout:
    """Columns go by their position. What is left unset is for `propose` to fill in."""

    shape: Shape | None = None
    arm: int | None = None
    reward: int | None = None
    count: int | None = None  # How many events a row stands for.
    levels: Mapping[int, float] = field(default_factory=dict)  # The rating that a column counts.
    successes: int | None = None
    trials: int | None = None
    arms: tuple[int, ...] = ()
    replay: bool = False
    context: tuple[int, ...] = ()
    decimal: Mark | None = None
    skips_bad_cells: bool = False


class Question(FileError):
    """A table that can be read once the user has chosen. `options` are the ways to say so on the
    command line, and `layout` is as much as could be proposed."""

    def __init__(
        self, path: Path | str, cause: str, options: str, layout: Layout | None = None
    ) -> None:
        super().__init__(path, cause)
        self.options, self.layout = options, layout
