"""The commands, and how bad input ends them."""

import importlib
import sys
from typing import Annotated

import typer

from ..files.errors import FileError
from ..model.problems import InvalidExperiment
from ..version import VERSION

# A command is the function `command` of its module. Only the one that is asked for is imported.
COMMANDS = {
    "open": "window",
    "run": "run",
    "export": "export",
    "import": "importing",
    "feedback-cost": "feedback_cost",
    "plan": "plan",
    "self-test": "self_test",
}
BAD_INPUT = 2


def dispatch(arguments: list[str]) -> None:
    app = typer.Typer(
        help="A simulator for multi-armed bandits. With no command, it opens its window.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    first = arguments[0] if arguments else "open"
    if not arguments or first not in (*COMMANDS, "-h", "--help", "--version"):
        first, arguments = "open", ["open", *arguments]
    for name in [first] if first in COMMANDS else COMMANDS:
        app.command(name)(importlib.import_module(f".{COMMANDS[name]}", __package__).command)
    try:
        app(arguments, prog_name="bandit-desktop")
    except (FileError, InvalidExperiment) as error:
        typer.echo(str(error), err=True)
        sys.exit(BAD_INPUT)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"Bandit Desktop {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Takes the options that come before a command."""
