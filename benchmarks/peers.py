"""Nanoseconds a pull on one thread, beside a NumPy loop and pymab, all timed in this run.

uv run --group benchmark python benchmarks/peers.py
"""

import numpy as np
import pymab
from pymab import policies as theirs
from timing import chances, coins, experiment, nanoseconds_per_pull, regret, report, seconds

HORIZON = 10_000
CLASSIC = ("epsilon-greedy", "softmax", "ucb1", "thompson")
PYMAB = {
    "epsilon-greedy": (theirs.EpsilonGreedyPolicy, {}),
    "softmax": (theirs.SoftmaxPolicy, {"temperature": 0.1}),
    "ucb1": (theirs.UCBPolicy, {}),
    "thompson": (theirs.BernoulliThompsonSamplingPolicy, {}),
    "uniform": (theirs.RandomPolicy, {}),
    "gradient": (theirs.GradientBanditPolicy, {"learning_rate": 0.25}),
    "moss": (theirs.MOSSPolicy, {"horizon": HORIZON}),
    "kl-ucb": (theirs.KLUCBPolicy, {}),
    "exp3": (theirs.EXP3Policy, {}),
    "sliding-window-ucb": (theirs.SlidingWindowUCBPolicy, {"window_size": 500}),
    "discounted-ucb": (theirs.DiscountedUCBPolicy, {"discount_factor": 0.995}),
    "discounted-thompson": (
        theirs.DiscountedBernoulliThompsonSamplingPolicy,
        {"discount_factor": 0.995},
    ),
    "successive-elimination": (theirs.SuccessiveEliminationPolicy, {}),
    "median-elimination": (theirs.MedianEliminationPolicy, {}),
    "linucb": (theirs.LinUCBPolicy, {"n_features": 10}),
    "linear-thompson": (theirs.LinearThompsonSamplingPolicy, {"n_features": 10}),
    "linear-epsilon-greedy": (theirs.LinearEpsilonGreedyPolicy, {"n_features": 10}),
}


def numpy_loop(kind, means, runs):
    """As lean as a script gets: vectorised over runs, no random ties, and one statistic."""
    rng, arms, rows = np.random.default_rng(1), len(means), np.arange(runs)
    counts, sums, estimates = np.zeros((3, runs, arms))
    curve = np.empty(HORIZON)
    for t in range(HORIZON):
        if kind == "thompson":
            arm = rng.beta(1 + sums, 1 + counts - sums).argmax(axis=1)
        elif t < arms:
            arm = np.full(runs, t)
        elif kind == "ucb1":
            arm = (estimates + np.sqrt(2 * np.log(t) / counts)).argmax(axis=1)
        elif kind == "softmax":
            weights = np.exp(estimates * 10).cumsum(axis=1)
            arm = (weights > rng.random((runs, 1)) * weights[:, -1:]).argmax(axis=1)
        else:
            luck = rng.random(runs)
            arm = np.where(luck < 0.1, (luck * 10 * arms).astype(int), estimates.argmax(axis=1))
        cell, mean = rows * arms + arm, means[arm]
        count = counts.ravel()[cell] = counts.ravel()[cell] + 1
        amount = sums.ravel()[cell] = sums.ravel()[cell] + (rng.random(runs) < mean)
        estimates.ravel()[cell] = amount / count
        curve[t] = mean.mean()
    return (means.max() - curve).cumsum()


def time_numpy(kind, arms):
    runs = 1000 if arms < 100 else 200  # Enough to hide Python's cost for each step.
    return 1e9 * seconds(lambda: numpy_loop(kind, chances(arms), runs)) / (runs * HORIZON)


def time_pymab(kind, arms, runs=4):
    environment = pymab.BanditEnvironment(means=chances(arms), reward_model=pymab.BernoulliReward())
    if kind.startswith("lin"):
        weights = np.random.default_rng(1).normal(size=(arms, 10)) / 10**0.5
        contexts = pymab.GaussianContextProvider(n_arms=arms, n_features=10)
        environment = pymab.LinearContextualEnvironment(theta=weights, context_provider=contexts)
    config = pymab.ExperimentConfig(horizon=HORIZON, n_replicates=runs, seed=1, backend="rust")
    policy, settings = PYMAB[kind]
    policies = {kind: policy(n_arms=arms, **settings)}
    peer = pymab.Experiment(environment=environment, policies=policies, config=config)
    return 1e9 * seconds(peer.run) / (runs * HORIZON)


def time_ours(kind, arms):
    bandit, goal = coins(chances(arms)), regret(HORIZON)
    if kind.startswith("lin"):
        bandit = {"kind": "linear", "count": arms, "features": 10}
    if kind.endswith("elimination"):
        goal = {"kind": "fixed-confidence", "epsilon": 0.1, "delta": 0.05}
    return nanoseconds_per_pull(experiment(bandit, goal, kind))


def main():
    print(f"{'policy':24}{'arms':>5}{'ours':>9}{'NumPy':>9}{'×':>7}{'pymab':>9}{'×':>7}")
    against_numpy, against_pymab = [], {}
    for kind in PYMAB:
        for arms in (2, 10, 100) if kind in CLASSIC else (10,):
            ours, other, middle = time_ours(kind, arms), time_pymab(kind, arms), " " * 16
            against_pymab[kind, arms] = other / ours
            if kind in CLASSIC:
                loop = time_numpy(kind, arms)
                against_numpy.append(loop / ours)
                middle = f"{loop:9.0f}{loop / ours:7.1f}"
            print(
                f"{kind:24}{arms:5}{ours:9.1f}{middle}{other:9.0f}{other / ours:7.0f}", flush=True
            )
    report("Against NumPy, geometric mean", np.exp(np.log(against_numpy).mean()), "×", over=5)
    report("Against NumPy, worst cell", min(against_numpy), "×", over=2)
    report("Against pymab, worst cell", min(against_pymab.values()), "×", over=20)
    report("Against pymab, KL-UCB", against_pymab["kl-ucb", 10], "×", over=30)


if __name__ == "__main__":
    main()
