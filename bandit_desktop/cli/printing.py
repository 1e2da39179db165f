"""Findings and tables in a terminal."""

import re

import rich.box
import rich.table
from rich.console import Console

from ..figures.description import Page, Table


def print_page(page: Page) -> None:
    """Everything but the figures."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200  # A pipe has no edge to wrap at.
    for table in page.tables:
        console.print(_printable(table.title), style="bold")
        console.print(_grid(table))
        if table.caption:
            console.print(_printable(table.caption), style="dim", soft_wrap=True)
        console.print()
    for finding in page.findings:
        sentence = _printable(finding.sentence)
        if finding.is_warning:
            console.print(f"Warning: {sentence}", style="yellow", soft_wrap=True)
        else:
            console.print(sentence, soft_wrap=True)


def _grid(table: Table) -> rich.table.Table:
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in table.columns:
        justify = "right" if column.numeric else "left"
        grid.add_column(_printable(column.title), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in table.rows:
        grid.add_row(*(_printable(cell.text) for cell in row))
    return grid


def _printable(text: str) -> str:
    """Control characters in a user's names would be commands to the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
