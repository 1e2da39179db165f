"""Fixtures for the window. Every test gets scratch settings, and fails if it leaks a thread."""

import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings

from bandit_desktop.gui import background
from bandit_desktop.gui.session import Session
from bandit_desktop.model.experiment import Experiment

PATIENCE_MS = 120_000  # A policy's first use compiles it.


@pytest.fixture(autouse=True)
def _tidy(qapp, tmp_path):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "qt"))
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
