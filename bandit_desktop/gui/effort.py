"""How long an experiment takes, roughly: enough to tell quick from slow."""

import math

from ..model.experiment import Experiment
from ..model.goals import FixedConfidence

QUICK_SECONDS = 10.0  # What may be started, or thrown away, without asking.
OPENING_SECONDS = 120.0  # Wider, as nothing is lost and a first guess can be far too high.
TYPICAL_PACE = 2e-9  # Seconds for each unit of size, until a run has been timed.
_TYPICAL_STOPPING_TIME = 2000


def size(experiment: Experiment) -> float:
    """A number that grows in step with the time to run it."""
    goal = experiment.goal
    pulls = goal.limit
    if isinstance(goal, FixedConfidence):
        pulls = min(pulls, _TYPICAL_STOPPING_TIME)
    lanes = sum(len(point.policies) for point in experiment.points)
    # Some policies scan every arm for each pull, and some look at only a few.
    return experiment.runs * pulls * lanes * (10 + 3 * math.sqrt(experiment.bandit.size))


def duration_text(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
