"""The real window: its start, its frame rate, and the longest that each action keeps input waiting.

uv run python benchmarks/window.py    (needs a display; xvfb-run will do)
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QGraphicsView
from timing import chances, coins, experiment, regret, report

import bandit_desktop as bd
from bandit_desktop.engine.kernels import CACHE_VARIABLE
from bandit_desktop.gui.exporter import Exporter
from bandit_desktop.gui.plots import FigureWidget
from bandit_desktop.gui.session import Session
from bandit_desktop.gui.views.watch.transport import Transport
from bandit_desktop.gui.window.application import Application
from bandit_desktop.gui.window.main import Folders, MainWindow
from bandit_desktop.gui.window.tabs import VIEWS

# The real command, which says when it has first painted the window and first been given a curve.
SPIED_LAUNCH = """
import os, time
from bandit_desktop import cli
from bandit_desktop.cli import window

def spy(owner, name, has_happened, then):
    original, awaited = getattr(owner, name), [True]
    def method(self, *arguments):
        original(self, *arguments)
        if awaited and has_happened(*arguments):
            awaited.clear()
            print(time.time(), flush=True)
            then()
    setattr(owner, name, method)

def await_curve():
    from bandit_desktop.gui.views.compare import CompareView
    spy(CompareView, "_show", lambda page: page.figures, lambda: os._exit(0))

def start(*arguments, Runner=window.Runner, **options):
    runner = Runner(*arguments, **options)
    from bandit_desktop.gui.window.main import MainWindow
    spy(MainWindow, "_build", lambda: True, await_curve)
    spy(MainWindow, "paintEvent", lambda event: True, lambda: None)
    return runner

window.Runner = start
cli.main()
"""


def launches(scratch):
    folders = {name: str(scratch) for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", CACHE_VARIABLE)}
    for which, most in (("The first launch ever", 5), ("A later launch", 1)):
        started = time.time()
        said = subprocess.check_output(
            [sys.executable, "-c", SPIED_LAUNCH], env=os.environ | folders
        )
        painted, filled, curve = map(float, said.split())
        report(f"{which}: the window", painted - started, "s", under=1.5)
        print(f"    Its forms are filled in {filled - painted:.2f} s later.")
        report(f"{which}: then the first curve", curve - painted, "s", under=most)


class Bench(QObject):
    """A timer that should fire every millisecond stands for the user's input."""

    def __init__(self, window):
        super().__init__()
        self.window, self.paints = window, 0

    def waits(self, action, is_done=None, seconds=0.3):
        """Milliseconds between turns of the event loop, from an action until all is settled."""
        is_done = is_done or (lambda: self.window.is_settled)
        loop, timer, beats = QEventLoop(), QTimer(interval=1), [time.perf_counter()]
        timer.setTimerType(Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: beats.append(time.perf_counter()))
        checker = QTimer(interval=50)
        checker.timeout.connect(
            lambda: beats[-1] - beats[0] > seconds and is_done() and loop.quit()
        )
        for each in (timer, checker):
            each.start()
        QTimer.singleShot(0, action)
        loop.exec()
        return 1e3 * np.diff(beats)

    def time(self, what, action, **ending):
        report(what, self.waits(action, **ending).max(), "ms", under=100)

    def eventFilter(self, watched, event):
        self.paints += event.type() == QEvent.Type.Paint
        return False


def while_running(bench, session):
    kinds = ("thompson", "ucb1", "epsilon-greedy", "softmax")
    eight = experiment(coins(chances(10)), regret(2000), "ucb1", runs=10**7)
    session.open(eight.replace(policies=[{"kind": kind} for kind in kinds] * 2))
    bench.waits(session.run, lambda: session.results, seconds=1)
    figure = bench.window.tabs.current_view().findChild(FigureWidget)
    figure.findChild(QGraphicsView).viewport().installEventFilter(bench)
    waits = bench.waits(lambda: None, lambda: True, seconds=5)
    report("Running 8 policies: frames drawn", 1e3 * bench.paints / waits.sum(), "/s", over=30)
    report("Running 8 policies: the longest wait for input", waits.max(), "ms", under=50)
    bench.time("Stopping", session.stop)


def with_many_arms(bench, session, scratch):
    window, document = bench.window, session.document
    counts = np.random.default_rng(1).integers(1, 200, (9250, 3)).tolist()
    arms = [{"kind": "observed", "values": [1, 2, 3], "counts": row} for row in counts]
    many = experiment({"kind": "arms", "arms": arms}, regret(20_000), "epsilon-greedy", runs=8)
    bd.save(many, scratch / "many.toml")
    session.open(bd.Experiment.example())
    bench.time("9,250 arms: opening", partial(window.opener.open, scratch / "many.toml"))
    bench.time("9,250 arms: running", session.run)
    for what, path, value in (
        ("the seed", ("seed",), 2),
        ("an arm", ("bandit", "arms", 3, "counts"), (1, 2, 3)),
        ("the noise", ("bandit", "noise"), 0.5),
        ("the feedback", ("feedback",), [{"kind": "stars", "count": 2}]),
    ):
        bench.time(f"9,250 arms: editing {what}", partial(document.edit, path, value))
    bench.time("9,250 arms: undoing", document.undo_stack.undo)
    for title in [*VIEWS, "Compare"][1:]:
        bench.time(f"9,250 arms: switching to {title}", partial(window.tabs.show_view, title))
    bench.time("9,250 arms: saving results", partial(window.saver.write, scratch / "many.bandit"))
    figure = window.tabs.current_page().figures[0]
    bench.time("Exporting a figure", partial(window.findChild(Exporter).copy_figure, figure))
    bench.time("Changing the theme", partial(window.set_theme, "dark"))


def watching(bench, session):
    session.open(experiment(coins(chances(10)), regret(10**7), "ucb1", runs=1))
    view = bench.window.tabs.show_view("Watch")
    bench.time("Watch: following a run of 10^7 pulls", session.run)
    transport, rng, mover = view.findChild(Transport), np.random.default_rng(1), QTimer(interval=16)
    mover.timeout.connect(lambda: transport.go_to(int(rng.integers(10**7))))
    bench.time("Watch: dragging its slider", mover.start, is_done=lambda: True, seconds=3)


def main(scratch):
    launches(scratch)
    _application = Application()
    window = MainWindow(Session(bd.Experiment.example()), Folders(scratch, scratch))
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1280, 720)
    bench = Bench(window)
    bench.waits(window.show)
    while_running(bench, window.session)
    with_many_arms(bench, window.session, scratch)
    watching(bench, window.session)
    window.close_without_asking()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
