import gc
import pickle

import numpy as np
import pytest

from bandit_desktop.engine.runner import run
from bandit_desktop.figures.data import replay_findings
from bandit_desktop.model.bandits import Replay
from bandit_desktop.model.bandits.replay import EventLog, event_type
from bandit_desktop.model.experiment import Experiment
from bandit_desktop.model.problems import InvalidExperiment

RATES = np.array([0.2, 0.5, 0.7])


def logged(size, seed, rates=RATES):
    rng, events = np.random.default_rng(seed), np.zeros(size, event_type())
    events["arm"] = rng.integers(3, size=size)
    events["reward"] = rng.random(size) < rates[events["arm"]]
    counts = np.bincount(2 * events["arm"] + events["reward"].astype(int), minlength=6)
    arms = [
        {"kind": "observed", "values": [0, 1], "counts": c} for c in counts.reshape(3, 2).tolist()
    ]
    log = EventLog(events)
    return Replay(digest=log.digest, arms=arms)


def experiment(bandit, horizon, policy="thompson", runs=1, **more):
    goal, policies = {"kind": "regret", "horizon": horizon}, [{"kind": policy}]
    return Experiment(bandit=bandit, goal=goal, policies=policies, runs=runs, **more)


def test_replay_earns_what_the_policy_would_have_earned_live():
    """Theorem 1 of Li, Chu, Langford and Wang (2011), over independent logs."""
    arms = {"kind": "arms", "arms": [{"kind": "bernoulli", "p": p} for p in RATES.tolist()]}
    live = run(experiment(arms, 60, runs=20_000)).final("reward").mean[0]
    replays = [run(experiment(logged(400, seed), 60, seed=seed)) for seed in range(250)]
    rewards = [results.final("reward").mean[0] for results in replays]
    se = np.std(rewards) / np.sqrt(len(rewards))
    assert np.mean(rewards) == pytest.approx(live, abs=3 * se)
    assert live - RATES.mean() > 15 * se  # So a replay that ignored the policy would fail.


def test_one_event_in_as_many_as_there_are_arms_is_kept():
    results = run(experiment(logged(30_000, 1), 10**6, runs=20))
    assert results.final("pulls").mean[0] == pytest.approx(10_000, abs=250)
    (finding,) = replay_findings(results)
    assert "of the log's 30,000 events" in finding.sentence


@pytest.mark.parametrize(
    ("size", "rates", "why"), [(60, RATES, "for 3 arms"), (3000, RATES / 200, "successes")]
)
def test_too_few_events_are_called_so(size, rates, why):
    warning = replay_findings(run(experiment(logged(size, 2, rates), size, runs=5)))[-1]
    assert warning.is_warning
    assert why in warning.sentence


def test_a_policy_can_learn_from_the_logged_context():
    results = run(experiment(Replay.example(), 1800, "linucb", runs=5))
    assert results.final("reward").mean[0] > 0.56  # No one arm earns more than 0.5.


def test_the_log_travels_in_a_pickle_and_its_absence_is_explained():
    bandit = logged(50, 99)
    packed, data = pickle.dumps(bandit), bandit.to_data()
    del bandit
    gc.collect()
    with pytest.raises(InvalidExperiment, match="needs its log, log-"):
        Replay.from_data(data).process()
    assert len(pickle.loads(packed).process().arms) == 50


def test_settings_that_a_log_cannot_honour_are_refused():
    bandit = Replay.example()
    with pytest.raises(InvalidExperiment, match="feedback: cannot be batched"):
        experiment(bandit, 10, feedback=[{"kind": "batch", "size": 5}])
    for change in ({"features": ["one"]}, {"states": []}, {"arms": bandit.arms[:2]}):
        with pytest.raises(InvalidExperiment, match="no longer describes its log"):
            bandit.replace(**change)
