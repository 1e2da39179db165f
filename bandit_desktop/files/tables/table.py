"""A table's rows, and where its header is. Rows are numbered as a spreadsheet shows them."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from ...figures.intervals import listing
from ...model.distributions import MOST_ARMS
from ..errors import FileError
from .numbers import BAD, number
from .words import ROLES, levels_named, plain, tidy

Row = list[str]

MOST_COLUMNS = MOST_ARMS + 100
_HEAD_BYTES, _HEAD_ROWS = 300_000, 200
_HEADER_WITHIN = 30
_SAMPLES, _SAMPLE_BYTES, _SAMPLE_ROWS = 8, 30_000, 100


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # For messages.
    title: str
    data: bytes  # Delimited text in UTF-8.
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    chosen_header: int | None = None  # 0 says that there is none.

    @cached_property
    def delimiter(self) -> str:
        """The one that gives most rows the same width. Commas come late, as they may be decimal."""

        def agreement(delimiter: str) -> int:
            widths = Counter(len(row) for row in self._peek(0, delimiter) if len(row) > 1)
            return max(widths.values(), default=0)

        return "," if self.sheet else max("\t;,|", key=agreement)

    def reader(self, stream: io.BytesIO) -> Any:
        # Spreadsheets copy a cell that starts with a quote as it is, so tabs cannot be strict.
        return _reader(stream, self.delimiter, strict=self.delimiter != "\t")

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, from the very top."""
        rows = self._peek(0, self.delimiter)
        if not any(map(_filled, rows)):
            raise FileError(self.source, "is empty")
        if max(map(len, rows)) > MOST_COLUMNS:
            raise FileError(self.source, f"has more columns than the limit of {MOST_COLUMNS:,}")
        return rows

    @cached_property
    def header(self) -> int:
        """The number of the row that names the columns, or 0."""
        if self.chosen_header is None:
            return _find_header(self.head)
        if not 0 <= self.chosen_header <= len(self.head):
            raise FileError(self.source, f"the header must be within rows 1 to {len(self.head)}")
        return self.chosen_header

    @cached_property
    def labels(self) -> Row:
        """The header's cells, which are empty for columns with no name."""
        if self.header:
            return [tidy(cell)[:500] for cell in self.head[self.header - 1]]
        return [""] * max(map(len, self.head))

    @cached_property
    def names(self) -> Row:
        """A different name for each column."""
        seen: Counter[str] = Counter()
        names = []
        for column, label in enumerate(self.labels):
            seen[name := label or f"Column {column + 1}"] += 1
            names.append(name if seen[name] == 1 else f"{name[:490]} ({seen[name]})")
        return names

    def column(self, name: str) -> int:
        """Find a column by its name, however that is capitalised or spaced."""
        for form in (tidy, plain):
            found = [at for at, own in enumerate(self.names) if form(own) == form(name)]
            if len(found) == 1:
                return found[0]
        columns = listing(self.names, most=20)
        raise FileError(self.source, f"has no column {name!r}; its columns are {columns}")

    @cached_property
    def sample(self) -> list[Row]:
        """Rows from all through the table, which may be sorted, each as wide as the header."""
        width, rows = len(self.names), self.head[self.header :]
        if len(self.head) == _HEAD_ROWS:
            for part in range(1, _SAMPLES):
                later = self._peek(len(self.data) * part // _SAMPLES, self.delimiter, _SAMPLE_BYTES)
                rows += [row for row in later[1:_SAMPLE_ROWS] if len(row) == width]
        return [(row + [""] * width)[:width] for row in rows if _filled(row)]

    def _peek(self, start: int, delimiter: str, size: int = _HEAD_BYTES) -> list[Row]:
        rows: list[Row] = []
        with suppress(csv.Error):  # Reading every row will say what is wrong, and where.
            part = self.data[start : start + size].decode(errors="ignore").encode()
            rows.extend(islice(_reader(io.BytesIO(part), delimiter), _HEAD_ROWS))
        is_cut = start + size < len(self.data) and 1 < len(rows) < _HEAD_ROWS
        return rows[:-1] if is_cut else rows


def _reader(stream: io.BytesIO, delimiter: str, strict: bool = False) -> Iterator[Row]:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    return csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _find_header(rows: list[Row]) -> int:
    """Titles, notes on the export and names of groups of columns may all come before it."""
    fullest = max(map(_filled, rows[:_HEADER_WITHIN]))
    wide = [at for at, row in enumerate(rows[:_HEADER_WITHIN]) if 2 * _filled(row) > fullest]
    if not wide:
        return next(at for at, row in enumerate(rows) if _filled(row)) + 1

    def words(at: int) -> list[bool]:
        return [number(cell) == BAD for cell in rows[at][:50] if cell.strip()]

    def recurring(at: int) -> list[bool]:
        cells = [(column, cell) for column, cell in enumerate(rows[at][:50]) if cell.strip()]
        return [any([cell] == row[c : c + 1] for row in rows[at + 1 :]) for c, cell in cells]

    def merit(at: int) -> tuple[int, ...]:
        names = [plain(cell) for cell in rows[at][:50] if cell.strip()]
        known = sum(any(role.fullmatch(name) for role in ROLES) for name in names)
        is_named = all(words(at)) or len(levels_named(names)) > 2
        leads_on = any(map(_filled, rows[at + 1 : at + 2]))
        return known, is_named, len(set(names)), leads_on

    first = next(at for at in wide if _filled(rows[at]) == fullest)
    named = [at for at in wide if all(words(at)) and not any(recurring(at))]
    best = max(sorted({wide[0], first, *named}), key=merit)
    if any(merit(best)[:2]):
        return best + 1
    repeats = recurring(best)
    is_data = all(repeats) or any(map(all, zip(words(best), repeats, strict=True)))
    return 0 if is_data else best + 1
