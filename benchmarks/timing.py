"""What the benchmarks share: experiments to time, a stopwatch, and a way to report."""

import time
from functools import partial

import numpy as np

import bandit_desktop as bd


def chances(arms):
    return np.linspace(0.1, 0.9, arms)


def coins(means):
    return {"kind": "arms", "arms": [{"kind": "bernoulli", "p": float(p)} for p in means]}


def regret(horizon):
    return {"kind": "regret", "horizon": horizon}


def experiment(bandit, goal, policy, **settings):
    policy = {"kind": policy} if isinstance(policy, str) else policy
    return bd.Experiment(bandit=bandit, goal=goal, policies=[policy], **settings)


def seconds(work, repeats=3):
    """The best of a few tries, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def nanoseconds_per_pull(experiment, effort=0.5):
    """Through the public API, on one thread, with all statistics, over about `effort` seconds."""
    bd.run(experiment.replace(runs=1))
    runs = 1
    while (taken := seconds(partial(bd.run, experiment.replace(runs=runs), 1), 1)) < effort / 3:
        runs *= 3
    experiment = experiment.replace(runs=max(1, round(runs * effort / taken)))
    pulls = bd.run(experiment, 1).final("pulls").mean.sum() * experiment.runs
    return 1e9 * seconds(partial(bd.run, experiment, 1)) / pulls


def report(what, measured, unit, *, under=None, over=None):
    target = f"under {under:g}" if under else f"at least {over:g}"
    is_met = measured < under if under else measured >= over
    print(f"{what:58}{measured:9.3g} {unit:3} {target:16}{'' if is_met else 'MISSED'}", flush=True)
