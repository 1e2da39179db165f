"""Actions in a seeded, random order. Set WALK_STEPS for a long walk."""

import os
import random

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from bandit_desktop.engine.runner import run
from bandit_desktop.files.experiments import save_experiment
from bandit_desktop.gui import effort
from bandit_desktop.gui.window.tabs import VIEWS

Button = QMessageBox.StandardButton
STEPS = int(os.environ.get("WALK_STEPS", "60"))
POLICIES = [{"kind": "thompson"}, {"kind": "ucb1"}, {"kind": "epsilon-greedy"}]
SWEEP = {"kind": "sweep", "axes": [{"vary": "bandit.arms[1].p", "values": [0.1, 0.6]}]}


@pytest.mark.parametrize(("seed", "quick_seconds"), [(1, 10), (2, 0.05)])
def test_no_order_of_actions_breaks_the_window(
    qtbot, window, session, small_experiment, notices, tmp_path, monkeypatch, seed, quick_seconds
):
    monkeypatch.setattr(effort, "QUICK_SECONDS", quick_seconds)
    rng, document, bar = random.Random(seed), session.document, window.run_bar
    files = [tmp_path / "a.toml", tmp_path / "b.bandit"]
    save_experiment(session.experiment.replace(runs=10**5), files[0])
    window.saver.write(files[1])

    def edit(path, *values):
        return lambda: document.edit(path, rng.choice(values))

    def accept_an_offer():
        for notice in window.messages.notices[-1:]:
            window.messages.dismiss(notice)
            for offer in notice.offers[:1]:
                offer.action()

    def answer(*choices):
        while isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            box.button(rng.choice(choices)).click()

    def think_of_closing():
        if not (window.saver.is_safe or window.saver.is_busy):
            assert not window.close()
            answer(Button.Cancel)

    actions = [
        edit(("bandit", "arms", 0, "p"), 0.0, 0.2, 0.7, 0.9, 1.0, 1.2),
        edit(("runs",), 1, 2, 300, 10**8),
        edit(("goal", "horizon"), 1, 50, 10**4, 10**9),
        edit(("title",), "", "<b>", "[*]"),
        edit(("policies",), POLICIES[:1], POLICIES[1:], POLICIES),
        edit(("study",), None, None, SWEEP),
        document.undo_stack.undo,
        document.undo_stack.redo,
        *(each.trigger for each in (bar.run, bar.run, bar.pause, bar.stop, bar.more, bar.pin)),
        lambda: window.tabs.show_view(rng.choice(list(VIEWS))),
        lambda: window.opener.open(rng.choice(files)),
        lambda: window.saver.write(rng.choice(files)),
        think_of_closing,
        window.recovery.keep,
        accept_an_offer,
    ]
    for _ in range(STEPS):
        rng.choice(actions)()
        qtbot.wait(rng.choice([1, 1, 10, 100]))
        answer(Button.Discard, Button.Cancel)
        if results := session.results:
            assert np.isfinite(results.final("regret").mean).all()
            assert session.is_stale or results.experiment.draws_like(session.experiment)

    qtbot.waitUntil(lambda: not (window.opener.is_busy or window.saver.is_busy), timeout=60_000)
    answer(Button.Cancel)
    document.replace(small_experiment, "Start again")
    session.run()
    qtbot.waitUntil(lambda: window.is_settled, timeout=120_000)
    expected = run(small_experiment).curve("regret").mean
    assert np.array_equal(session.results.curve("regret").mean, expected)
    assert [notice.text for notice in notices if notice.level == "error"] == []
