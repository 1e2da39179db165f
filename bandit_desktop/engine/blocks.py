"""How runs are grouped into blocks, and where curves are measured.

Neither depends on threads, timing, the policies or the number of runs, so nor do the numbers.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..kernel.compiling import Ints, constant
from ..model.experiment import Experiment
from ..model.goals import FixedConfidence

_EVEN_CHECKPOINTS = 200


@dataclass(frozen=True)
class Block:
    runs: range
    is_whole: bool = True  # The last one may be cut short, and is run again if runs are added.


def blocks(experiment: Experiment, start: int = 0) -> Iterator[Block]:
    """Blocks grow from one run, which gives the first curve soon, to some milliseconds of work."""
    largest = 256
    if not isinstance(experiment.goal, FixedConfidence):
        arms = experiment.bandit.size
        largest = min(8192, int(2**22 / ((experiment.goal.limit + arms) * math.sqrt(arms + 2))) + 1)
    while start < experiment.runs:
        stop = start + min(largest, start // 3 + 1)
        yield Block(range(start, min(stop, experiment.runs)), stop <= experiment.runs)
        start = stop


@lru_cache(64)
def checkpoints(horizon: int) -> Ints:
    """Pull counts that grow by an eighth, for a log axis, until they are evenly spaced."""
    widest, points = -(-horizon // _EVEN_CHECKPOINTS), [1]
    while points[-1] < horizon:
        step = min(widest, points[-1] // 8 + 1)
        points.append(points[-1] + step if points[-1] + step + step // 2 <= horizon else horizon)
    return constant(points, np.int64)
