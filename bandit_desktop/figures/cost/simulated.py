"""Experiments whose errors should fall on the exact curves, and their points once they have run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...engine.results import Results
from ...kernel.compiling import Floats
from ...model.bandits.stationary import Arms
from ...model.experiment import Experiment
from ...model.goals import FixedBudget
from ...model.policies import Policy
from ...model.studies import Axis, Sweep
from ...theory.planner import TwoArms
from ..description import Figure, Page, Panel, Points
from ..intervals import share_interval
from .wording import colour_of

RAREST_ERROR = 1e-3  # Rarer ones would take too many runs to see.
MOST_SIMULATED_RATINGS = 100_000
_MOST_RUNS = 20_000
_MOST_PULLS = 3 * 10**7  # In a trial, which then takes well under a second.
_NOTE = "Points are simulated, with 95% intervals; they share random draws, so they stray together."


@dataclass(frozen=True, eq=False)
class Trial:
    """The uniform policy on two arms, at each of several budgets or at each level of noise."""

    arms: TwoArms
    feedback: str  # One of the arms' stages.
    name: str  # Of the curve.
    x: Sequence[float]
    ratings: Sequence[int]  # Rising. If there is only one for several x, those are the noise.
    panel: int = 0

    def experiment(self, effort: float = 1.0) -> Experiment:
        arms, budgets = self.arms, [2 * n for n in self.ratings]
        vary, values = "goal.budget", list[float](budgets)
        if len(self.x) > len(budgets):
            vary, values = "bandit.noise", list(self.x)
        runs = min(_MOST_RUNS, _MOST_PULLS * len(budgets) / (sum(budgets) * len(self.x)))
        stage = arms.stages[self.feedback]
        return Experiment(
            runs=max(20, round(effort * runs)),
            goal=FixedBudget(budget=budgets[0]),
            bandit=Arms(arms=(arms.first, arms.second), noise=arms.noise, posterior=False),
            feedback=(stage,) if stage else (),
            policies=(Policy.kinds["uniform"](),),
            study=Sweep(axes=(Axis(vary=vary, values=values),)),
        )

    def points(self, results: Results, panel: Panel) -> Points:
        summaries = results.summaries[1:]
        done = [(x, part) for x, part in zip(self.x, summaries, strict=False) if part]
        errors = np.array([part.final("error").mean[0] for _, part in done])
        heights = errors, *share_interval(errors, np.array([part.runs for _, part in done]))
        with np.errstate(divide="ignore"):
            y, low, high = np.log10(heights) if panel.y.exponents else heights
        x, colour = [x for x, _ in done], colour_of(self.feedback)
        return Points(x, y, low=low, high=high, name=self.name, colour=colour, size=0.8)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A page of exact answers, and the trials that belong in its first figure."""

    page: Page
    trials: Sequence[Trial] = ()

    def with_results(self, results: Mapping[Trial, Results]) -> Page:
        if not self.trials:
            return self.page
        figure: Figure = self.page.figures[0]
        panels = list(figure.panels)
        for trial, outcome in results.items():
            panel = panels[trial.panel]
            panels[trial.panel] = replace(panel, marks=[*panel.marks, trial.points(outcome, panel)])
        figure = replace(figure, panels=panels, caption=f"{figure.caption} {_NOTE}")
        return replace(self.page, figures=[figure, *self.page.figures[1:]])


def worth_simulating(n: Floats, errors: Floats, rarest: float = RAREST_ERROR) -> list[int]:
    """A few places, evenly spread along a curve, where errors are common and runs are short."""
    places = np.flatnonzero((errors >= rarest) & (n <= MOST_SIMULATED_RATINGS))
    stride = max(len(n) // 14, -(-len(places) // 7), 1)
    return [int(place) for place in places[min(stride, len(places)) // 2 :: stride]]
