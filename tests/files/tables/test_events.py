import gc

import numpy as np
import pytest

from bandit_desktop.files.errors import FileError
from bandit_desktop.files.experiments import load_experiment, save_experiment
from bandit_desktop.model.bandits.replay import EventLog

SIZE = 3000


def log(arms=None, **columns):
    rng = np.random.default_rng(3)
    uniform, clicks = rng.integers(3, size=SIZE), rng.integers(2, size=SIZE)
    columns = {"arm": uniform if arms is None else arms, "click": clicks} | columns
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


def test_numbers_are_standardised_and_categories_are_one_hot(load):
    ages, devices = np.arange(SIZE) % 400, np.resize(["phone", "desk", ""], SIZE)
    bandit = load(log(device=devices, age=ages), replay=True, context=(2, 3)).experiment.bandit
    assert bandit.features == ("age", "device = (blank)", "device = phone", "device = desk")
    assert (bandit.context_size, bandit.states, bandit.events) == (5, (), SIZE)
    events = bandit.log.events
    assert events["numbers"][:, 0] == pytest.approx((ages - ages.mean()) / ages.std(), abs=1e-6)
    assert events["slots"][:3, 0].tolist() == [2, 3, 1]


def test_few_contexts_are_states_too(load):
    text = log(device=np.resize(["phone", "desk"], SIZE), slot=np.resize([1, 1, 2, 2], SIZE))
    bandit = load(text, replay=True, context=(2, 3)).experiment.bandit
    assert [bandit.states[state] for state in bandit.log.events["state"][:3]] == [
        "device = phone, slot = 1",
        "device = desk, slot = 1",
        "device = phone, slot = 2",
    ]


def test_a_context_with_too_many_values_is_refused(load):
    with pytest.raises(FileError, match="column who has more different values than the limit"):
        load(log(who=[f"u{n}" for n in range(SIZE)]), replay=True, context=(2,))


@pytest.mark.parametrize(
    ("columns", "why"),
    [
        ({"arms": np.resize([0, 0, 1, 2], SIZE)}, "arm 0 has 1,500 events and arm 1 has 750"),
        ({"arms": np.arange(SIZE) // 1000}, "shares change along the log"),
        ({"arms": np.arange(SIZE) % 2, "x": np.resize(["a", "b"], SIZE)}, "shares depend on x"),
        ({"propensity_score": np.resize([0.2, 0.5], SIZE)}, "propensity_score varies, from 0.2"),
        ({"click": np.arange(SIZE) // 2000}, "sorted by reward"),
    ],
)
def test_a_log_that_was_not_uniform_is_refused_with_the_reason(load, columns, why):
    with pytest.raises(FileError, match=why):
        load(log(**columns), replay=True, context=(2,) if "x" in columns else ())
    assert load(log(**columns), arm=0, reward=1).experiment.bandit.kind == "arms"


def test_a_uniform_log_is_accepted_though_its_events_come_in_pairs(load):
    arms = np.random.default_rng(4).integers(3, size=SIZE // 2).repeat(2)
    assert load(log(arms, propensity=[1 / 3] * SIZE), replay=True).experiment.bandit.size == 3


def test_the_log_is_kept_beside_the_experiment(load, tmp_path):
    experiment, path = load(log(), replay=True).experiment, tmp_path / "test.toml"
    save_experiment(experiment, path)
    beside, events = tmp_path / experiment.bandit.file_name, experiment.bandit.log.events
    digest = experiment.bandit.digest
    del experiment
    gc.collect()
    assert digest not in EventLog.known
    reopened = load_experiment(path)
    assert reopened.bandit.log.events.tobytes() == events.tobytes()

    data = beside.read_bytes()
    for damaged in (data[:-1] + b"\x07", data[:200], b""):
        beside.write_bytes(damaged)
        with pytest.raises(FileError, match="damaged, or has changed"):
            load_experiment(path)
    save_experiment(reopened, path)
    assert beside.read_bytes() == data

    beside.unlink()
    with pytest.raises(FileError, match=f"its log, {beside.name}, is not beside it"):
        load_experiment(path)
    path.write_text(path.read_text().replace(digest, "../ratings.csv"))
    with pytest.raises(FileError, match=r"bandit\.digest"):
        load_experiment(path)
