import threading

import pytest
import shiboken6
from PySide6.QtCore import QObject

from bandit_desktop.gui.background import Background, abandon_all


@pytest.fixture
def background():
    owner = QObject()
    yield Background(owner)
    del owner


def test_work_leaves_the_thread_and_answers_come_back_in_order(qtbot, background):
    here, seen = threading.get_ident(), []
    background.run(threading.get_ident, lambda there: seen.append(there != here))
    background.run(lambda: 1 / 0, failed=lambda error: seen.append(type(error)))
    background.run(int, lambda _: seen.append(threading.get_ident() == here))
    qtbot.waitUntil(lambda: not background.is_busy)
    assert seen == [True, ZeroDivisionError, True]


def test_the_newest_request_replaces_those_that_wait(qtbot, background):
    seen = []
    for number in range(5):
        background.newest(lambda number=number: number, seen.append)
    qtbot.waitUntil(lambda: not background.is_busy)
    assert seen == [0, 4]


def test_cancelled_work_is_not_answered(qtbot, background):
    seen = []
    background.run(lambda: "old", seen.append)
    background.cancel()
    background.run(lambda: "new", seen.append)
    qtbot.waitUntil(lambda: not background.is_busy)
    assert seen == ["new"]


def test_work_that_outlives_its_owner_is_not_answered(qapp, background):
    gate, seen = threading.Event(), []
    background.run(gate.wait, seen.append)
    shiboken6.delete(background.parent())
    gate.set()
    background.wait()
    qapp.processEvents()
    assert seen == []
    assert abandon_all(0)


def test_an_error_that_nobody_expects_is_raised(qtbot, background):
    with qtbot.captureExceptions() as raised:
        background.run(lambda: {}["key"])
        qtbot.waitUntil(lambda: not background.is_busy)
    assert [kind for kind, *_ in raised] == [KeyError]
