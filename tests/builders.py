"""Short ways to make and run experiments."""

import bandit_desktop as bd
from bandit_desktop.engine.lane import Blueprint
from bandit_desktop.engine.trace import Trace


def coins(*chances):
    return {"kind": "arms", "arms": [{"kind": "bernoulli", "p": p} for p in chances]}


def normals(*means, sd=1.0):
    return {"kind": "arms", "arms": [{"kind": "normal", "mean": m, "sd": sd} for m in means]}


def regret(horizon):
    return {"kind": "regret", "horizon": horizon}


def budget(pulls):
    return {"kind": "fixed-budget", "budget": pulls}


def confidence(epsilon, delta, **more):
    return {"kind": "fixed-confidence", "epsilon": epsilon, "delta": delta, **more}


def experiment(bandit, goal, *policies, **settings):
    listed = [{"kind": policy} if isinstance(policy, str) else policy for policy in policies]
    return bd.Experiment(bandit=bandit, goal=goal, policies=listed, **settings)


def compiled(experiment):
    """Compile here, which saves starting a child process for each test."""
    for policy in range(len(experiment.policies)):
        Blueprint(experiment, policy, has_curves=False).kernel.load()
    return experiment


def simulate(*arguments, **settings):
    return bd.run(compiled(experiment(*arguments, **settings)))


def moments(experiment, run=0):
    """Every moment of one run of the first policy."""
    trace = Trace(experiment, 0, run)
    history = trace.explore(60)
    return [trace.moment(done) for done in range(history.done[-1] + 1)]
