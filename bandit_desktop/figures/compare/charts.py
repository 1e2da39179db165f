"""Which figures suit an experiment."""

from collections.abc import Callable

from ...model.experiment import Experiment
from ...model.goals import FixedBudget, FixedConfidence
from ..description import Figure
from . import arms, curves, errors, spread
from .contest import Contest


def charts(experiment: Experiment) -> dict[str, Callable[[Contest], Figure]]:
    """What draws each figure, under a name short enough for a switch. The first matters most."""
    if not experiment.bandit.knows_means:
        return {"Reward": curves.replayed_reward, "Arms": arms.by_arm}
    if isinstance(experiment.goal, FixedBudget):
        return {"Error": errors.against_budget, "Arms": arms.by_arm, "Answers": arms.answers}
    if isinstance(experiment.goal, FixedConfidence):
        return {
            "Stopping": spread.stopping_times,
            "Error": errors.against_promise,
            "Arms": arms.by_arm,
            "Answers": arms.answers,
        }
    return {
        "Regret": curves.regret,
        "Reward": curves.reward,
        "Best arm": curves.best_arm,
        "Arms": arms.by_arm,
        "Spread": spread.final_regret,
    }
