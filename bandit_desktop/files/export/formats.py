"""Which formats there are, and what can be written in each."""

from pathlib import Path

from ...figures.description import Figure, Table
from ..disk import replacing
from ..errors import FileError
from .numbers import figure_csv, table_csv
from .report import Report
from .tables import latex, markdown

Exportable = Figure | Table | Report

#: A format is known by its suffix.
FORMATS = {
    "png": "PNG image",
    "svg": "SVG drawing",
    "pdf": "PDF document",
    "csv": "CSV table",
    "md": "Markdown table",
    "tex": "LaTeX table",
    "html": "HTML report",
}
_FITTING = {Figure: ("png", "svg", "pdf", "csv"), Table: ("csv", "md", "tex"), Report: ("html",)}


def formats_of(item: Exportable) -> tuple[str, ...]:
    return _FITTING[type(item)]


def render(item: Exportable, format: str, bare: bool = False) -> bytes:
    """The contents of a file. A `bare` picture has no title or caption, as papers set their own."""
    match item, format:
        case Figure(), "png" | "svg" | "pdf":
            from .picture import picture

            return picture(item, format, bare)
        # Spreadsheets read UTF-8 only after its signature.
        case Figure(), "csv":
            return figure_csv(item).encode("utf-8-sig")
        case Table(), "csv":
            return table_csv(item).encode("utf-8-sig")
        case Table(), "md":
            return markdown(item).encode()
        case Table(), "tex":
            return latex(item).encode()
        case Report(), "html":
            from .webpage import webpage

            return webpage(item).encode()
    raise ValueError(f"a {type(item).__name__.lower()} cannot be written as {format}")


def format_for(item: Exportable, path: Path) -> str:
    """The format that a file's name asks for. Raises FileError if it does not fit the item."""
    format = path.suffix.lower().removeprefix(".")
    if format not in formats_of(item):
        choices = ", ".join(f".{choice}" for choice in formats_of(item))
        raise FileError(path, f"the name of a {type(item).__name__.lower()} must end in {choices}")
    return format


def write(contents: bytes, path: Path) -> None:
    with replacing(path) as file:
        file.write(contents)


def save(item: Exportable, path: Path | str, bare: bool = False) -> None:
    """Write a figure, table or report in the format that the suffix names. Raises FileError."""
    write(render(item, format_for(item, Path(path)), bare), Path(path))
