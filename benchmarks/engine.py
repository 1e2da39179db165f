"""The engine's targets: threads, scaling, memory, responsiveness and compiling.

uv run python benchmarks/engine.py    (Linux)
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from timing import chances, coins, experiment, nanoseconds_per_pull, regret, report, seconds

import bandit_desktop as bd
from bandit_desktop.engine.kernels import CACHE_VARIABLE
from bandit_desktop.files.examples import examples

TEN = coins(chances(10))
TINY = experiment(TEN, regret(20), "ucb1", runs=1)
TENFOLD = {
    "horizon, to 10^8": [TINY.replace(goal=regret(horizon)) for horizon in (10**7, 10**8)],
    "runs, to 10^6": [TINY.replace(runs=runs) for runs in (10**5, 10**6)],
}


def example(name):
    return next(example for example in examples() if example.name == name).load()


def command_line(experiment, cache=None):
    """The seconds and the peak megabytes of `run`, start-up included."""
    with tempfile.TemporaryDirectory() as folder:
        bd.save(experiment, Path(folder, "timed.toml"))
        command = [sys.executable, "-m", "bandit_desktop", "run", f"{folder}/timed.toml", "--json"]
        environment = os.environ | ({CACHE_VARIABLE: cache} if cache else {})
        started, quiet = time.perf_counter(), subprocess.DEVNULL
        process = subprocess.Popen(command, stdout=quiet, stderr=quiet, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return time.perf_counter() - started, usage.ru_maxrss / 1e3


def first_use():
    noisy = TINY.replace(bandit=TEN | {"noise": 0.5})
    goal = {"kind": "fixed-confidence", "epsilon": 0.1, "delta": 0.05, "max_pulls": 20}
    slowest = experiment(noisy.bandit, goal, "track-and-stop", runs=1)
    for name, tiny in (
        ("Track-and-Stop, the slowest", slowest),
        ("UCB1 on any arms", noisy),
        ("UCB1 on Bernoulli arms", TINY),
    ):
        with tempfile.TemporaryDirectory() as cache:
            cold, warm = (command_line(tiny, cache)[0] for _ in range(2))
        report(f"First use of {name}, over a later use", cold - warm, "s", under=3)
    print(f"A tiny run on the command line takes {warm:.2f} s.")


def scaling():
    command_line(TINY)
    for what, pair in TENFOLD.items():  # First, as a child's peak starts from its parent's size.
        before, after = (command_line(each)[1] for each in pair)
        report(f"Ten times the {what}: memory, from {before:.0f} MB", after, "MB", under=400)
    for what, pair in TENFOLD.items():
        before, after = (seconds(partial(bd.run, each, 1)) for each in pair)
        report(f"Ten times the {what}: time", after / before, "×", under=11)
    for kind, runs in (("epsilon-greedy", 10_000), ("thompson", 2000)):
        many = experiment(TEN, regret(10_000), kind, runs=runs)
        one, two = (seconds(partial(bd.run, many, threads)) for threads in (1, 2))
        report(f"Two threads against one, {kind}", one / two, "×", over=1.8)


def stopping():
    runner = bd.Runner(experiment(coins(chances(1000)), regret(10**9), "thompson", runs=2))
    while runner.share_done == 0:
        time.sleep(0.01)
    time.sleep(1)
    stop = seconds(lambda: (runner.stop(), runner.wait()), 1)
    report("Stopping within a run of 10^9 pulls", 1e3 * stop, "ms", under=200)


def particular_jobs():
    pair = example("likes-or-stars").replace(study=None, runs=10**6)
    report("10^6 runs of two arms at n = 100", seconds(lambda: bd.run(pair, 2)), "s", under=2)
    study = example("parameter-study")
    report("Sutton and Barto's parameter study", seconds(lambda: bd.run(study, 2)), "s", under=3)
    tracking = example("track-and-stop")
    tracking = tracking.replace(policies=tracking.policies[:1])
    report("Track-and-Stop on four arms, a pull", nanoseconds_per_pull(tracking), "ns", under=600)
    linear = [{"kind": "linear", "count": 10, "features": features} for features in (20, 80)]
    few, many = (nanoseconds_per_pull(experiment(each, regret(2000), "linucb")) for each in linear)
    report("LinUCB at four times the features (a cube gives 64)", many / few, "×", under=20)


if __name__ == "__main__":
    first_use()
    scaling()
    stopping()
    particular_jobs()
