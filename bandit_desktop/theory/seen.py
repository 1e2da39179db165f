"""An experiment's arms as its policies see them, worked out once for each bandit and feedback."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ..kernel.compiling import Floats
from ..model.bandits.stationary import Listing, means_of
from ..model.experiment import Experiment
from ..model.feedback import Batch
from ..model.laws import BatchMean, Law
from ..model.signal import Signal

Answer = TypeVar("Answer")


def remembered(work: Callable[[Experiment], Answer]) -> Callable[[Experiment], Answer]:
    """For what depends only on the bandit, the feedback and the goal, and is asked every frame."""
    answers: WeakKeyDictionary[Signal, dict[object, Answer]] = WeakKeyDictionary()

    @wraps(work)
    def recall(experiment: Experiment) -> Answer:
        by_goal = answers.setdefault(experiment.task.signal, {})
        if experiment.goal not in by_goal:
            by_goal[experiment.goal] = work(experiment)
        return by_goal[experiment.goal]

    return recall


@dataclass(frozen=True, eq=False)
class SeenArms:
    """The arms after their last stage of levels. Later batches move no mean and add nothing."""

    laws: Sequence[Law]
    means: Floats
    true_means: Floats
    pulls: int  # That go into one of these observations.
    is_exact: bool  # False if the mean of a batch had to be taken as normal.


@remembered
def seen_arms(experiment: Experiment) -> SeenArms | None:
    """None unless the arms are known before a run."""
    bandit, signal = experiment.bandit, experiment.task.signal
    if not isinstance(bandit, Listing):
        return None
    arms, laws, stages = bandit.typical_laws[: bandit.size], signal.seen, list(signal.stages)
    while stages and isinstance(stages[-1], Batch):
        stages.pop()
    laws = [_unbatched(law) for law in laws[: bandit.size]]
    sizes = [stage.size if isinstance(stage, Batch) else 1 for stage in stages]
    is_exact = np.prod(sizes[1:]) == 1 and (sizes[:1] <= [1] or all(arm.is_normal for arm in arms))
    return SeenArms(laws, means_of(laws), means_of(arms), math.prod(sizes), bool(is_exact))


def _unbatched(law: Law) -> Law:
    return _unbatched(law.law) if type(law) is BatchMean else law
