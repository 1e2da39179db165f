"""Takes the manual's screenshots from the real window.

xvfb-run -s '-screen 0 2000x1200x24' uv run python docs/make_screenshots.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bandit_desktop import Experiment
from bandit_desktop.files.examples import examples
from bandit_desktop.gui.session import Session
from bandit_desktop.gui.views.watch.transport import Transport
from bandit_desktop.gui.window.application import Application
from bandit_desktop.gui.window.main import Folders, MainWindow

# Each picture's example, view and theme.
SHOTS = {
    "compare": ("five-headlines", "Compare", "light"),
    "watch": ("five-headlines", "Watch", "dark"),
    "feedback-cost": ("likes-or-stars", "Feedback cost", "light"),
    "study": ("parameter-study", "Study", "light"),
    "data": ("slider-scores", "Data", "light"),
}


def settle(window):
    QTest.qWait(300)
    while not window.is_settled:
        QTest.qWait(100)
    QTest.qWait(300)


def shoot(window, path, example, title, theme):
    window.set_theme(theme)
    window.session.open(next(each for each in examples() if each.name == example).load())
    window.session.run()
    view = window.tabs.show_view(title)
    settle(window)
    if transport := view.findChild(Transport):
        transport.go_to(59)
        settle(window)
    window.grab().save(str(path), quality=0)


if __name__ == "__main__":
    os.environ["QT_SCALE_FACTOR"] = "1.5"
    application = Application()
    with tempfile.TemporaryDirectory() as scratch:
        window = MainWindow(Session(Experiment.example()), Folders(Path(scratch), Path(scratch)))
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 720)
        window.show()
        for name, shot in SHOTS.items():
            shoot(window, Path(__file__).parent / "images" / f"{name}.png", *shot)
        window.close_without_asking()
