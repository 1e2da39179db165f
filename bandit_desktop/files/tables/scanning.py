"""One pass over every row. It works in small steps, so other threads run and it can be stopped."""

import csv
import io
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from .layout import Question
from .table import Row, Table
from .words import TOTAL, plain

Step = list[str]  # The cells of some rows, end to end. Each row is as wide as the header.
Progress = Callable[[float], object]  # Told the share done. It may raise, to stop the work.

MOST_CELLS = 30_000_000  # In the columns that are used.
MOST_TEXTS = 5_000_000
_REMEMBERED = 30_000  # Texts. Looking among more is slower than reading a repeat again.
_BLOCK = 30_000  # Bytes.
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
    def __init__(self, columns: Sequence[int], width: int) -> None:
        self.texts: list[str] = []
        self._columns, self._width, self._codes = columns, width, array("I")
        self._places = defaultdict[str, int](count().__next__)

    def add(self, step: Step) -> None:
        picked = [step[column :: self._width] for column in self._columns]
        cells = chain.from_iterable(zip(*picked, strict=True)) if len(picked) > 1 else picked[0]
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
    width = len(table.names)
    collectors = [_Collector(columns, width) for columns in groups]
    rows, last_steps = 0, deque[Step](maxlen=2)
    for step in (_parsed if b'"' in table.data else _split)(table, progress):
        for collector in collectors:
            collector.add(step)
        rows += len(step) // width
        last_steps.append(step)
        if (
            rows * sum(map(len, groups)) > MOST_CELLS
            or sum(len(c.texts) for c in collectors) > MOST_TEXTS
        ):
            limit = f"{MOST_CELLS:,} cells, or {MOST_TEXTS:,} if they seldom repeat"
            raise FileError(table.source, f"the columns used are past the limit of {limit}")
    cells = [collector.cells() for collector in collectors]
    tail = list(chain(*last_steps))
    last = [tail[start : start + width] for start in range(0, len(tail), width)]
    return Scan(cells, [rows - 1 - back for back in _totals(table, last)])


def _split(table: Table, progress: Progress) -> Iterator[Step]:
    """The rows below the header of a table with no quotes, three times as fast as by parsing."""
    text = io.TextIOWrapper(stream := io.BytesIO(table.data), "utf-8")
    width, mark, done = len(table.names), table.delimiter, table.header
    for _ in range(table.header):
        text.readline()
    while block := text.read(_BLOCK) + text.readline():
        block = block.removesuffix("\n")
        rows = block.count("\n") + 1
        # Line ends become cells of their own, whose places show whether every row is whole.
        step = block.replace("\n", f"{mark}\n{mark}").split(mark)
        ends = slice(width, None, width + 1)
        if len(step) + 1 == rows * (width + 1) and step[ends].count("\n") == rows - 1:
            del step[ends]
        else:
            step = _fitted(table, [line.split(mark) for line in block.split("\n")], done)
        done += rows
        progress(stream.tell() / len(table.data))
        yield step


def _parsed(table: Table, progress: Progress) -> Iterator[Step]:
    """The rows below the header of any table."""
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
            progress(stream.tell() / len(table.data))
            yield _fitted(table, step, done)
    except csv.Error:
        raise _open_quote(table, done + len(step) + 1) from None


def _open_quote(table: Table, row: int) -> FileError:
    return FileError(table.source, f'row {row}: a quote (") does not close at the end of its cell')


def _check_quotes(table: Table, step: list[Row], done: int) -> None:
    for at, row in enumerate(step):
        if any("\t" in cell and ("\n" in cell or "\r" in cell) for cell in row):
            raise _open_quote(table, done + at + 1)


def _fitted(table: Table, rows: list[Row], done: int) -> Step:
    width = len(table.names)
    for at, row in enumerate(rows if set(map(len, rows)) != {width} else ()):
        if len(row) > width and any(cell.strip() for cell in row[width:]):
            cause = (
                f"row {done + at + 1} has {len(row)} cells, and the header has {width}. "
                f"A cell that holds {table.delimiter!r} must be in quotes"
            )
            raise Question(table.source, cause, "--header-row, if the header is another row")
        rows[at] = row[:width] + [""] * (width - len(row))
    return list(chain.from_iterable(rows))


def _totals(table: Table, last: list[Row]) -> Iterator[int]:
    """How far from the end the rows are that a word such as "Total" marks, and no others."""
    for back, row in enumerate(reversed(last)):
        marks = [c for c, cell in enumerate(row) if len(cell) < 20 and TOTAL.fullmatch(plain(cell))]
        if any(
            max(sum(other[c] == row[c] for other in rows) for rows in (last, table.sample)) == 1
            for c in marks
        ):
            yield back
        elif any(cell.strip() for cell in row):
            return
