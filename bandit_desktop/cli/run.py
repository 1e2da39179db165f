"""The `run` command: an experiment without the window."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..engine.results import Results
from ..engine.runner import MOST_THREADS
from ..figures.study import confirm, study_page
from ..files.errors import FileError, blamed_on
from ..files.own_policies import load_policies
from ..files.results import SUFFIX, open_any, save_results
from .printing import print_page
from .reporting import as_report
from .running import INTERRUPTED, CommandLineRun


def command(
    file: Annotated[Path, typer.Argument(help="An experiment, or saved results to continue.")],
    threads: Annotated[
        int | None, typer.Option(min=1, max=MOST_THREADS, help="All cores unless given.")
    ] = None,
    runs: Annotated[int | None, typer.Option(min=1, help="In place of the file's number.")] = None,
    policy: Annotated[
        list[Path] | None, typer.Option(help="A Python file of your own policies. It is executed.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the results here (.bandit).")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Run an experiment. If it is interrupted, the same command continues it."""
    if output:
        _check_output(output)
    for path in policy or ():
        load_policies(path)
    experiment, earlier = open_any(file)
    if runs:
        with blamed_on(file, "run"):
            experiment = experiment.replace(runs=runs)
    job = CommandLineRun(file, experiment, earlier)
    results = job.run(threads, ladder=output is not None)
    # Saved results that were continued go back where they came from.
    has_grown = earlier and results is not earlier and earlier.continue_into(experiment)
    target = output or (file if has_grown and not results.is_partial else None)
    try:
        if target and results.has_numbers:
            save_results(results, target)
    finally:  # Even results that could not be saved are shown.
        if as_json:
            typer.echo(json.dumps(as_report(results, threads), indent=2))
        elif results.has_numbers:
            _print(results, threads)
    if results.is_partial:
        raise typer.Exit(INTERRUPTED)
    job.forget()


def _check_output(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise FileError(path, f"must end in {SUFFIX}; for text, use --json or the export command")
    if not path.parent.is_dir():
        raise FileError(path, "cannot be saved: there is no such folder")


def _print(results: Results, threads: int | None) -> None:
    from ..figures.compare import compare_page

    print_page(compare_page(results))
    if results.experiment.study:
        typer.echo()
        print_page(study_page(results, fresh=confirm(results, threads)))
