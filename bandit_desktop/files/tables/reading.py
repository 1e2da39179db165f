"""Turns cells into names and numbers, and accounts for whatever is left out."""

import re
from collections.abc import Sequence

import numpy as np

from ...figures.intervals import counted, listing
from ...kernel.compiling import Flags, Floats, Ints
from ..errors import FileError
from .layout import Layout, Mark, Question
from .numbers import BAD, BLANK, MARKS, ambiguous, decimal_marks, number, numbers
from .scanning import Cells, Progress, scan
from .table import Table
from .words import tidy

_SCANNING = 0.75  # Its share of the work.


class Reading:
    """The chosen groups of columns, read through. `kept` marks the rows that are still in use,
    and `notes` are sentences on all that was skipped or assumed."""

    def __init__(
        self, table: Table, layout: Layout, groups: Sequence[Sequence[int]], progress: Progress
    ) -> None:
        self.table, self.layout, self._progress = table, layout, progress
        self.notes: list[str] = []
        found = scan(table, groups, lambda share: progress(_SCANNING * share))
        self.groups = found.groups
        self.kept: Flags = np.ones(len(self.groups[0].codes), bool)
        self._note_surroundings()
        self.skip(np.isin(np.arange(len(self.kept)), found.totals), "of totals")
        self.skip(self._empty_rows(), "with nothing in the columns used")
        if not self.kept.any():
            raise FileError(table.source, "has no data below its header")

    def row_number(self, index: int) -> str:
        return str(self.table.header + 1 + index)

    def skip(self, rows: Flags, reason: str) -> None:
        found = np.flatnonzero(rows & self.kept)
        self.kept[found] = False
        if len(found):
            first = [self.row_number(row) for row in found[:3]]
            where = f"{', '.join(first)}, …" if len(found) > 3 else listing(first)
            rows_word = "row" if len(found) == 1 else "rows"
            self.notes.append(
                f"Skipped {counted(len(found), 'row')} {reason} ({rows_word} {where})."
            )

    def names(self, cells: Cells, most: int) -> tuple[list[str], Ints]:
        """The different names in a column, and each row's place among them, or -1 for a blank.

        Names that differ only in case or spacing are one, and go by their commonest spelling.
        """
        uses = np.bincount(cells.codes[self.kept, 0], minlength=len(cells.texts))
        spellings: dict[str, list[int]] = {}
        for code in np.flatnonzero(uses)[: 10 * most].tolist():
            if name := tidy(cells.texts[code]):
                spellings.setdefault(re.sub(r"^(\d+)\.0$", r"\1", name.casefold()), []).append(code)
        if len(spellings) > most or np.count_nonzero(uses) > 10 * most:
            column = self.table.names[cells.columns[0]]
            cause = f"column {column} has more different values than the limit of {most:,}"
            raise FileError(self.table.source, cause)
        names, places, merged = [], np.full(len(cells.texts), -1), []
        for place, codes in enumerate(spellings.values()):
            places[codes] = place
            names.append(tidy(cells.texts[max(codes, key=uses.__getitem__)])[:500])
            if others := {tidy(cells.texts[code])[:500] for code in codes} - {names[-1]}:
                merged.append(f"{min(others)} as {names[-1]}")
        if merged:
            self.notes.append(f"Counted {listing(merged, most=4)}.")
        return names, places[cells.codes[:, 0]]

    def values(self, cells: Cells, *, are_counts: bool = False) -> Floats:
        """The number in each of the texts, or NaN for a missing one."""
        decimal, parts = self.layout.decimal or self._decimal(cells, are_counts), []
        for batch in cells.batches():
            parts.append(numbers(batch, decimal))
            self._progress(
                _SCANNING + (0.95 - _SCANNING) * len(parts) * 2000 / (len(cells.texts) + 2000)
            )
        values = np.concatenate(parts)
        self.reject(cells, (values == BAD)[cells.codes], "is not a number")
        values[values == BAD] = BLANK
        if not are_counts and any("%" in "".join(batch) for batch in cells.batches()):
            bare = np.array(["%" not in text for text in cells.texts]) & (np.abs(values) > 1)
            self.reject(cells, bare[cells.codes], "has no % sign, though other cells do")
            values[bare] = BLANK
        return values

    def reject(self, cells: Cells, bad: Flags, fault: str) -> None:
        """Stop at the first of these cells, or note them all if the user would rather skip them."""
        bad = bad & self.kept[:, None]
        if not (total := int(bad.sum())):
            return
        first = f"{self._describe(cells, bad)} {fault}"
        if not self.layout.skips_bad_cells:
            more = f" (the first of {total:,} such cells)" if total > 1 else ""
            raise Question(
                self.table.source, first + more, "--skip-bad-cells to leave such cells out"
            )
        self.notes.append(f"Left out {counted(total, 'bad cell')}, starting at {first}.")

    def _describe(self, cells: Cells, where: Flags) -> str:
        row, column = divmod(int(where.argmax()), where.shape[1])
        text, name = cells.texts[cells.codes[row, column]], self.table.names[cells.columns[column]]
        return f"row {self.row_number(row)}, column {name}: “{tidy(text)[:40]}”"

    def _decimal(self, cells: Cells, are_counts: bool) -> Mark:
        """Settle what 1,000 or 1.234 means by the other cells, and failing that, ask."""
        used = {mark for batch in map("".join, cells.batches()) for mark in MARKS if mark in batch}
        if not used:
            return "."
        if len(used) == 1 and used in map(decimal_marks, cells.batches()):
            return used.pop()  # By far the commonest case, and known after a few cells.
        shown = set[Mark]().union(*map(decimal_marks, cells.batches()))
        doubtful = {text for batch in cells.batches() for text in ambiguous(batch)}
        where = (
            np.array([text in doubtful for text in cells.texts])[cells.codes] if doubtful else None
        )
        if where is None or not (where := where & self.kept[:, None]).any():
            return "," if shown == {","} else "."
        text = cells.texts[cells.codes.flat[where.argmax()]]
        if not shown and are_counts and not where[self.kept].all() and "%" not in text:
            shown = {"," if "." in text else "."}  # Some counts would not have decimals alone.
        if not shown and self.table.delimiter == "," and not self.table.sheet and "." in text:
            shown = {"."}  # Where commas are decimal, spreadsheets separate cells by semicolons.
        cell = self._describe(cells, where)
        if len(shown) != 1:
            low, high = sorted(number(text, mark) for mark in (".", ","))
            cause = f"{cell} may mean {low:g} or {high:g}. Which is the decimal mark?"
            raise Question(self.table.source, cause, "--decimal point or --decimal comma")
        decimal = shown.pop()
        self.notes.append(f"Read {cell} as {number(text, decimal):g}, and others like it alike.")
        return decimal

    def _empty_rows(self) -> Flags:
        empty = np.ones(len(self.kept), bool)
        for cells in self.groups:
            if not empty.any():
                break
            codes = (
                np.unique(cells.codes[empty]).tolist()
                if not empty.all()
                else range(len(cells.texts))
            )
            blanks = [code for code in codes if not cells.texts[code].strip()]
            empty &= np.isin(cells.codes, blanks).all(axis=1)
        return empty

    def _note_surroundings(self) -> None:
        table = self.table
        if len(table.sheets) > 1:
            self.notes.append(f"Read the sheet {table.sheet}, one of {len(table.sheets)}.")
        if not table.header:
            self.notes.append("No row names the columns, so the first row is data.")
        elif table.header > 1:
            self.notes.append(f"Skipped {counted(table.header - 1, 'row')} above the header.")
        elif all(number(label) != BAD for label in table.labels):
            self.notes.append("Took row 1 for the header, although it holds only numbers.")
