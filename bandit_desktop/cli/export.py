"""The `export` command: figures, tables and the report, without the window."""

from pathlib import Path
from typing import Annotated

import typer

from ..engine.runner import MOST_THREADS
from ..figures.study import confirm
from ..files.errors import FileError, blamed_on
from ..files.export import FORMATS, Exportable, Report, format_for, formats_of, report_of, save
from ..files.own_policies import load_policies
from ..files.results import open_any
from ..model.spec import nearest
from ..model.studies import Sweep
from .running import INTERRUPTED, CommandLineRun

_USUAL_FORMATS = ["png", "csv", "html"]


def command(
    file: Annotated[Path, typer.Argument(help="Saved results, or an experiment to run first.")],
    outputs: Annotated[
        list[Path] | None,
        typer.Argument(help="Files to write, such as report.html, regret.pdf or ranking.tex."),
    ] = None,
    part: Annotated[
        str | None,
        typer.Option("--figure", "--table", help="Which one, if the file's name does not say."),
    ] = None,
    folder: Annotated[
        Path | None, typer.Option("--all", metavar="FOLDER", help="Write everything here.")
    ] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", help="For --all; may be repeated. Unless given: png, csv, html."),
    ] = None,
    bare: Annotated[bool, typer.Option("--bare", help="Leave out titles and captions.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the figures and tables.")] = False,
    threads: Annotated[
        int | None, typer.Option(min=1, max=MOST_THREADS, help="All cores unless given.")
    ] = None,
    policy: Annotated[
        list[Path] | None, typer.Option(help="A Python file of your own policies. It is executed.")
    ] = None,
) -> None:
    """Export figures (png, svg, pdf, csv), tables (csv, md, tex) or a report (html)."""
    outputs = outputs or []
    if not (outputs or folder or listing):
        raise typer.BadParameter(
            "name a file to write, such as report.html, or use --all or --list"
        )
    if formats and not folder:
        raise typer.BadParameter("--format goes with --all; a file's suffix gives its format")
    formats = [format.lower() for format in formats or _USUAL_FORMATS]
    _check_before_running(outputs, folder, formats)
    for path in policy or ():
        load_policies(path)

    experiment, results = open_any(file)
    job = fresh = None
    if results is None:
        job = CommandLineRun(file, experiment, None)
        results = job.run(threads, ladder=True)
        if results.is_partial:
            raise typer.Exit(INTERRUPTED)
        if isinstance(experiment.study, Sweep) and (outputs or folder):
            fresh = confirm(results, threads)
    report = report_of(results, fresh=fresh)
    if listing:
        _list(report)
    wanted = {path: _choose(report, path, part) for path in outputs}
    for path, item in (wanted | (_everything(report, folder, formats) if folder else {})).items():
        save(item, path, bare)
        typer.echo(path)
    if job and not listing:  # Until then, a second try need not run it all again.
        job.forget()


def _check_before_running(outputs: list[Path], folder: Path | None, formats: list[str]) -> None:
    for format in set(formats) - FORMATS.keys():
        raise typer.BadParameter(f"there is no format {format!r}; {nearest(format, FORMATS)}")
    for path in outputs:
        if (suffix := path.suffix[1:].lower()) not in FORMATS:
            raise FileError(path, f"its suffix names no format; {nearest(suffix, FORMATS)}")
    if folder:
        with blamed_on(folder, "made"):
            folder.mkdir(parents=True, exist_ok=True)
    for path in outputs:
        if not path.parent.is_dir():
            raise FileError(path, "cannot be saved: there is no such folder")


def _list(report: Report) -> None:
    parts = report.parts()
    width = max(map(len, parts), default=0)
    for key, part in parts.items():
        typer.echo(f"{key:{width}}  {' '.join(formats_of(part)):15}  {part.title}")


def _choose(report: Report, path: Path, key: str | None) -> Exportable:
    """A file's stem says what goes in it, unless a key is given."""
    format, parts = path.suffix[1:].lower(), report.parts()
    if format in formats_of(report):
        return report
    key = key or path.stem.lower()
    if key not in parts:
        fitting = ", ".join(name for name, part in parts.items() if format in formats_of(part))
        cause = f"there is no figure or table {key!r}. Name the file, or give --figure, one of"
        raise FileError(path, f"{cause}: {fitting}")
    format_for(parts[key], path)
    return parts[key]


def _everything(report: Report, folder: Path, formats: list[str]) -> dict[Path, Exportable]:
    items: dict[str, Exportable] = {**report.parts(), "report": report}
    return {
        folder / f"{key}.{format}": item
        for key, item in items.items()
        for format in formats_of(item)
        if format in formats
    }
