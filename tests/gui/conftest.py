"""Fixtures for the window. They use scratch folders, and a test fails if it leaks a thread."""

import gc
import threading

import pytest
from PySide6.QtCore import QEvent, Qt

from bandit_desktop.gui import background
from bandit_desktop.gui.session import Session
from bandit_desktop.gui.window.main import Folders, MainWindow
from bandit_desktop.model.experiment import Experiment

PATIENCE_MS = 120_000  # A policy's first use compiles it.


@pytest.fixture(autouse=True)
def _tidy(qapp):
    before = set(threading.enumerate())
    gc.disable()  # As in the program: a collection on another thread would destroy widgets there.
    yield
    background.abandon_all(30)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
    qapp.processEvents()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()
    assert [thread.name for thread in set(threading.enumerate()) - before] == []


@pytest.fixture
def small_experiment():
    arms = [{"kind": "bernoulli", "p": p} for p in (0.3, 0.5, 0.7)]
    return Experiment(
        title="Three coins",
        runs=40,
        goal={"kind": "regret", "horizon": 200},
        bandit={"kind": "arms", "arms": arms},
        policies=[{"kind": "thompson"}, {"kind": "ucb1"}],
    )


@pytest.fixture
def session(small_experiment):
    """Not yet run. `session.open(experiment)` takes up another, and `session.run()` runs it."""
    session = Session(small_experiment)
    yield session
    session.shutdown()


@pytest.fixture
def settle(qtbot):
    """`settle(session, *views)` waits until the run has ended and the views have drawn it."""

    def settle(session, *views):
        qtbot.waitUntil(
            lambda: not session.is_running and all(view.is_settled for view in views),
            timeout=PATIENCE_MS,
        )

    return settle


@pytest.fixture
def make_window(qtbot, tmp_path):
    """`make_window(session)` shows a main window. Those of one test share their folders."""
    windows = []

    def make_window(session):
        windows.append(window := MainWindow(session, Folders(tmp_path / "own", tmp_path / "own")))
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(lambda: window.is_built and window.isActiveWindow(), timeout=PATIENCE_MS)
        return window

    yield make_window
    for window in windows:
        window.close_without_asking()
        window.deleteLater()


@pytest.fixture
def window(make_window, session):
    return make_window(session)


@pytest.fixture
def notices(session):
    """All that the session has said, oldest first."""
    said = []
    session.notified.connect(lambda notice: notice.text and said.append(notice))
    return said


@pytest.fixture
def show_view(qtbot, session):
    """`show_view(CompareView)` shows a view of the session by itself."""
    views = []

    def show_view(view_class):
        views.append(view := view_class(session))
        view.resize(900, 620)
        view.show()
        qtbot.waitExposed(view)
        return view

    yield show_view
    for view in views:
        view.shutdown()
        view.close()
        view.deleteLater()
