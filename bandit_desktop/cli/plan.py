"""The `plan` command: the ratings that two arms need under each kind of feedback."""

import json
import math
from pathlib import Path
from typing import Annotated, Any

import typer

from ..figures.cost.answer import findings, needs_table
from ..figures.description import Page
from ..figures.intervals import RISK
from ..files.errors import FileError
from ..files.results import open_any
from ..model.problems import InvalidExperiment, Refusal
from ..theory.planner import Need, Question, plan
from ..theory.shortfall import leaders_question
from .printing import print_page

Two = tuple[float, float] | None

_OPTIONS = {"thresholds": "--threshold", "values": "--score", "sd": "--sd"}


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def command(
    file: Annotated[
        Path | None, typer.Argument(help="An experiment, whose leading arms are taken.")
    ] = None,
    gap: Annotated[
        float | None, _option("G", "Or: the gap between two normal arms' means.")
    ] = None,
    means: Annotated[Two, _option("A B", "Or: the means of two normal arms.")] = None,
    sd: Annotated[
        list[float] | None, _option("S", "Their deviation, 1 unless given. Repeat it for one each.")
    ] = None,
    error: Annotated[float, typer.Option(metavar="P", help="The chance of error.")] = 0.05,
    stars: Annotated[int | None, _option("L", "The number of stars, 5 unless given.")] = None,
    threshold: Annotated[list[float] | None, _option("T", "Your own; repeat it, rising.")] = None,
    score: Annotated[list[float] | None, _option("V", "Of each of your levels; repeat it.")] = None,
    ratings: Annotated[int | None, _option("N", "Also give the error with N per arm.")] = None,
    pair: Annotated[
        bool, typer.Option("--pair", help="Take imported data's two best arms exactly as they are.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Say how many ratings, of each kind, it takes to find the better of two arms."""
    if [file, gap, means].count(None) != 2:
        raise typer.BadParameter("give the arms in one way: as a FILE, by --gap or by --means")
    if sd and (file or len(sd) > 2):
        raise typer.BadParameter("goes with --gap or --means, once or twice", param_hint="--sd")
    given: dict[str, Any] = {
        "error": error,
        "stars": stars,
        "thresholds": threshold,
        "values": score,
    }
    settings = {name: value for name, value in given.items() if value not in (None, [])}
    settings |= {"values": score or None} if threshold else {}
    if not file:
        first, second = means or ((gap or 0) / 2, -(gap or 0) / 2)
        settings["first"] = {"kind": "normal", "mean": first, "sd": sd[0] if sd else 1}
        settings["second"] = {"kind": "normal", "mean": second, "sd": sd[-1] if sd else 1}
    base = _from_file(file, pair) if file else Question()
    try:
        question = base.replace(ratings=ratings, **settings)
    except InvalidExperiment as invalid:
        problem = invalid.problems[0]
        field = [step for step in problem.path if isinstance(step, str)][-1]
        option = (_OPTIONS | {"mean": "--means" if means else "--gap"}).get(field, f"--{field}")
        raise typer.BadParameter(problem.cause, param_hint=option) from None
    needs = plan(question)
    if as_json:
        typer.echo(json.dumps(_as_json(question, needs), indent=2))
    else:
        print_page(Page(findings(question, needs), tables=[needs_table(question, needs)]))


def _from_file(file: Path, is_exact_pair: bool) -> Question:
    """Imported ratings give the same answer as in the window, unless the pair itself is wanted."""
    experiment = open_any(file)[0]
    leaders = None if is_exact_pair else leaders_question(experiment.bandit, None, RISK)
    try:
        return leaders or Question().with_best_of(experiment)
    except Refusal as refusal:
        raise FileError(file, str(refusal)) from None


def _as_json(question: Question, needs: list[Need]) -> dict[str, Any]:
    rows = []
    for need in needs:
        row = {
            "name": need.feedback,
            "thresholds": need.pair.levels.thresholds if need.pair.levels else (),
            "ratings_per_arm": need.ratings,
            "total_ratings": need.ratings and 2 * need.ratings,
            "cost": need.cost,
            "exact": need.is_exact,
            "reversed": need.is_reversed,
        }
        if question.ratings:
            row["error_at_ratings"] = math.exp(need.pair.error(question.ratings).log)
        rows.append(row)
    sentences = [finding.sentence for finding in findings(question, needs)]
    return {
        "gap": question.pair.gap,
        "error": question.error,
        "feedback": rows,
        "findings": sentences,
    }
