"""One pass over every row. It works in small steps, so other threads run and it can be stopped."""

import csv
import io
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from .layout import Question
from .table import Row, Table
from .words import TOTAL, plain

Progress = Callable[[float], object]  # Told the share done. It may raise, to stop the work.

MOST_CELLS = 30_000_000  # In the columns that are used.
MOST_TEXTS = 5_000_000
_REMEMBERED = 30_000  # Texts. Looking among more is slower than reading a repeat again.
_STEP = 250  # Rows. So few are freed before they can set off the garbage collector.


@dataclass(frozen=True, eq=False)
class Cells:
    """Some columns. A text that recurs is held, and later understood, only once."""

    columns: Sequence[int]
    texts: list[str]
    codes: NDArray[np.uint32]  # By row and column, the place in `texts`.

    def batches(self) -> Iterator[list[str]]:
        return (self.texts[start : start + 2000] for start in range(0, len(self.texts), 2000))


@dataclass(frozen=True, eq=False)
class Scan:
    groups: list[Cells]
    totals: list[int]  # Rows at the foot, counted from 0 like the codes, that sum up the others.


class _Collector:
    def __init__(self, columns: Sequence[int]) -> None:
        self.texts: list[str] = []
        self._columns, self._pick, self._codes = columns, itemgetter(*columns), array("I")
        self._places = defaultdict[str, int](count().__next__)

    def add(self, rows: list[Row]) -> None:
        picked: Any = map(self._pick, rows)
        cells = chain.from_iterable(picked) if len(self._columns) > 1 else picked
        self._codes.fromlist(list(map(self._places.__getitem__, cells)))
        if len(self._places) > _REMEMBERED:
            self.texts.extend(self._places)
            self._places.clear()

    def cells(self) -> Cells:
        self.texts.extend(self._places)
        codes = np.frombuffer(self._codes, np.uint32).reshape(-1, len(self._columns))
        return Cells(self._columns, self.texts, codes)


def scan(table: Table, groups: Sequence[Sequence[int]], progress: Progress) -> Scan:
    """Collect the cells below the header, for each group of columns."""
    collectors = [_Collector(columns) for columns in groups]
    rows, last_steps = 0, deque[list[Row]](maxlen=2)
    for step in _steps(table, progress):
        for collector in collectors:
            collector.add(step)
        rows += len(step)
        last_steps.append(step)
        if (
            rows * sum(map(len, groups)) > MOST_CELLS
            or sum(len(c.texts) for c in collectors) > MOST_TEXTS
        ):
            limit = f"{MOST_CELLS:,} cells, or {MOST_TEXTS:,} if they seldom repeat"
            raise FileError(table.source, f"the columns used are past the limit of {limit}")
    cells = [collector.cells() for collector in collectors]
    return Scan(cells, [rows - 1 - back for back in _totals(table, list(chain(*last_steps)))])


def _steps(table: Table, progress: Progress) -> Iterator[list[Row]]:
    """The rows below the header, a few at a time, each exactly as wide as the header."""
    stream, width = io.BytesIO(table.data), len(table.names)
    reader, size = table.reader(stream), max(1, min(_STEP, 20_000 // width))
    done, step = 0, list[Row]()
    try:
        step.extend(islice(reader, table.header))
        while True:
            done, step, lines = done + len(step), [], reader.line_num
            step.extend(islice(reader, size))
            if not step:
                return
            if table.delimiter == "\t" and reader.line_num - lines > len(step):
                _check_quotes(table, step, done)
            if set(map(len, step)) != {width}:
                step = [_fitted(table, row, done + at + 1) for at, row in enumerate(step)]
            progress(stream.tell() / len(table.data))
            yield step
    except csv.Error:
        raise _open_quote(table, done + len(step) + 1) from None


def _open_quote(table: Table, row: int) -> FileError:
    return FileError(
        table.source, f'row {row:,}: a quote (") does not close at the end of its cell'
    )


def _check_quotes(table: Table, step: list[Row], done: int) -> None:
    for at, row in enumerate(step):
        if any("\t" in cell and ("\n" in cell or "\r" in cell) for cell in row):
            raise _open_quote(table, done + at + 1)


def _fitted(table: Table, row: Row, number: int) -> Row:
    width = len(table.names)
    if any(cell.strip() for cell in row[width:]):
        cause = (
            f"row {number:,} has {len(row)} cells, and the header has {width}. "
            f"A cell that holds {table.delimiter!r} must be in quotes"
        )
        raise Question(table.source, cause, "--header-row, if the header is another row")
    return (row + [""] * width)[:width]


def _totals(table: Table, last: list[Row]) -> Iterator[int]:
    """How far from the end the rows are that a word such as "Total" marks, and no others."""
    for back, row in enumerate(reversed(last)):
        marks = [c for c, cell in enumerate(row) if len(cell) < 20 and TOTAL.fullmatch(plain(cell))]
        if any(sum(other[c] == row[c] for other in chain(last, table.sample)) <= 2 for c in marks):
            yield back
        elif any(cell.strip() for cell in row):
            return
