"""Which arms the pictures of a run name and colour, when there may be thousands."""

import numpy as np

from ...engine.trace import History, Moment
from ...kernel.compiling import Floats, Ints
from ...model.experiment import Experiment
from ...model.policies.network import PolicyGradient
from ..palette import LIGHT, Colour
from .truth import Truth

MOST_ROWS = 10
_COLOURS = len(LIGHT.series)
_LONGEST_NAME = 22
_CROWD = 30


class Cast:
    def __init__(self, experiment: Experiment, policy: int) -> None:
        bandit = experiment.bandit
        self.experiment, self.truth, self.names = experiment, Truth(experiment), bandit.names
        # Policy gradient's map holds preferences, which only rank the arms.
        self.learns_means = not isinstance(experiment.policies[policy], PolicyGradient)
        self.is_crowd = bandit.size > _CROWD  # Single arms then matter less than tiers of them.
        # A reward above this is drawn as a good one.
        self.par = float(np.mean([law.expectation for law in bandit.typical_laws]))
        # The arms that have a colour of their own, in the order of the colours.
        self.leads = list(range(min(bandit.size, _COLOURS)))

    def choose_leads(self, history: History) -> None:
        if len(self.names) > _COLOURS:
            best = _best(self.experiment, history.means[-1])
            most_pulled = _highest(history.pulls[-1], _COLOURS)
            self.leads = _first_distinct([*best, *most_pulled], _COLOURS - 1)

    def colour(self, arm: int) -> Colour:
        return self.leads.index(arm) if arm in self.leads else "muted"

    def name(self, arm: int) -> str:
        """Short enough for an axis or a legend."""
        name = self.names[arm]
        return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"

    def rows(self, moment: Moment) -> Ints:
        """The arms that matter now: the chosen one, its rivals, the best and the most pulled."""
        if len(self.names) <= MOST_ROWS:
            return np.arange(len(self.names))
        told = moment.explanation
        scores = (told.draws, told.upper, told.probabilities, told.estimates)
        wanted = [
            *(arm for arm in (moment.arm, moment.answer) if arm is not None),
            *_highest(next(score for score in scores if score is not None), 2),
            *_best(self.experiment, moment.means),
            *moment.recent_arms[-1:].tolist(),
            *_highest(moment.pulls, MOST_ROWS),
        ]
        return np.array(_first_distinct(wanted, MOST_ROWS))


def _best(experiment: Experiment, means: Floats) -> list[int]:
    return [int(means.argmax())] if experiment.bandit.knows_means else []


def _highest(scores: Floats, count: int) -> list[int]:
    return list(np.argsort(-scores, kind="stable")[:count].tolist())


def _first_distinct(arms: list[int], count: int) -> list[int]:
    return sorted(list(dict.fromkeys(arms))[:count])
