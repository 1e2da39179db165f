"""The policies that are compared: those of the results, and any that were pinned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TypedDict

import numpy as np

from ...engine.loop import FINALS
from ...engine.results import Results
from ...engine.summary import Curve, Estimate, Summary
from ...kernel.compiling import Floats
from ...model.bandits.replay import Replay
from ...model.experiment import Experiment
from ...theory.evidence import replay_se
from ..description import Line, Numbers
from ..palette import Dash

_CROWD = 16  # More curves than this are drawn thin, which is clearer and much quicker.


class Look(TypedDict):
    name: str
    colour: int
    faint: bool


@dataclass(frozen=True, eq=False)
class Entrant:
    """One policy's part of some results."""

    results: Results
    finals: Mapping[str, Estimate]
    index: int
    name: str
    colour: int
    is_pinned: bool
    line_width: float

    @property
    def summary(self) -> Summary:
        return self.results.summary

    @property
    def runs(self) -> int:
        return self.summary.runs

    @property
    def look(self) -> Look:
        """What every mark of this policy has in common."""
        return Look(name=self.name, colour=self.colour, faint=self.is_pinned)

    def line(self, x: Numbers, y: Numbers, *, marked: bool = True) -> Line:
        dash: Dash = "dashed" if self.is_pinned else "solid"
        return Line(x, y, dash=dash, width=self.line_width, marked=marked, **self.look)

    def mean(self, measure: str) -> float:
        return float(self.finals[measure].mean[self.index])

    def se(self, measure: str) -> float:
        """For a replay it includes the luck of the log, which all runs share."""
        se, bandit = self.finals[measure].se[self.index], self.results.experiment.bandit
        if isinstance(bandit, Replay):
            se = np.hypot(se, replay_se(bandit, self.mean(measure), self.mean("pulls")))
        return float(se)

    def by_arm(self, measure: str) -> Floats:
        return self.summary.by_arm(measure)[self.index, :]


@dataclass(frozen=True, eq=False)
class Contest:
    results: Results
    pinned: Results | None = None

    @property
    def experiment(self) -> Experiment:
        return self.results.experiment

    @property
    def score(self) -> str:
        """The measure that ranks."""
        return self.experiment.measures[0]

    @cached_property
    def rival(self) -> Results | None:
        """The pinned results, if they are other results and measure the same things."""
        pinned = self.pinned
        if pinned is None or pinned is self.results or not pinned.has_numbers:
            return None
        return pinned if pinned.experiment.measures == self.experiment.measures else None

    @property
    def sources(self) -> Sequence[Results]:
        return [self.results, self.rival] if self.rival else [self.results]

    @cached_property
    def entrants(self) -> Sequence[Entrant]:
        """A policy's colour is its place in the list. Pinned, it shares its namesake's."""
        labels, entrants = self.results.labels, []
        spare = count(len(labels))
        width = 0.5 if sum(len(each.labels) for each in self.sources) > _CROWD else 1.0
        for results in self.sources:
            finals = {measure: results.final(measure) for measure in FINALS}
            is_pinned = results is self.rival
            for index, label in enumerate(results.labels):
                name = f"{label} (pinned)" if is_pinned else label
                colour = labels.index(label) if label in labels else next(spare)
                entrants.append(Entrant(results, finals, index, name, colour, is_pinned, width))
        return entrants

    def curves(self, measure: str) -> list[tuple[Entrant, Curve]]:
        """Each entrant with its own row of a curve."""
        whole = {each: each.curve(measure) for each in self.sources}
        pairs = [(entrant, whole[entrant.results]) for entrant in self.entrants]
        return [(e, Curve(all_.pulls, all_.mean[e.index], all_.se[e.index])) for e, all_ in pairs]
