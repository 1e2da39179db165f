"""The command that opens the window."""

from pathlib import Path
from typing import Annotated

import typer

from ..engine.runner import Runner
from ..files.errors import FileError
from ..files.examples import examples
from ..model.experiment import Experiment


def command(
    file: Annotated[
        Path | None, typer.Argument(help="An experiment, saved results, or a table to import.")
    ] = None,
) -> None:
    """Open the window, on a file or on an example."""
    if file and not file.exists():
        raise FileError(file, "is neither a file nor a command; see --help")
    experiment = Experiment.example() if file else examples()[0].load()
    # It loads or compiles its kernels while Qt is being imported.
    runner = None if file else Runner(experiment, ladder=True, live=True)

    from ..gui.window.launch import launch

    raise typer.Exit(launch(experiment, runner, file))
