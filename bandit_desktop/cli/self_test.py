"""The command that checks an installation."""

from pathlib import Path
from typing import Annotated

import typer

from ..files.errors import blamed_on


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where the pictures and self-test.txt go.")
    ],
) -> None:
    """Check this installation: run an example through each view, and save a picture of each."""
    with blamed_on(folder, "made"):
        folder.mkdir(parents=True, exist_ok=True)

    from ..gui.self_test import self_test

    raise typer.Exit(0 if self_test(folder, typer.echo) else 1)
