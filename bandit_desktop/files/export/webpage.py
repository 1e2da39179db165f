"""A report as one HTML file, with no script and nothing to fetch."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape

from ...figures.description import Cell, Column, Figure, Finding, Page, Table
from ...figures.palette import PRINT
from ..examples import RESOURCES
from .picture import picture
from .report import Report

_MOST_ROWS = 200
_MOST_OPEN_ROWS, _FIRST_ROWS = 32, 12  # Of a longer table, only the first are shown unasked.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_ROLES = ("paper", "window", "grid", "border", "ink", "muted", "accent", "warning")


def webpage(report: Report) -> str:
    colours = " ".join(f"--{role}: {getattr(PRINT, role)};" for role in _ROLES)
    style = (RESOURCES / "report.css").read_text("utf-8")
    sections = (line for heading, page in report.pages.items() for line in _section(heading, page))
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        _element("title", report.title),
        f"<style>\n:root {{ {colours} }}\n{style}</style>\n<main>",
        _element("h1", report.title),
        _element("p", report.notes, "notes"),
        *sections,
        _element("h2", report.settings.title),
        *_table(report.settings),
        "<details><summary>The experiment file, to repeat all this</summary>",
        _element("pre", report.experiment_file),
        "</details>",
        _element("footer", f"Simulated with Bandit Desktop {report.version}."),
        "</main>\n</html>\n",
    ]
    return "\n".join(filter(None, lines))


def _element(tag: str, text: str, role: str = "") -> str:
    opening = f'{tag} class="{role}"' if role else tag
    return f"<{opening}>{escape(text)}</{tag}>" if text else ""


def _section(heading: str, page: Page) -> Iterator[str]:
    """Conclusions come first, then what they rest on."""
    yield _element("h2", heading)
    yield from map(_finding, page.findings)
    for table in page.tables:
        yield _element("h3", table.title)
        if len(table.rows) > _MOST_OPEN_ROWS:
            yield from _table(table, _FIRST_ROWS)
            yield "<details><summary>More rows</summary>"
            yield from _table(table)
            yield "</details>"
        else:
            yield from _table(table)
    for figure in page.figures:
        yield from _figure(figure)


def _finding(finding: Finding) -> str:
    return _element("p", finding.sentence, "finding warning" if finding.is_warning else "finding")


def _figure(figure: Figure) -> Iterator[str]:
    drawing = b64encode(picture(figure, "svg", bare=True)).decode()
    yield "<figure>"
    yield _element("h3", figure.title)
    yield f'<img alt="{escape(figure.title)}" src="data:image/svg+xml;base64,{drawing}">'
    yield _element("figcaption", figure.caption)
    yield "</figure>"


def _table(table: Table, most: int = _MOST_ROWS) -> Iterator[str]:
    yield f'<div class="table {escape(table.key)}"><table>'
    yield f"<thead><tr>{''.join(map(_heading, table.columns))}</tr></thead>"
    for cells in table.rows[:most]:
        yield f"<tr>{''.join(map(_cell, cells, table.columns))}</tr>"
    yield "</table></div>"
    if len(table.rows) > most:
        yield _element("p", f"The first {most} of {len(table.rows):,} rows.", "caption")
    yield _element("p", table.caption, "caption")


def _heading(column: Column) -> str:
    return f'<th{_alignment(column)} title="{escape(column.help)}">{escape(column.title)}</th>'


def _cell(cell: Cell, column: Column) -> str:
    text = _element("strong", cell.text) if cell.strong else escape(cell.text)
    if cell.colour is not None:
        text = (
            f'<span class="swatch" style="background: {PRINT.resolve(cell.colour)}"></span>{text}'
        )
    return f"<td{_alignment(column)}>{text}</td>"


def _alignment(column: Column) -> str:
    return ' class="number"' if column.numeric else ""
