"""The `run` command: an experiment without the window."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ..engine.results import Results
from ..engine.runner import MOST_THREADS
from ..engine.summary import Summary
from ..files.errors import blamed_on
from ..files.own_policies import load_policies
from ..files.results import open_any, save_results
from ..model.experiment import Point
from ..model.feedback import describe
from ..model.problems import path_text
from ..model.studies import Sweep
from .printing import print_page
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
    for path in policy or ():
        load_policies(path)
    experiment, earlier = open_any(file)
    if runs:
        with blamed_on(file, "run"):
            experiment = experiment.replace(runs=runs)
    job = CommandLineRun(file, experiment, earlier)
    results = job.run(threads, ladder=output is not None)
    if as_json:
        typer.echo(json.dumps(_as_json(results), indent=2))
    elif results.has_numbers:
        _print(results, threads)
    # Saved results that were continued go back where they came from.
    target = output or (file if earlier and earlier.continue_into(experiment) else None)
    if target and results.has_numbers and (output or not results.is_partial):
        save_results(results, target)
    if results.is_partial:
        raise typer.Exit(INTERRUPTED)
    job.forget()


def _print(results: Results, threads: int | None) -> None:
    from ..figures.compare import compare_page
    from ..figures.study import confirm, study_page

    print_page(compare_page(results))
    if results.experiment.study:
        has_winners = isinstance(results.experiment.study, Sweep) and not results.is_partial
        print_page(study_page(results, fresh=confirm(results, threads) if has_winners else None))


def _as_json(results: Results) -> dict[str, Any]:
    experiment, first = results.experiment, results.summaries[0]
    report = {"title": experiment.title, "seed": experiment.seed, "partial": results.is_partial}
    report |= _numbers(first, experiment.labels, experiment.measures)
    if experiment.study:
        report["study"] = [
            {"settings": _settings(point)}
            | _numbers(summary, [results.labels[i] for i in point.policies], experiment.measures)
            for point, summary in zip(results.points, results.summaries, strict=False)
            if point.variation
        ]
    return report


def _settings(point: Point) -> dict[str, Any]:
    changes = point.variation.changes.items() if point.variation else ()
    settings = {path_text(p): describe(v) if isinstance(v, tuple) else v for p, v in changes}
    return settings | ({"goal.budget": point.experiment.goal.limit} if point.is_rung else {})


def _numbers(
    summary: Summary | None, labels: Sequence[str], measures: Sequence[str]
) -> dict[str, Any]:
    if summary is None:
        return {"runs": 0, "policies": []}
    policies: list[dict[str, Any]] = [{"label": label} for label in labels]
    for measure in measures:
        for entry, mean, se in zip(policies, *summary.final(measure), strict=True):
            entry[measure] = {"mean": float(mean), "se": None if math.isnan(se) else float(se)}
    cut = {} if summary.cut_at is None else {"stopped_at_pull": summary.cut_at}
    return {"runs": summary.runs, **cut, "policies": policies}
