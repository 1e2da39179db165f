"""How many more ratings would settle which observed arm is best."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from ..kernel.compiling import Floats
from ..model.bandits import Bandit
from ..model.distributions import Categorical
from ..model.laws import Listed
from ..model.policies.explanation import short
from .evidence import Evidence, evidence_of
from .planner import Need, Question, plan
from .solving import crossing


@dataclass(frozen=True)
class Shortfall:
    """What one way of rating would take."""

    need: Need
    more: int | None  # Ratings still to collect, over all the contenders.


def shortfalls(evidence: Evidence, difference: float, error: float) -> list[Shortfall]:
    """For the ratings as collected, and then as stars and likes if those are coarser.

    Each contender gets enough ratings that, but for the chance of error, no arm which is worse than
    the best by the difference ends up ahead. The ratings so far count, since finer ones can be
    made coarser. The difference must be less than the evidence's `room`.
    """
    counts = evidence.counts[evidence.contenders].tolist()
    question = _between(evidence, difference, error / (len(counts) - 1))
    levels = len(evidence.typical.values) if evidence.suits_likes else 0
    return [
        Shortfall(need, need.ratings and sum(max(need.ratings - n, 0) for n in counts))
        for need in plan(question)
        if not need.pair.levels or len(need.pair.levels.scores) < levels
    ]


def leaders_question(bandit: Bandit, difference: float | None, error: float) -> Question | None:
    """The planner's question about a bandit's data, if they tell what likes would cost."""
    evidence = evidence_of(bandit)
    if evidence is None or not evidence.suits_likes:
        return None
    if difference is None or difference >= evidence.room:
        difference = evidence.usual_difference
    return _between(evidence, difference, error)


def _between(evidence: Evidence, difference: float, error: float) -> Question:
    """About two arms that are rated like the leaders, and whose means differ by so much."""
    law = evidence.typical
    # Towards the middle of the scale, where there is room, and ratings vary more.
    is_low = 2 * law.expectation < sum(law.support)
    better = law.expectation + difference * is_low
    return Question(
        first=_tilted(law, better).replace(name="an arm like your leaders"),
        second=_tilted(law, better - difference).replace(name=f"one {short(difference)} worse"),
        error=error,
    )


def _tilted(law: Listed, mean: float) -> Categorical:
    """The law with this mean, on the same values, that is hardest to tell from the given one."""
    values, weights = law.atoms
    scores = (values - mean) / np.ptp(values)

    def probabilities(tilt: float) -> Floats:
        return np.asarray(scipy.special.softmax(np.log(weights) + math.sinh(tilt) * scores))

    tilt = crossing(lambda tilt: -float(probabilities(tilt) @ scores), -60, 60, 1e-15)
    return Categorical(
        values=tuple(values.tolist()), probabilities=tuple(probabilities(tilt).tolist())
    )
