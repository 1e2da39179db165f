"""The `import` command."""

import json
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ..files.errors import FileError
from ..files.experiments import save_experiment, to_toml
from ..files.tables import Layout, Question, Shape, Table, open_table, propose, read
from ..files.tables.numbers import typed_rating


class Decimal(StrEnum):
    POINT = "point"
    COMMA = "comma"


def _column(help: str, *names: str) -> Any:
    return typer.Option(*names, metavar="COL", help=help, show_default=False)


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def command(
    path: Annotated[
        Path, typer.Argument(metavar="TABLE", help="A CSV or TSV file, or a workbook.")
    ],
    arm: Annotated[str | None, _column("The column that names the arm.")] = None,
    reward: Annotated[str | None, _column("A row is an event, with its reward here.")] = None,
    count: Annotated[str | None, _column("How many events a row stands for.")] = None,
    level: Annotated[
        list[str] | None,
        typer.Option(metavar="COL=VALUE", help="A row is an arm, and COL counts ratings of VALUE."),
    ] = None,
    successes: Annotated[str | None, _column("A row is an arm, with its successes here.")] = None,
    trials: Annotated[str | None, _column("The trials that the successes came from.")] = None,
    wide: Annotated[bool, _flag("--wide", "A column is an arm.")] = False,
    column: Annotated[list[str] | None, _column("Only this column is an arm; repeat it.")] = None,
    replay: Annotated[bool, _flag("--replay", "Replay the events. Needs --output.")] = False,
    context: Annotated[list[str] | None, _column("A replay's context; repeat it.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="A workbook's sheet.")] = None,
    header_row: Annotated[
        int | None, typer.Option(metavar="N", help="The row that names the columns; 0 for none.")
    ] = None,
    decimal: Annotated[
        Decimal | None, typer.Option(case_sensitive=False, help="The decimal mark, if in doubt.")
    ] = None,
    skip_bad_cells: Annotated[bool, _flag("--skip-bad-cells", "Count them and go on.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the experiment here.")
    ] = None,
    as_json: Annotated[bool, _flag("--json", "Print each arm's name, mean and count.")] = False,
) -> None:
    """Print an experiment made from a table. What the options leave open is proposed."""
    replay = replay or bool(context)
    asked = {
        Shape.EVENTS: reward or count or replay,
        Shape.LEVELS: level,
        Shape.TRIALS: successes or trials,
        Shape.WIDE: wide or column,
    }
    shapes = [shape for shape, options in asked.items() if options]
    if len(shapes) > 1 or (arm and asked[Shape.WIDE]):
        choices = "--reward or --replay, --level, --successes and --trials, or --wide without --arm"
        raise FileError(path, f"the options mix shapes; give one of {choices}")
    if replay and not (output or as_json):
        raise FileError(path, "--replay needs --output FILE, as the log is saved beside that")
    if output and output.resolve() == path.resolve():
        raise FileError(path, "--output would overwrite the table itself")
    table = replace(open_table(path, sheet), chosen_header=header_row)

    def find(name: str | None) -> int | None:
        return None if name is None else table.column(name)

    given = Layout(
        shape=shapes[0] if shapes else None,
        arm=find(arm),
        reward=find(reward),
        count=find(count),
        levels=_levels(table, level or []),
        successes=find(successes),
        trials=find(trials),
        arms=tuple(dict.fromkeys(map(table.column, column or ()))),
        replay=replay,
        context=tuple(map(table.column, context or ())),
        decimal=None if decimal is None else "," if decimal is Decimal.COMMA else ".",
        skips_bad_cells=skip_bad_cells,
    )
    try:
        imported = read(table, propose(table, given))
    except Question as question:
        raise FileError(path, f"{question.cause}\nGive {question.options}.") from None
    typer.echo("\n".join([imported.summary, *imported.notes]), err=True)
    if output:
        save_experiment(imported.experiment, output)
    if as_json:
        arms = [
            {"name": a.name, "mean": a.expectation, "count": sum(a.counts)} for a in imported.arms
        ]
        typer.echo(json.dumps({"arms": arms}, indent=2))
    elif not output:
        sys.stdout.buffer.write(to_toml(imported.experiment).encode())  # TOML is always UTF-8.


def _levels(table: Table, options: list[str]) -> dict[int, float]:
    levels = {}
    for option in options:
        name, _, value = option.rpartition("=")
        if not name or (rating := typed_rating(value)) is None:
            raise FileError(table.source, f"--level needs COLUMN=NUMBER, not {option!r}")
        if (column := table.column(name)) in levels:
            raise FileError(table.source, f"--level names the column {name} twice")
        levels[column] = rating
    return levels
