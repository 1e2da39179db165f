import pytest

import bandit_desktop as bd
from bandit_desktop.engine.runner import Phase
from bandit_desktop.files.examples import RESOURCES
from bandit_desktop.files.results import without_numbers
from bandit_desktop.model.policies import Policy
from tests.builders import coins, experiment, regret
from tests.engine.test_runner import wait_until

SAMPLE = (RESOURCES / "my_policy.py").read_text()
OPENING = "            return seen.t\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(Policy, "kinds", dict(Policy.kinds))

    def load(text=SAMPLE):
        (tmp_path / "mine.py").write_text(text)
        bd.load_policies(tmp_path / "mine.py")
        return experiment(coins(0.2, 0.8, 0.4), regret(500), "jitter", runs=50)

    return load


def test_the_documented_policy_runs_and_is_watched_and_an_edit_takes_effect(load):
    made = load()
    assert bd.run(made, threads=1).final("optimal").mean[0] > 0.85
    watched = bd.WatchedRun(made, 0, run=0)
    regret_seen = watched.explore(60).regret[-1]
    assert "had the highest score" in watched.moment(100).sentence
    watched.close()
    assert regret_seen == bd.run(made.replace(runs=1), threads=1).final("regret").mean[0]

    in_turn = load(SAMPLE.replace("return bd.argmax(self.scores, rng)", "return seen.t % 3"))
    assert bd.run(in_turn, threads=1).final("optimal").mean[0] == pytest.approx(1 / 3, abs=0.01)


def test_results_continue_when_a_default_is_written_as_a_whole_number(load, tmp_path):
    made = load(SAMPLE.replace("default=0.25", "default=1"))
    bd.save_results(without_numbers(made), tmp_path / "mine.bandit")
    assert bd.load_results(tmp_path / "mine.bandit").continue_into(made)


def test_an_experiment_file_cannot_load_a_policy():
    with pytest.raises(bd.InvalidExperiment, match="no kind 'jitter'"):
        experiment(coins(0.2, 0.8), regret(5), "jitter")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("return int(seen.means[seen.t + 5])", "line 15: IndexError: index 5 is out of bounds"),
        ("return -1", "-1, which is not one of the arms"),
        ("return seen.tt", r"(?s)line 15: AttributeError: .* 'tt'.*seen\.tt"),
        ("return len(seen._asdict()) - 5", "line 15: it cannot be compiled"),
    ],
)
def test_a_faulty_policy_gets_a_readable_error(load, line, message):
    with pytest.raises(bd.SimulationError, match=f"{message}"):
        bd.run(load(SAMPLE.replace("return seen.t\n", f"{line}\n")), threads=1)


def test_an_endless_policy_can_be_stopped(load):
    endless = "            while rng.uniform() < 2:\n                pass\n" + OPENING
    runner = bd.Runner(load(SAMPLE.replace(OPENING, endless)), threads=1)
    wait_until(lambda: runner.phase == Phase.RUNNING)
    assert not runner.wait(0.3)
    runner.stop()
    assert runner.wait(30)
    assert runner.phase == Phase.STOPPED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\ndef broken(:\n", "line 2"),
        ("x = 1\ny = x / 0\n", "line 2: ZeroDivisionError"),
        ("print('hello')\n", "declares no policy"),
        ("import os\nos._exit(3)\n", "crashed"),
        (SAMPLE.replace('"jitter"', '"ucb1"'), "is built in"),
        (SAMPLE.replace("np.zeros(task.arms)", "[0.0] * task.arms"), "scores is a list"),
        (SAMPLE.replace("self.scores[arm] =", "seen.means[arm] ="), "line 18: .* only for reading"),
        (SAMPLE.replace("rng.exponential", "np.random.exponential"), "only from rng"),
        (SAMPLE.replace("default=0.25, ", ""), "needs a valid default, but c: must be a number"),
    ],
    ids=[
        "syntax",
        "exception",
        "empty",
        "crash",
        "clash",
        "list",
        "writing",
        "randomness",
        "default",
    ],
)
def test_a_faulty_file_is_refused_and_changes_nothing(load, text, message):
    before = dict(Policy.kinds)
    with pytest.raises(bd.FileError, match=message):
        load(text)
    assert Policy.kinds == before
