import dataclasses

import pytest

from bandit_desktop.engine.runner import Phase, run
from bandit_desktop.gui import effort
from bandit_desktop.gui.window.status import share_done, status_text

PATIENCE_MS = 120_000
FIRST_P = ("bandit", "arms", 0, "p")


def regrets(results):
    return results.final("regret").mean.tolist()


@pytest.fixture
def finished(session, settle, monkeypatch):
    monkeypatch.setattr(effort, "QUICK_SECONDS", 600)  # However busy the machine is.
    session.run()
    settle(session)
    return session


@pytest.fixture
def endless(qtbot, session):
    session.open(session.experiment.replace(runs=10**9))
    session.run()
    qtbot.waitUntil(lambda: session.results is not None, timeout=PATIENCE_MS)
    return session


@pytest.fixture
def costly(qtbot, endless, monkeypatch):
    monkeypatch.setattr(effort, "QUICK_SECONDS", 0.05)
    qtbot.waitUntil(lambda: endless.has_costly_results)
    return endless


def test_a_run_ends_with_the_engines_numbers(finished):
    assert regrets(finished.results) == regrets(run(finished.experiment))
    assert (status_text(finished), share_done(finished)) == ("Finished · 40 runs", 1)
    assert not finished.is_modified


def test_an_edit_marks_the_results_and_reruns(finished, settle):
    finished.document.edit(FIRST_P, 0.9)
    assert (finished.is_stale, finished.is_modified) == (True, True)
    settle(finished)
    assert not finished.is_stale
    assert regrets(finished.results) == regrets(run(finished.experiment))


def test_an_edit_of_words_keeps_the_numbers(finished):
    before = finished.results
    finished.document.edit(("policies", 0, "label"), "Mine")
    assert not (finished.is_running)
    assert not (finished.is_stale)
    assert finished.results.summaries == before.summaries
    assert finished.results.labels[0] == "Mine"


def test_an_edit_of_words_does_not_disturb_a_run(qtbot, endless):
    simulation = endless.simulation
    endless.document.edit(("title",), "Renamed")
    before = endless.results
    qtbot.waitUntil(lambda: endless.results is not before)
    assert endless.simulation is simulation
    assert endless.results.experiment.title == "Renamed"


def test_a_slow_edit_waits_for_run_and_undo_revives_the_results(finished):
    before = finished.results
    finished.document.edit(("goal", "horizon"), 10**11)
    assert not finished.is_running
    assert status_text(finished).startswith("Results are out of date · Run may take")
    finished.document.undo_stack.undo()
    assert not (finished.is_stale)
    assert not (finished.is_running)
    assert not (finished.is_modified)
    assert finished.results.summaries == before.summaries


def test_errors_in_the_forms_keep_the_results_and_refuse_to_run(finished, notices):
    finished.document.edit(FIRST_P, 1.2)
    finished.run()
    assert not (finished.is_running)
    assert not (finished.is_stale)
    assert "bandit.arms[1].p: must be at most 1" in notices[-1].text


@pytest.mark.parametrize("runs", [10, 300])
@pytest.mark.parametrize("is_under_way", [False, True])
def test_a_change_of_runs_ends_as_one_run_would(session, settle, runs, is_under_way):
    session.run()
    if not is_under_way:
        settle(session)
    session.document.edit(("runs",), runs)
    settle(session)
    assert session.results.summary.runs == runs
    assert regrets(session.results) == regrets(run(session.experiment))


def test_pause_stop_and_continue(qtbot, endless, settle):
    endless.pause()
    assert status_text(endless).startswith("Paused")
    endless.run()
    assert endless.phase == Phase.RUNNING
    endless.stop()
    settle(endless)
    assert status_text(endless).startswith("Stopped · Partial · ")
    stopped = endless.results
    endless.run()
    qtbot.waitUntil(lambda: endless.results is not stopped)
    assert endless.results.summary.runs >= stopped.summary.runs


def test_a_costly_run_survives_an_edit(qtbot, costly):
    simulation = costly.simulation
    costly.document.edit(FIRST_P, 0.9)
    qtbot.wait(150)
    assert costly.simulation is simulation
    assert costly.is_stale
    assert "before your edit" in status_text(costly)
    costly.document.undo_stack.undo()
    assert costly.is_running_current
    assert not costly.is_stale


def test_a_long_run_with_no_numbers_yet_survives_an_edit(qtbot, session, monkeypatch):
    monkeypatch.setattr(effort, "QUICK_SECONDS", 0.05)
    goal = {"kind": "fixed-budget", "budget": 10**12}
    session.open(session.experiment.replace(goal=goal, policies=[{"kind": "uniform"}]))
    session.run()
    simulation = session.simulation
    qtbot.waitUntil(lambda: simulation.seconds > 0.1, timeout=PATIENCE_MS)
    session.document.edit(FIRST_P, 0.9)
    assert (session.results, session.simulation) == (None, simulation)
    assert not session.is_running_current


def test_costly_results_that_were_replaced_can_be_brought_back(costly, notices, settle):
    experiment = costly.experiment
    costly.document.edit_all({FIRST_P: 0.9, ("runs",): 5}, "Change")
    old = costly.results
    costly.run()
    settle(costly)
    assert costly.results.summary.runs == 5
    notices[-1].offers[0].action()
    assert (costly.results, costly.experiment) == (old, experiment)
    assert costly.has_costly_results
    assert not (costly.is_stale)
    assert not (costly.is_running)


def test_costly_results_stay_guarded_if_the_next_run_brings_no_numbers(costly, settle):
    goal = {"kind": "fixed-budget", "budget": 10**12}
    costly.document.edit_all({("goal",): goal, ("policies",): [{"kind": "uniform"}]}, "Change")
    old = costly.results
    costly.run()
    costly.stop()
    settle(costly)
    assert costly.results is old
    assert costly.has_costly_results


def test_results_of_other_streams_offer_a_fresh_run(session, notices, settle):
    old = dataclasses.replace(run(session.experiment), streams=0, version="0.0.1")
    session.open(session.experiment.replace(runs=80), old)
    session.run()
    assert not session.is_running
    assert "version 0.0.1" in notices[-1].text
    notices[-1].offers[0].action()
    settle(session)
    assert session.results.is_replayable
    assert session.results.summary.runs == 80


def test_the_pin_outlasts_the_next_run(finished, settle):
    first = finished.results
    finished.pin()
    finished.document.edit(FIRST_P, 0.9)
    settle(finished)
    assert finished.pinned is first is not finished.results
