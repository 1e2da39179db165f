import json
import signal
import subprocess
import sys
import time

import pytest

import bandit_desktop as bd
from bandit_desktop.cli.app import dispatch
from tests.builders import coins, compiled, experiment, regret

MADE = experiment(
    coins(0.2, 0.8), regret(100), {"kind": "uniform", "label": "[b]A"}, "ucb1", runs=50
)


@pytest.fixture
def file(tmp_path):
    bd.save(compiled(MADE), tmp_path / "e.toml")
    return tmp_path / "e.toml"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            dispatch(["run", *map(str, arguments)])
        return ending.value.code, *capsys.readouterr()

    return run


def test_it_prints_a_table(run, file):
    code, out, _ = run(file)
    assert code == 0
    assert out.index("UCB1") < out.index("[b]A")


def test_json_holds_the_apis_numbers(run, file):
    first, second = json.loads(run(file, "--json", "--threads", 1)[1])["policies"]
    assert first["regret"] == {"mean": pytest.approx(30), "se": pytest.approx(0)}
    assert second["reward"]["mean"] == bd.run(MADE).final("reward").mean[1]


def test_saved_results_can_be_given_more_runs(run, file):
    saved = file.with_suffix(".bandit")
    run(file, "--output", saved, "--json")
    assert run(saved, "--runs", 90, "--json")[1] == run(file, "--runs", 90, "--json")[1]
    assert bd.load_results(saved).summary.runs == 90


def test_json_names_the_best_setting_of_a_sweep(run, file):
    axis = {"vary": "policies[2].c", "values": [0.5, 50]}
    bd.save(MADE.replace(study={"kind": "sweep", "axes": [axis]}), file)
    report = json.loads(run(file, "--json")[1])
    (best,) = report["best"]
    assert best["settings"] == {"policies[2].c": 0.5}
    assert best["in_sweep"] == report["study"][0]["policies"][0]["regret"] != best["fresh"]


def test_finished_results_are_printed_and_their_file_is_left_alone(run, file):
    printed = run(file, "--output", saved := file.with_suffix(".bandit"))[1]
    before = saved.stat().st_ino
    assert run(saved) == (0, printed, "")
    assert saved.stat().st_ino == before


@pytest.mark.parametrize("name", ["e.toml", "missing/e.bandit"])
def test_a_bad_output_is_refused_before_running(run, file, name):
    before = file.read_bytes()
    assert run(file, "--output", file.parent / name)[:2] == (2, "")
    assert file.read_bytes() == before


def test_bad_input_exits_2_naming_file_field_and_cause(run, file):
    file.write_text(file.read_text().replace("0.8", "1.2"))
    assert run(file) == (2, "", f"{file}: bandit.arms[2].p: must be at most 1, not 1.2\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals, and XDG_STATE_HOME")
def test_ctrl_c_keeps_partial_results_and_the_same_command_continues(run, file, tmp_path):
    bd.save(MADE.replace(runs=1_000_000), file)
    # The checkpoint appears once the run is under way. No Qt may have been imported by the end.
    script = (
        "import atexit, sys; from bandit_desktop.files.checkpoints import Checkpointer as C;"
        "C.is_due = property(lambda self: True);"
        "atexit.register(lambda: print('PySide6' in sys.modules, file=sys.stderr));"
        "from bandit_desktop.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "run", file, "--json", "--threads", "1"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not list(tmp_path.rglob("*.bandit")):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, json.loads(out)["partial"]) == (130, True)
    assert err.endswith("Give the same command to continue.\nFalse\n")

    _, continued, err = run(file, "--json")
    assert "Continuing" in err
    assert continued == run(file, "--json")[1]
    assert not list(tmp_path.rglob("*.bandit"))
