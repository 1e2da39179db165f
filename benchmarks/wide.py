"""Nanoseconds a pull for every policy, kind of arm and feedback, on many shapes. It has no targets,
and is for finding the worst gap.

uv run python benchmarks/wide.py
"""

import numpy as np
from timing import chances, coins, experiment, nanoseconds_per_pull, regret

import bandit_desktop as bd

SHAPES = {
    "2 arms": (chances(2), 10_000),
    "10": (chances(10), 10_000),
    "100": (chances(100), 10_000),
    "10,000": (chances(10_000), 20_000),
    "20 pulls": (chances(4), 20),
    "close": (np.linspace(0.49, 0.5, 10), 100_000),
    "rare": (np.linspace(0.001, 0.01, 10), 100_000),
}


def on_shape(kind, means, pulls):
    bandit = coins(means)
    if kind.needs_context:
        bandit = {"kind": "logistic", "count": min(len(means), 1000), "features": 5}
    elif kind.needs_order:
        bandit = {"kind": "response-curve", "count": len(means)}
    elif kind.kind == "per-state":
        bandit = {"kind": "states", "states": [{"arms": bandit["arms"]}] * 3}
    least = len(means) * (len(means) - 1).bit_length() if kind.kind == "sequential-halving" else 1
    goals = {
        "regret": regret(pulls),
        "fixed-budget": {"kind": "fixed-budget", "budget": max(pulls, least)},
        "fixed-confidence": {
            "kind": "fixed-confidence",
            "epsilon": 0.005,
            "delta": 0.05,
            "max_pulls": pulls,
        },
    }
    return experiment(bandit, goals[kind.goals[0].kind], kind.example())


def row(name, *experiments):
    times = [f"{nanoseconds_per_pull(each, 0.05):8,.0f}" for each in experiments]
    print(f"{name:24}", *times, flush=True)


def main():
    print(f"{'':24}", *(f"{shape:>8}" for shape in SHAPES))
    for kind in bd.policies.Policy.kinds.values():
        row(kind.kind, *(on_shape(kind, *shape) for shape in SHAPES.values()))
    print("\nThe uniform policy, so that the cost is the bandit's and the feedback's:")
    plain = experiment({"kind": "one-best", "rewards": "normal"}, regret(10_000), "uniform")
    for kind in bd.arms.Distribution.kinds.values():
        arms = {"kind": "arms", "arms": [kind.example().replace(count=10)]}
        row(f"{kind.kind} arms", plain.replace(bandit=arms))
    for kind in bd.bandits.Bandit.kinds.values():
        row(f"{kind.kind} bandit", plain.replace(bandit=kind.example()))
    for kind in bd.feedback.Stage.kinds.values():
        row(f"{kind.kind} feedback", plain.replace(feedback=[kind.example()]))
    crowd = [{"kind": "epsilon-greedy", "epsilon": step / 320} for step in range(32)]
    row("32 ε-greedy policies", plain.replace(policies=crowd))


if __name__ == "__main__":
    main()
