import subprocess
import sys

import pytest

from bandit_desktop.cli.app import dispatch
from bandit_desktop.files.experiments import save_experiment
from bandit_desktop.gui.self_test import Trial

# Hands the program a file as macOS does, and closes it as soon as that has numbers.
SCRIPT = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from bandit_desktop.cli.app import dispatch
from bandit_desktop.gui.window import launch

class Window(launch.MainWindow):
    def __init__(self, session, _):
        folder = launch.Path(sys.argv[1]).parent
        super().__init__(session, launch.Folders(folder, folder))
        print(session.experiment.title, session.is_running)
        application = launch.Application.instance()
        application.postEvent(application, QFileOpenEvent(sys.argv[1]))
        session.opened.connect(session.run)
        session.ticked.connect(self.close_midway)

    def close_midway(self):
        if self.session.path and self.session.results:
            print(self.session.experiment.title, self.session.is_running)
            self.session.ticked.disconnect(self.close_midway)
            QTimer.singleShot(0, self.close_without_asking)

launch.MainWindow = Window
dispatch([])
"""


def test_it_starts_running_takes_a_file_and_exits_cleanly_mid_run(small_experiment, tmp_path):
    save_experiment(small_experiment.replace(runs=10**9), path := tmp_path / "long.toml")
    ended = subprocess.run(
        [sys.executable, "-c", SCRIPT, path], capture_output=True, text=True, timeout=300
    )
    assert ended.stdout.splitlines() == ["Five headlines True", "Three coins True"]
    assert ended.returncode == 0
    assert "Traceback" not in ended.stderr


def test_a_mistyped_command_opens_no_window(capsys):
    with pytest.raises(SystemExit, match="2"):
        dispatch(["rnu"])
    assert "rnu: is neither a file nor a command" in capsys.readouterr().err


def test_the_self_test_notices_errors_however_they_come(window, session, tmp_path):
    trial = Trial(window, tmp_path)
    assert trial.attempt(lambda: None) == ""
    assert "ZeroDivisionError" in trial.attempt(lambda: 1 / 0)
    assert trial.attempt(lambda: session.notify("It broke.", "error")) == "It broke."
    assert trial.attempt(dict(trial.checks())["export: csv"]) == "the run did not finish"
