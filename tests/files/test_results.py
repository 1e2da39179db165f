import dataclasses
import errno
import io
import json
import os
import random
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from bandit_desktop.engine.failures import SimulationError
from bandit_desktop.engine.runner import Runner, run
from bandit_desktop.files import results as results_file
from bandit_desktop.files.checkpoints import Checkpointer
from bandit_desktop.files.errors import FileError
from bandit_desktop.files.examples import RESOURCES
from bandit_desktop.files.experiments import load_experiment
from bandit_desktop.files.results import load_results, open_any, save_results, without_numbers
from bandit_desktop.model.policies import Policy
from bandit_desktop.model.policies.absent import why_absent, with_loaded_policies
from bandit_desktop.model.policies.own import PolicySource

STORED = Path(__file__).parent / "format-1"


@pytest.fixture(scope="module")
def experiment():
    return load_experiment(STORED / "experiment.toml")


@pytest.fixture(scope="module")
def results(experiment):
    return run(experiment)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "coins.bandit"


def flat(value):
    """Every number in some summaries, as bytes."""
    if dataclasses.is_dataclass(value):
        return [flat(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, tuple):
        return [flat(item) for item in value]
    return np.asarray(value).tobytes() if isinstance(value, np.ndarray | np.generic) else value


def rewrite(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["index.json"] = json.loads(members["index.json"])
    change(members)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, json.dumps(data) if isinstance(data, dict) else data)


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def test_files_of_format_1_keep_opening(experiment):
    stored, results = open_any(STORED / "results.bandit")
    assert stored == experiment
    assert open_any(STORED / "experiment.toml") == (experiment, None)
    assert results.labels[1] == "Optimist"
    assert (results.summary.runs, results.streams, results.is_partial) == (30, 1, False)
    # Pulling the three coins equally loses a quarter a pull.
    assert results.final("regret").mean[0] == pytest.approx(60 / 4, abs=1)
    assert results.curve("regret").mean[:, -1] == pytest.approx(results.final("regret").mean)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"study": {"kind": "sweep", "axes": [{"vary": "policies[2].c", "values": [0.5, 2]}]}},
        {"goal": {"kind": "fixed-budget", "budget": 60}, "policies": [{"kind": "uniform"}]},
    ],
    ids=["plain", "sweep", "ladder"],
)
def test_more_runs_after_reopening_give_the_numbers_of_one_run(experiment, path, changes):
    def finished(experiment, earlier=None):
        runner = Runner(experiment, earlier=earlier, ladder=True)
        runner.wait()
        return runner.results()

    experiment = experiment.replace(**changes)
    first = finished(experiment)
    save_results(first, path)
    reopened, longer = load_results(path), experiment.replace(runs=100)
    assert reopened.experiment == experiment
    assert flat(reopened.summaries) == flat(first.summaries)
    assert flat(finished(longer, reopened).summaries) == flat(finished(longer).summaries)


def test_a_run_stopped_in_its_first_pulls_reopens_as_partial(experiment, path):
    runner = Runner(experiment.replace(goal={"kind": "regret", "horizon": 10**10}))
    while not (runner.results().has_numbers or runner.wait(0.01)):
        pass
    runner.stop()
    runner.wait()
    save_results(runner.results(), path)
    reopened = load_results(path)
    assert reopened.is_partial
    assert reopened.summary.cut_at == runner.results().summary.cut_at > 0


def test_results_of_other_streams_plot_but_do_not_continue(results, path):
    save_results(dataclasses.replace(results, streams=0, version="0.0.1"), path)
    reopened = load_results(path)
    assert reopened.version == "0.0.1"
    assert reopened.final("regret").mean.tolist() == results.final("regret").mean.tolist()
    assert not reopened.continue_into(results.experiment)


def test_an_experiment_may_be_saved_before_it_has_run(experiment, path):
    save_results(without_numbers(experiment), path)
    assert open_any(path) == (experiment, None)


def test_results_open_under_any_name(results, tmp_path):
    save_results(results, tmp_path / "renamed.toml")
    assert open_any(tmp_path / "renamed.toml")[1].has_numbers


