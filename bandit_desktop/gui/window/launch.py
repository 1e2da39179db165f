"""From an experiment to a window on the screen, until that is closed."""

from pathlib import Path

from ...engine.runner import Runner
from ...model.experiment import Experiment
from .. import background
from ..session import Session
from .application import Application
from .main import Folders, MainWindow


def launch(experiment: Experiment, runner: Runner | None, path: Path | None) -> int:
    application = Application()
    window = MainWindow(Session(experiment, runner), Folders.of_user())
    application.file_opened.connect(window.opener.open)
    application.went_wrong.connect(window.report_bug)
    window.show()
    if path:
        window.opener.open(path)
    status = application.exec()
    background.abandon_all(2)
    return status
