"""Text files, workbooks and pasted text, all brought to one form."""

import csv
import io
import zipfile
from contextlib import closing, suppress
from pathlib import Path

from ...engine.children import Child
from ...engine.failures import SimulationError
from ...model.spec import nearest
from ..disk import read_bytes
from ..errors import FileError
from ..experiments import decode
from .numbers import ambiguous
from .table import Table

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
MOST_MEGABYTES = 200  # For a workbook, once it is unpacked.
MOST_SHEET_CELLS = 10_000_000


def open_table(path: Path, sheet: str | None = None, child: Child | None = None) -> Table:
    """A workbook is read in `child`, so closing that interrupts it."""
    data = read_bytes(path, MOST_MEGABYTES)
    if path.suffix.lower() not in WORKBOOKS:
        if sheet:
            raise FileError(path, "is not a workbook, so it has no sheets")
        text = decode(data, path)
        del data  # Three copies of a large file would be one too many.
        return Table(str(path), path.stem, text.encode())
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_MEGABYTES * 10**6:
            raise FileError(path, f"unpacks to more than the limit of {MOST_MEGABYTES} MB")
    # The library cannot be interrupted, and fills in the whole rectangle around a sheet's cells.
    with closing(child or Child()) as process:
        try:
            table = process.call(_read_workbook, path, data, sheet)
        except SimulationError:
            raise FileError(path, "is damaged, or has cells too far apart to be read") from None
    if isinstance(table, FileError):
        raise table
    return table


def pasted_table(text: str) -> Table:
    if len(text) > MOST_MEGABYTES * 10**6:
        raise FileError("The pasted text", f"is larger than the limit of {MOST_MEGABYTES} MB")
    return Table("The pasted text", "Pasted data", text.encode(errors="replace"))


def _read_workbook(path: Path, data: bytes, wanted: str | None) -> Table | FileError:
    """Unless a sheet is named, take the first that holds a table of numbers."""
    import python_calamine as calamine

    try:
        book = calamine.load_workbook(io.BytesIO(data))
        listed = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        listed.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        names = tuple(sheet.name for sheet in listed)
        tables = []
        for name in names:
            if wanted and wanted.casefold() != name.casefold():
                continue
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if (sheet.total_height + 1) * (sheet.total_width + 1) > MOST_SHEET_CELLS:
                return FileError(path, f"has a sheet past the limit of {MOST_SHEET_CELLS:,} cells")
            text = io.StringIO()
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            csv.writer(text).writerows(map(_cell_text, row) for row in rows)
            tables.append(Table(str(path), path.stem, text.getvalue().encode(), name, names))
            if min(sheet.height, sheet.width + 1) > 2 and any(
                isinstance(cell, int | float) for row in rows for cell in row
            ):
                return tables[-1]
    except calamine.CalamineError as error:
        return FileError(path, f"cannot be read as a workbook: {error}")
    if not tables:
        return FileError(path, f"has no sheet {wanted!r}; {nearest(wanted or '', names)}")
    return max(tables, key=lambda table: len(table.data))


def _cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(getattr(cell, "value", cell))  # An error, such as #DIV/0!, has a value.
    text = repr(cell).removesuffix(".0")
    # A stored number is never in doubt, so 1.234 gets a fourth decimal.
    return f"{text}0" if text[-4:-3] == "." and ambiguous([text]) else text