def test_a_cut_or_garbled_file_is_refused_or_reads_as_it_was(results, path):
    save_results(results, path)
    whole, rng, refused = path.read_bytes(), random.Random(1), 0
    for length in range(0, len(whole), 499):
        path.write_bytes(whole[:length])
        with pytest.raises(FileError, match="cut short or damaged"):
            open_any(path)
    for _ in range(400):
        garbled = bytearray(whole)
        garbled[rng.randrange(len(whole))] ^= rng.randrange(1, 256)
        path.write_bytes(garbled)
        try:
            assert flat(load_results(path).summaries) == flat(results.summaries)
        except FileError:
            refused += 1
    assert refused > 200


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m["index.json"].update(format=2, points=None), "format: is 2, newer"),
        (lambda m: m["index.json"].update(streams="x"), "streams in its index"),
        (lambda m: m["index.json"]["experiment"].update(runs=0), "runs: must be at least 1"),
        (lambda m: m["index.json"]["experiment"]["policies"].pop(), "does not fit"),
        (lambda m: m["index.json"]["points"].append(m["index.json"]["points"][0]), "do not fit"),
        (lambda m: m.pop("index.json"), "not one of saved results"),
        (lambda m: m.pop("0/summary/products.npy"), "products"),
        (lambda m: m.update({"0/summary/products.npy": npy(np.zeros(9))}), "does not fit"),
        (lambda m: m.update({"0/summary/products.npy": npy(np.full((2, 2), None))}), "not fit"),
        (lambda m: m.update({"index.json": b"[" * 10**5}), "damaged"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(results, path, change, message):
    save_results(results, path)
    rewrite(path, change)
    with pytest.raises(FileError, match=message):
        load_results(path)


def test_the_unpacked_size_is_limited(results, path, monkeypatch):
    save_results(results, path)
    rewrite(path, lambda members: members.update(padding=bytes(2 * 10**6)))
    monkeypatch.setattr(results_file, "MOST_MEGABYTES", 1)
    with pytest.raises(FileError, match="unpacks to more than the limit of 1 MB"):
        load_results(path)


def test_a_full_disk_leaves_the_old_file(results, path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path.write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(FileError, match="cannot be saved: No space"):
        save_results(results, path)
    assert path.read_bytes() == b"earlier"
    assert list(path.parent.iterdir()) == [path]


def test_checkpoints_are_saved_when_due(results, path):
    Checkpointer(path, seconds=3600).keep(lambda: results)
    Checkpointer(path, seconds=0).keep(lambda: without_numbers(results.experiment))
    assert not path.exists()
    Checkpointer(path, seconds=0).keep(lambda: results)
    assert flat(load_results(path).summaries) == flat(results.summaries)


class TestWithoutTheUsersPolicy:
    @pytest.fixture
    def source(self, monkeypatch):
        monkeypatch.setattr(Policy, "kinds", dict(Policy.kinds))
        return PolicySource((RESOURCES / "my_policy.py").read_text("utf-8"))

    @pytest.fixture
    def saved(self, source, experiment, path):
        source.execute()
        sweep = {"kind": "sweep", "axes": [{"vary": "policies[1].c", "values": [0.1, 1]}]}
        policies = [{"kind": "jitter", "c": 0.5}, {"kind": "jitter"}]
        results = run(experiment.replace(policies=policies, study=sweep))
        save_results(results, path)
        del Policy.kinds["jitter"]
        return results

    def test_results_open_and_save_again_but_do_not_run(self, saved, source, path):
        modules = set(sys.modules)
        save_results(load_results(path), path)
        reopened = load_results(path)
        assert "jitter" not in Policy.kinds
        assert not any(name.startswith("own_policy") for name in set(sys.modules) - modules)
        assert reopened.labels == saved.labels
        assert reopened.experiment.replace(title="Three coins").to_data() == (
            saved.experiment.to_data()
        )
        assert flat(reopened.summaries) == flat(saved.summaries)
        with pytest.raises(SimulationError, match="not loaded"):
            run(reopened.experiment)

    def test_only_the_same_text_takes_the_place_of_the_stand_in(self, saved, source, path):
        PolicySource(source.text + "# Edited.\n").execute()
        reopened = load_results(path).experiment
        assert why_absent(with_loaded_policies(reopened).policies[0])
        source.execute()
        assert with_loaded_policies(reopened) == saved.experiment == load_results(path).experiment
