"""A simulator for multi-armed bandits. Build or load an experiment, run it, and get arrays.

>>> import bandit_desktop as bd
>>> experiment = bd.Experiment(
...     goal=bd.goals.Regret(horizon=1000),
...     bandit=bd.bandits.Arms(arms=[bd.arms.Bernoulli(p=0.4), bd.arms.Bernoulli(p=0.6)]),
...     policies=[bd.policies.Thompson(), bd.policies.Ucb1()],
... )
>>> bd.run(experiment).final("regret").mean.shape
(2,)
"""

from .engine.failures import SimulationError
from .engine.results import Results
from .engine.runner import Runner, run
from .engine.watch import WatchedRun
from .figures.study.numbers import best_settings
from .files.errors import FileError
from .files.experiments import load_experiment as load
from .files.experiments import save_experiment as save
from .files.own_policies import load_policies
from .files.results import load_results, save_results
from .model import bandits, feedback, goals, policies, studies
from .model import distributions as arms
from .model.experiment import Experiment
from .model.problems import InvalidExperiment
from .version import VERSION as __version__

__all__ = [
    "Experiment",
    "FileError",
    "InvalidExperiment",
    "Results",
    "Runner",
    "SimulationError",
    "WatchedRun",
    "__version__",
    "arms",
    "bandits",
    "best_settings",
    "feedback",
    "goals",
    "load",
    "load_policies",
    "load_results",
    "policies",
    "run",
    "save",
    "save_results",
    "studies",
]
